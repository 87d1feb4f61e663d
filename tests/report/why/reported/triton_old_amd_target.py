# REPORT: https://github.com/triton-lang/triton/issues/6951
# COMMAND: python %s
# CAUSE: The backend does not know this GPU.
# MENTIONS: gfx1030
# AT: def kernel
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def kernel(source, target):
    at = tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :]
    a = tl.load(source + at)
    product = tl.dot(a, a)
    tl.store(target + at, product)


types = {"source": "*fp8e4nv", "target": "*fp32"}
triton.compile(triton.compiler.ASTSource(kernel, types), target=GPUTarget("hip", "gfx1030", 32))
