# REPORT: https://github.com/triton-lang/triton/issues/2855
# COMMAND: python %s
# CAUSE: fp8 is held as i8, and the sum's arith.addf, in Triton's library, is built on that.
# MENTIONS: llvm.fadd ; arith.addf ; f8E5M2
# AT: tl.cumsum
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def kernel(source, target):
    at = tl.arange(0, 64)
    small = tl.load(source + at)
    total = tl.cumsum(small, 0)
    tl.store(target + at, total)


types = {"source": "*fp8e5", "target": "*fp8e5"}
triton.compile(triton.compiler.ASTSource(kernel, types), target=GPUTarget("cuda", 80, 32))
