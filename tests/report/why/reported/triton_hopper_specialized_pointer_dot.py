# REPORT: https://github.com/triton-lang/triton/issues/9728
# COMMAND: python %s
# CAUSE: Warp specialization commits only descriptor loads, and this loop loads through pointers.
# MENTIONS: printed "LLVM ERROR: unsupported load ; goes back to tt.load
# AT: left = tl.load
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def product(a, b, c, steps):
    r = tl.arange(0, 128)
    k = tl.arange(0, 64)
    acc = tl.zeros((128, 128), tl.float32)
    for s in tl.range(0, steps, warp_specialize=True):
        left = tl.load(a + s * 8192 + r[:, None] * 64 + k[None, :])
        right = tl.load(b + s * 8192 + k[:, None] * 128 + r[None, :])
        acc = tl.dot(left, right, acc)
    tl.store(c + r[:, None] * 128 + r[None, :], acc)


source = ASTSource(product, {"a": "*fp16", "b": "*fp16", "c": "*fp32", "steps": "i32"})
triton.compile(source, target=GPUTarget("cuda", 90, 32))
