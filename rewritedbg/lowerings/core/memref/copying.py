"""`memref.copy`: one `memcpy` if neither buffer has gaps, else a call of the runtime."""

from rewritedbg.conversion import Rewriter
from rewritedbg.ir import Op, Type
from rewritedbg.ir.dialects.llvm.types import PTR, StructType
from rewritedbg.ir.dialects.memref.parts import (
    has_identity_layout,
    memref_type,
    ranked,
)
from rewritedbg.ir.strides import strides_of
from rewritedbg.ir.types import I64, MemRefType
from rewritedbg.lowerings.core.memref.addressing import (
    Operands,
    byte_size,
    element_of,
    index,
)
from rewritedbg.lowerings.core.memref.runtime import Runtime
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.llvm.converter import converter_of
from rewritedbg.lowerings.llvm.descriptors import Descriptor


def lower_copy(runtime: Runtime, op: Op, operands: Operands, rewriter: Rewriter) -> None:
    if all(map(_is_contiguous, op.operand_types)):
        _copy_bytes(op, operands, rewriter)
    else:
        _copy_by_runtime(runtime, op, operands, rewriter)
    rewriter.erase(op)


def _is_contiguous(type: Type) -> bool:
    """Outer dimensions of size 1 may have any stride."""
    if not isinstance(type, MemRefType):
        return False
    layout = strides_of(type)
    if not (type.size and layout):
        return has_identity_layout(type)
    dimensions, running = list(zip(type.shape, layout.strides, strict=True)), 1
    while dimensions and dimensions[-1][1] == running:
        running *= dimensions.pop()[0] or 0
    return all(size == 1 for size, _ in dimensions)


def _copy_bytes(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    element = element_of(rewriter, ranked(op.operands[0]))
    source, target = (Descriptor(rewriter, each) for each in operands)
    count = index(rewriter, 1)
    for dimension in range(source.rank):
        count = build.binary(rewriter, "llvm.mul", count, source.size(dimension))
    size = build.binary(rewriter, "llvm.mul", count, byte_size(rewriter, element))
    start, destination = (
        build.gep(rewriter, each.aligned(), element, [each.offset()]) for each in (source, target)
    )
    build.memcpy(rewriter, destination, start, size)


def _copy_by_runtime(runtime: Runtime, op: Op, operands: Operands, rewriter: Rewriter) -> None:
    """`memrefCopy` takes the addresses of two unranked descriptors."""
    index_type = converter_of(rewriter).index_type
    stack, unranked = rewriter.value("llvm.intr.stacksave", (), PTR), []
    for type, descriptor in zip(op.operand_types, operands, strict=True):
        if isinstance(type, MemRefType):
            rank = build.constant(rewriter, type.rank, index_type)
            fields = (rank, build.spill(rewriter, descriptor, I64))
            descriptor = build.pack(rewriter, StructType((index_type, PTR)), fields)
        unranked.append(descriptor)
    one, slots = index(rewriter, 1), []
    for descriptor in unranked:
        slots.append(build.alloca(rewriter, descriptor.type, one))
        build.store(rewriter, descriptor, slots[-1])
    size = byte_size(rewriter, element_of(rewriter, memref_type(op.operands[0])))
    function = runtime.function(rewriter, op, "memrefCopy", (index_type, PTR, PTR))
    build.call_function(rewriter, function, (size, *slots))
    rewriter.create("llvm.intr.stackrestore", [stack])
