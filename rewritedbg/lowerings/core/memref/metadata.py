"""Ops that ask what a descriptor holds, or promise something about its buffer."""

from itertools import combinations

from rewritedbg.conversion import Rewriter, pattern
from rewritedbg.ir import Op, Value
from rewritedbg.ir.attributes import TRUE, ArrayAttr, StringAttr, i32_array
from rewritedbg.ir.dialects.memref.parts import alignment, memref_type, ranked
from rewritedbg.ir.mixed import known_integer
from rewritedbg.ir.types import I1, MemRefType
from rewritedbg.lowerings.core.memref.addressing import (
    Fields,
    Operands,
    as_integer,
    converted,
    element_address,
    index,
    stored,
)
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.llvm.descriptors import Descriptor, UnrankedDescriptor

_OFFSET_FIELD = 2


@pattern("memref.dim", name="DimLowering")
def lower_dim(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    type, dimension = memref_type(op.operands[0]), known_integer(op.operands[1])
    if not isinstance(type, MemRefType):
        size = _size_of_unranked(op, operands, rewriter)
    elif dimension is None or not 0 <= dimension < type.rank:
        size = Descriptor(rewriter, operands[0]).size_at(operands[1])
    elif (static := type.shape[dimension]) is None:
        size = Descriptor(rewriter, operands[0]).size(dimension)
    else:
        size = index(rewriter, static)
    rewriter.replace(op, size)


def _size_of_unranked(op: Op, operands: Operands, rewriter: Rewriter) -> Value:
    """The sizes follow the offset, which is where it would be in a descriptor of rank 0."""
    type = memref_type(op.operands[0])
    scalar = converted(rewriter, MemRefType((), type.element), "the source")
    fields = stored(rewriter, type, UnrankedDescriptor(rewriter, operands[0]).pointer())
    offset = build.gep(rewriter, fields.base, scalar, [0, _OFFSET_FIELD], type=fields.pointer_type)
    distance = build.binary(rewriter, "llvm.add", index(rewriter, 1), operands[1])
    return build.load(rewriter, fields.past(offset, distance), fields.index_type)


@pattern("memref.rank", name="RankLowering")
def lower_rank(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    type = op.operands[0].type
    if isinstance(type, MemRefType):
        rewriter.replace(op, index(rewriter, type.rank))
    else:
        rewriter.replace(op, UnrankedDescriptor(rewriter, operands[0]).rank())


@pattern("memref.extract_aligned_pointer_as_index", name="ExtractAlignedPointerLowering")
def lower_aligned_pointer(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    pointer = Fields(rewriter, op.operands[0], operands[0]).aligned()
    rewriter.replace(op, as_integer(rewriter, pointer))


@pattern("memref.extract_strided_metadata", name="ExtractStridedMetadataLowering")
def lower_strided_metadata(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    source, type = Descriptor(rewriter, operands[0]), ranked(op.results[0])
    struct, dimensions = converted(rewriter, type), range(source.rank)
    base = Descriptor.of_static_shape(rewriter, struct, type, source.allocated(), source.aligned())
    numbers = [source.offset(), *map(source.size, dimensions), *map(source.stride, dimensions)]
    rewriter.replace(op, [base.value, *numbers])


def _assume(rewriter: Rewriter, true: Value, tag: str, bundle: Operands) -> None:
    properties = {
        "op_bundle_sizes": i32_array([len(bundle)]),
        "op_bundle_tags": ArrayAttr((StringAttr(tag),)),
    }
    rewriter.create("llvm.intr.assume", (true, *bundle), (), properties)


@pattern("memref.assume_alignment", name="AssumeAlignmentLowering")
def lower_assume_alignment(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    start = element_address(rewriter, ranked(op.result), operands[0])
    true = build.constant(rewriter, TRUE, I1)
    _assume(rewriter, true, "align", (start, index(rewriter, alignment(op) or 1)))
    rewriter.replace(op, operands)


@pattern("memref.distinct_objects", name="DistinctObjectsLowering")
def lower_distinct_objects(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    if len(operands) > 1:
        pairs = zip(op.operands, operands, strict=True)
        starts = [element_address(rewriter, ranked(old), new) for old, new in pairs]
        true = build.constant(rewriter, TRUE, I1)
        for pair in combinations(starts, 2):
            _assume(rewriter, true, "separate_storage", pair)
    rewriter.replace(op, operands)


PATTERNS = [
    lower_dim,
    lower_rank,
    lower_aligned_pointer,
    lower_strided_metadata,
    lower_assume_alignment,
    lower_distinct_objects,
]
