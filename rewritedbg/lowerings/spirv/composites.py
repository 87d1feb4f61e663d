"""Constants, and the parts of vectors, arrays and structs."""

from collections.abc import Sequence

from rewritedbg.conversion import Declined, Rewriter, pattern
from rewritedbg.ir import Attribute, Op, Type, Value
from rewritedbg.ir.attributes import IntegerAttr, i32_array
from rewritedbg.ir.dense import DenseAttr
from rewritedbg.ir.dialects.llvm.types import member_type
from rewritedbg.ir.dialects.spirv.rules import SCALARS, numbers_in
from rewritedbg.ir.dialects.spirv.types import part_count
from rewritedbg.ir.types import I32, IntegerType, VectorType, element_type
from rewritedbg.lowerings.llvm import build

_UNDEFINED_LANE = -1


@pattern("spirv.Constant", name="ConstantScalarAndVectorPattern")
def lower_constant(op: Op, _: Sequence[Value], rewriter: Rewriter) -> Declined | None:
    written, value = op.result.type, op.properties["value"]
    if not SCALARS.accepts(written):
        return Declined(f"only scalar and vector constants are lowered, and this is '{written}'")
    type = rewriter.require_type(written)
    if type is written:
        properties = {"value": value}
        rewriter.replace_with_new(
            op, "llvm.mlir.constant", (), [type], properties, attributes=op.attributes
        )
    else:
        rewriter.replace(op, build.constant(rewriter, _signless(value, type), type))
    return None


def _signless(value: Attribute, type: Type) -> Attribute:
    element = element_type(type)
    numbers = value.stored if isinstance(value, DenseAttr) else (value,)
    if not numbers or not isinstance(element, IntegerType):
        raise Declined(f"cannot read {value} as integers")
    same_bits = [IntegerAttr(n.value, element) for n in numbers if isinstance(n, IntegerAttr)]
    return DenseAttr.of(same_bits, type) if isinstance(type, VectorType) else same_bits[0]


@pattern("spirv.CompositeExtract", name="CompositeExtractPattern")
def lower_extract(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    (composite,), indices = operands, numbers_in(op.properties["indices"])
    type = rewriter.require_type(op.result.type)
    if isinstance(composite.type, VectorType):
        lane = build.constant(rewriter, indices[0], I32)
        rewriter.replace_with_new(op, "llvm.extractelement", [composite, lane], [type])
    else:
        _require_member(composite, indices)
        rewriter.replace(op, build.extract(rewriter, composite, *indices))


@pattern("spirv.CompositeInsert", name="CompositeInsertPattern")
def lower_insert(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    (part, composite), indices = operands, numbers_in(op.properties["indices"])
    if isinstance(composite.type, VectorType):
        lane = build.constant(rewriter, indices[0], I32)
        rewriter.replace_with_new(
            op, "llvm.insertelement", [composite, part, lane], [composite.type]
        )
    else:
        _require_member(composite, indices)
        rewriter.replace(op, build.insert(rewriter, composite, part, *indices))


def _require_member(aggregate: Value, indices: Sequence[int]) -> None:
    """MLIR's patterns do not check this, and build an op that is not valid."""
    if member_type(aggregate.type, indices) is None:
        raise Declined(
            f"the indices {list(indices)} lead into a vector or a runtime array, where LLVM's "
            f"positions in '{aggregate.type}' cannot go; take that part out first"
        )


@pattern("spirv.VectorShuffle", name="VectorShufflePattern")
def lower_shuffle(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    """LLVM shuffles only vectors of one length. Others are copied lane by lane."""
    (first, second), components = operands, numbers_in(op.properties["components"])
    type = rewriter.require_type(op.result.type)
    if first.type is second.type:
        mask = {"mask": i32_array(components)}
        rewriter.replace_with_new(op, "llvm.shufflevector", operands, [type], mask)
        return
    length, result = part_count(first.type) or 0, build.poison(rewriter, type)
    for lane, component in enumerate(components):
        if component == _UNDEFINED_LANE:
            continue
        source, position = (
            (first, component) if component < length else (second, component - length)
        )
        to, at = build.constant(rewriter, lane, I32), build.constant(rewriter, position, I32)
        element = rewriter.value("llvm.extractelement", [source, at], element_type(type))
        result = rewriter.value("llvm.insertelement", [result, element, to], type)
    rewriter.replace(op, result)


PATTERNS = [lower_constant, lower_extract, lower_insert, lower_shuffle]
