"""Prints a kernel as it stands once it has its layouts, or else the file that is named."""

import sys

import triton
import triton.language as tl
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget


@triton.jit
def matmul(a, b, c, depth, SIDE: tl.constexpr):
    tile = tl.arange(0, SIDE)[:, None] * SIDE + tl.arange(0, SIDE)[None, :]
    total = tl.zeros((SIDE, SIDE), tl.float32)
    for k in range(depth):
        total += tl.dot(tl.load(a + k * SIDE * SIDE + tile), tl.load(b + k * SIDE * SIDE + tile))
    tl.store(c + tile, total)


target = GPUTarget("cuda", 80, 32)
if len(sys.argv) > 1:
    ir.load_dialects(context := ir.context())
    triton.compiler.make_backend(target).load_dialects(context)
    print(ir.parse_mlir_module(sys.argv[1], context).str_nodebug())
else:
    signature = {"a": "*fp16", "b": "*fp16", "c": "*fp32", "depth": "i32", "SIDE": "constexpr"}
    source = triton.compiler.ASTSource(matmul, signature, {"SIDE": 32})
    print(triton.compile(source, target=target).asm["ttgir"])
