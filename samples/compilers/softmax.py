"""Compiles a Triton kernel to PTX. It needs `pip install triton`, and no GPU."""

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def softmax(rows, out, WIDTH: tl.constexpr):
    at = tl.program_id(0) * WIDTH + tl.arange(0, WIDTH)
    x = tl.load(rows + at)
    powers = tl.exp(x - tl.max(x, axis=0))
    tl.store(out + at, powers / tl.sum(powers, axis=0))


triton.knobs.compilation.always_compile = True  # A kernel from the cache runs no pass.
signature = {"rows": "*fp32", "out": "*fp32", "WIDTH": "constexpr"}
source = triton.compiler.ASTSource(softmax, signature, {"WIDTH": 128})
print(triton.compile(source, target=GPUTarget("cuda", 80, 32)).asm["ptx"])
