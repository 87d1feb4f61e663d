# REPORT: https://github.com/triton-lang/triton/issues/6951
# COMMAND: python %s
# CAUSE: Without tensor cores, the operands of an integer product are extended as floats.
# MENTIONS: arith.extf ; tt.dot
# AT: tl.dot
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def kernel(source, target):
    at = tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :]
    a = tl.load(source + at)
    product = tl.dot(a, a)
    tl.store(target + at, product)


types = {"source": "*i8", "target": "*fp32"}
triton.compile(triton.compiler.ASTSource(kernel, types), target=GPUTarget("cuda", 70, 32))
