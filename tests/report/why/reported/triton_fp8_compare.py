# REPORT: https://github.com/triton-lang/triton/issues/10910
# COMMAND: python %s
# CAUSE: fp8 is held as i8, and the comparison is built on that.
# MENTIONS: llvm.fcmp ; arith.cmpf ; f8E5M2
# AT: tl.where
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def kernel(source, target):
    at = tl.arange(0, 64)
    x = tl.load(source + at)
    tl.store(source + at, tl.where(x > x, x, x * x))


types = {"source": "*fp8e5", "target": "*fp32"}
triton.compile(triton.compiler.ASTSource(kernel, types), target=GPUTarget("cuda", 80, 32))
