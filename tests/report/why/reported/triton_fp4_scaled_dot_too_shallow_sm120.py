# REPORT: https://github.com/triton-lang/triton/pull/11776
# COMMAND: python %s
# CAUSE: The dot is given an instruction that needs a K of 64, though its own is 32.
# MENTIONS: tt.dot_scaled ; since tritongpu-accelerate-matmul
# AT: tl.dot_scaled(
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def kernel(left, right, scales, out):
    rows = tl.arange(0, 64)
    packed = tl.arange(0, 16)
    a = tl.load(left + rows[:, None] * 16 + packed[None, :])
    b = tl.load(right + packed[:, None] * 64 + rows[None, :])
    scale = tl.load(scales + rows[:, None])
    product = tl.dot_scaled(a, scale, "e2m1", b, scale, "e2m1")
    tl.store(out + rows[:, None] * 64 + rows[None, :], product)


signature = {"left": "*u8", "right": "*u8", "scales": "*u8", "out": "*fp32"}
source = triton.compiler.ASTSource(kernel, signature)
triton.compile(source, target=GPUTarget("cuda", 120, 32))
