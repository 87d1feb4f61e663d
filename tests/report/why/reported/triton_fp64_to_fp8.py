# REPORT: https://github.com/triton-lang/triton/issues/5491
# COMMAND: python %s
# CAUSE: The pattern for a cast aborts on a pair of types that it does not know.
# MENTIONS: tt.fp_to_fp ; Unsupported conversion from f64 to f8E5M2
# AT: wide.to
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def kernel(source, target):
    at = tl.arange(0, 64)
    wide = tl.load(source + at)
    narrow = wide.to(tl.float8e5)
    tl.store(target + at, narrow)


types = {"source": "*fp64", "target": "*fp8e5"}
triton.compile(triton.compiler.ASTSource(kernel, types), target=GPUTarget("cuda", 80, 32))
