"""The folders of memref's ops. Most only look through the cast or view that made an operand."""

from rewritedbg.ir.affine import AffineMapAttr, StridedLayoutAttr
from rewritedbg.ir.affine_expressions import Variable
from rewritedbg.ir.attributes import IntegerAttr
from rewritedbg.ir.definition import Folded, InPlace
from rewritedbg.ir.dialects.memref import parts
from rewritedbg.ir.dialects.memref.parts import OFFSETS, SIZES, STRIDES, ranked
from rewritedbg.ir.graph import Op, Value
from rewritedbg.ir.mixed import MixedList, known_integer
from rewritedbg.ir.registry import groups
from rewritedbg.ir.strides import strides_of
from rewritedbg.ir.types import INDEX, MemRefType

_SIZE_OPERANDS = {
    "memref.alloc": "dynamicSizes",
    "memref.alloca": "dynamicSizes",
    "memref.view": "sizes",
    "memref.subview": "sizes",
}
_INVERSES = {
    "memref.expand_shape": "memref.collapse_shape",
    "memref.collapse_shape": "memref.expand_shape",
}


def _before_cast(value: Value) -> Value:
    """What was cast to make this value, if that is ranked; else the value."""
    cast = value.owner
    if type(cast) is Op and cast.name == "memref.cast":
        source = cast.operands[0]
        return source if isinstance(source.type, MemRefType) else value
    return value


def _with_source(op: Op, source: Value) -> InPlace:
    return InPlace((source, *op.operands[1:]))


def _all_are(number: int, entries: MixedList, op: Op) -> bool:
    return all(known_integer(each) == number for each in entries.of(op))


def casts_of_operands(op: Op) -> InPlace | None:
    operands = tuple(map(_before_cast, op.operands))
    return None if operands == op.operands else InPlace(operands)


def cast_of_source(op: Op) -> InPlace | None:
    source = _before_cast(op.operands[0])
    return None if source is op.operands[0] else _with_source(op, source)


def cast_of_target(op: Op) -> InPlace | None:
    """For an op that writes its first operand to its second."""
    value, target = op.operands[0], op.operands[1]
    source = _before_cast(target)
    if source is target or value is target:
        return None
    return InPlace((value, source, *op.operands[2:]))


def _cast_from(op: Op, source: Value) -> Folded:
    if source.type is op.result.type:
        return source
    return None if source is op.operands[0] else InPlace([source])


def cast(op: Op) -> Folded:
    return _cast_from(op, _before_cast(op.operands[0]))


def memory_space_cast(op: Op) -> Folded:
    earlier = op.operands[0].defined_by(op.name)
    return _cast_from(op, (earlier or op).operands[0])


def _only_forgets(source: Value, result: Value) -> bool:
    """Whether a cast makes no size, stride or offset static that was not."""
    if not (isinstance(source.type, MemRefType) and isinstance(result.type, MemRefType)):
        return False
    before, after = strides_of(source.type), strides_of(result.type)
    if not (before and after):
        return False
    had = (*source.type.shape, *before.strides, before.offset)
    has = (*result.type.shape, *after.strides, after.offset)
    return all(old is not None or new is None for old, new in zip(had, has, strict=True))


def copy(op: Op) -> Folded:
    for position, operand in enumerate(op.operands):
        source = _before_cast(operand)
        if source is not operand and _only_forgets(source, operand):
            return InPlace((*op.operands[:position], source, *op.operands[position + 1 :]))
    return None


def assume_alignment(op: Op) -> Folded:
    earlier = op.operands[0].defined_by(op.name)
    return earlier.result if earlier and parts.alignment(earlier) == parts.alignment(op) else None


def rank(op: Op) -> Folded:
    type = op.operands[0].type
    return IntegerAttr(type.rank, INDEX) if isinstance(type, MemRefType) else None


def dim(op: Op) -> Folded:
    source, index = op.operands[0], known_integer(op.operands[1])
    if index is None or not isinstance(source.type, MemRefType):
        return None
    shape = source.type.shape
    if not 0 <= index < len(shape):
        return None
    if (size := shape[index]) is not None:
        return IntegerAttr(size, INDEX)
    if maker := source.defined_by(*_SIZE_OPERANDS):
        return groups(maker, maker.operands)[_SIZE_OPERANDS[maker.name]][shape[:index].count(None)]
    return cast_of_source(op)


def strided_metadata(op: Op) -> Folded:
    """The op stays, but users of what the type already says get constants."""
    type = ranked(op.operands[0])
    layout = strides_of(type)
    assert layout
    numbers = zip(op.results[1:], (layout.offset, *type.shape, *layout.strides), strict=True)
    known = [(each, IntegerAttr(n, INDEX)) for each, n in numbers if n is not None and each.users]
    source = _before_cast(op.operands[0])
    return InPlace([source], known=known) if known or source is not op.operands[0] else None


def reinterpret_cast(op: Op) -> Folded:
    source, result = op.operands[0], ranked(op.result)
    earlier = source.defined_by(op.name, "memref.cast", "memref.subview")
    if earlier and (earlier.name != "memref.subview" or _all_are(0, OFFSETS, earlier)):
        return _with_source(op, earlier.operands[0])
    is_same = source.type is result and result.size is not None and OFFSETS.numbers(op) == (0,)
    return source if is_same else None


def subview(op: Op) -> Folded:
    source, result = op.operands[0], ranked(op.result)
    if source.type is not result:
        return None
    layout = result.layout
    moves = isinstance(layout, StridedLayoutAttr) and None in (layout.offset, *layout.strides)
    if result.size is not None and not moves:
        return source
    earlier = source.defined_by(op.name)
    is_whole = earlier and SIZES.of(earlier) == SIZES.of(op)
    return source if is_whole and _all_are(0, OFFSETS, op) and _all_are(1, STRIDES, op) else None


def transpose(op: Op) -> Folded:
    source, order = op.operands[0], parts.permutation(op)
    if order == sorted(order) and source.type is op.result.type:
        return source
    if earlier := source.defined_by(op.name):
        first = parts.permutation(earlier)
        both = AffineMapAttr(len(order), 0, tuple(Variable("d", first[n]) for n in order))
        return InPlace(earlier.operands, {"permutation": both})
    return None


def view(op: Op) -> Folded:
    source, shift = op.operands[:2]
    is_same = source.type is op.result.type and ranked(source).size is not None
    return source if is_same and known_integer(shift) == 0 else None


def reshape(op: Op) -> Folded:
    """An expansion or a collapse that changes nothing, or undoes the one before it."""
    source, result = op.operands[0], ranked(op.result)
    if source.type is result:
        return source
    earlier = source.defined_by(_INVERSES[op.name])
    if earlier is None or earlier.operands[0].type is not result:
        return None
    original, shape, grouping = earlier.operands[0], result.shape, parts.reassociation(op)
    if shape.count(None) < 2:
        return original
    if grouping != parts.reassociation(earlier):
        return None
    was_expanded = result.rank < ranked(source).rank
    if was_expanded or all([shape[n] for n in group].count(None) < 2 for group in grouping):
        return original
    return None
