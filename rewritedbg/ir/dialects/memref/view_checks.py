"""Verifies the ops that give another view of a buffer: does the result's type follow?"""

from collections.abc import Sequence
from functools import reduce

from rewritedbg.ir.affine import StridedLayoutAttr
from rewritedbg.ir.bodies import mismatch
from rewritedbg.ir.dialects.memref import parts
from rewritedbg.ir.dialects.memref.checks import differences, sizes_fault
from rewritedbg.ir.dialects.memref.parts import OFFSETS, OUTPUT_SHAPE, SIZES, STRIDES, ranked
from rewritedbg.ir.graph import Op
from rewritedbg.ir.strides import Strides, strides_of
from rewritedbg.ir.types import INDEX, MemRefType, Shape

Number = int | None
"""`None` is not known before the program runs."""


def _times(a: Number, b: Number) -> Number:
    return 0 if 0 in (a, b) else None if a is None or b is None else a * b


def _plus(a: Number, b: Number) -> Number:
    return None if a is None or b is None else a + b


def _layout(type: MemRefType) -> Strides:
    """Of a type that its op declares to be strided."""
    layout = strides_of(type)
    assert layout
    return layout


def _view_of(
    source: MemRefType, shape: Sequence[Number], strides: Sequence[Number], offset: Number
) -> MemRefType:
    layout = StridedLayoutAttr(tuple(strides), offset)
    return MemRefType(tuple(shape), source.element, layout, source.space)


def _result_fault(op: Op, expected: MemRefType, may_drop_units: bool = False) -> str | None:
    result = ranked(op.result)
    wanted, found = _layout(expected), _layout(result)
    waiting = list(zip(result.shape, found.strides, strict=True))
    fits = wanted.offset == found.offset
    for size, stride in reversed(list(zip(expected.shape, wanted.strides, strict=True))):
        if waiting and waiting[-1] == (size, stride):
            waiting.pop()
        elif not (may_drop_units and size == 1):
            fits = False
    if fits and not waiting:
        return differences(op, "element type", "memory space")
    or_less = ", or that less some dimensions of size 1" * (may_drop_units and 1 in expected.shape)
    return f"needs the result type '{expected}'{or_less}, but has '{result}'"


def subview(op: Op) -> str | None:
    source = ranked(op.operands[0])
    for entries in (OFFSETS, SIZES, STRIDES):
        if fault := entries.fault(op, source.rank):
            return fault
    offsets, sizes, steps = (each.numbers(op) for each in (OFFSETS, SIZES, STRIDES))
    if any((each or 0) < 0 for each in offsets + sizes):
        return "has a negative offset or size"
    for number, (limit, first, size, step) in enumerate(
        zip(source.shape, offsets, sizes, steps, strict=True)
    ):
        last = _plus(first, _times(_plus(size, -1), step))
        if limit is not None and first is not None and max(first, last or 0) >= limit:
            return f"reaches past the end of dimension {number}, whose size is {limit}"
    layout = _layout(source)
    offset = reduce(_plus, map(_times, offsets, layout.strides), layout.offset)
    expected = _view_of(source, sizes, list(map(_times, steps, layout.strides)), offset)
    return _result_fault(op, expected, may_drop_units=True)


def reinterpret_cast(op: Op) -> str | None:
    result = ranked(op.result)
    layout = _layout(result)
    declared = ((OFFSETS, (layout.offset,)), (SIZES, result.shape), (STRIDES, layout.strides))
    for entries, in_type in declared:
        if fault := entries.fault(op, len(in_type)):
            return fault
        if any(a not in (None, b) for a, b in zip(in_type, entries.numbers(op), strict=True)):
            return f"has {entries.group} that differ from those of its result type '{result}'"
    return differences(op, "element type", "memory space")


def transpose(op: Op) -> str | None:
    source, order = ranked(op.operands[0]), parts.permutation(op)
    if sorted(order) != list(range(source.rank)):
        return f"needs a permutation of the {source.rank} dimensions of '{source}'"
    layout = _layout(source)
    shape, strides = ([each[n] for n in order] for each in (source.shape, layout.strides))
    return _result_fault(op, _view_of(source, shape, strides, layout.offset))


def view(op: Op) -> str | None:
    result = ranked(op.result)
    if not parts.has_identity_layout(op.operands[0].type, result):
        return "needs memrefs with the identity layout"
    return differences(op, "memory space") or sizes_fault(result, len(op.operands) - 2)


def reshape(op: Op) -> str | None:
    source, result, (length,) = op.operands[0].type, op.result.type, ranked(op.operands[1]).shape
    if not parts.has_identity_layout(source, result):
        return "needs memrefs with the identity layout"
    if isinstance(result, MemRefType) and length != result.rank:
        return f"needs a shape of {result.rank} elements for the result '{result}'"
    return differences(op, "element type")


def _reshaped_fault(op: Op, strides: Sequence[Number]) -> str | None:
    """Here the layout must even be spelled as MLIR would: not at all, if the source's is plain."""
    source, result = ranked(op.operands[0]), ranked(op.result)
    if parts.has_identity_layout(source):
        expected = MemRefType(result.shape, source.element, None, source.space)
    else:
        expected = _view_of(source, result.shape, strides, _layout(source).offset)
    return None if result is expected else f"needs the result type '{expected}', but has '{result}'"


def _grouping_fault(groups: list[list[int]], expanded: Shape, collapsed: Shape) -> str | None:
    if len(groups) != len(collapsed):
        return f"needs a group for each of {len(collapsed)} dimensions, but has {len(groups)}"
    if not groups:
        return None if set(expanded) <= {1} else "can only add or drop dimensions of size 1 here"
    if not all(groups) or [n for each in groups for n in each] != list(range(len(expanded))):
        return f"needs its groups to list the dimensions 0 to {len(expanded) - 1} in order"
    for group, size in zip(groups, collapsed, strict=True):
        sizes = [expanded[n] for n in group]
        product = None if None in sizes else reduce(_times, sizes)
        if product != size:
            spelled = ["dynamic" if each is None else each for each in (product, size)]
            return "has dimensions {} whose product is {}, not {}".format(group, *spelled)
    return None


def expand_shape(op: Op) -> str | None:
    source, result, groups = ranked(op.operands[0]), ranked(op.result), parts.reassociation(op)
    if fault := _grouping_fault(groups, result.shape, source.shape) or OUTPUT_SHAPE.fault(
        op, result.rank
    ):
        return fault
    if any(a not in (None, b) for a, b in zip(result.shape, OUTPUT_SHAPE.numbers(op), strict=True)):
        return f"has an output_shape that differs from the shape of '{result}'"
    layout, strides = _layout(source), list[Number]([1] * result.rank)
    for group, stride in zip(groups, layout.strides, strict=True):
        for dimension in reversed(group):
            strides[dimension], stride = stride, _times(stride, result.shape[dimension])
    return _reshaped_fault(op, strides)


def collapse_shape(op: Op) -> str | None:
    source, result, groups = ranked(op.operands[0]), ranked(op.result), parts.reassociation(op)
    if fault := _grouping_fault(groups, source.shape, result.shape):
        return fault
    layout, strides = _layout(source), []
    for group in groups:
        innermost = next((n for n in reversed(group) if source.shape[n] != 1), group[0])
        may_be_unit = source.shape[innermost] is None and innermost != group[0]
        strides.append(stride := None if may_be_unit else layout.strides[innermost])
        for dimension in reversed(group[1:]):
            stride, outer = _times(stride, source.shape[dimension]), layout.strides[dimension - 1]
            if source.shape[dimension - 1] != 1 and None not in (stride, outer) and stride != outer:
                return f"cannot collapse the dimensions {group}: they are not contiguous"
    return _reshaped_fault(op, strides)


def strided_metadata(op: Op) -> str | None:
    source = ranked(op.operands[0])
    base = MemRefType((), source.element, None, source.space)
    return mismatch("its results", op.result_types, [base, *[INDEX] * (1 + 2 * source.rank)])
