"""Strings, arrays and records as values."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from rewritedbg.conversion import Declined, Rewriter, pattern
from rewritedbg.ir import Attribute, Op, Type, Value
from rewritedbg.ir.attributes import ArrayAttr, IntegerAttr, OpaqueAttr, StringAttr
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.fir.values import characters, index_range
from rewritedbg.ir.dialects.llvm.types import ArrayType, StructType
from rewritedbg.ir.types import IntegerType
from rewritedbg.lowerings.fir.emitter import Emitter, field_type, lowering
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.passes import Unsupported

MAX_RANGE = 1 << 20
"""The most elements for which one `fir.insert_on_range` is written out."""

_FILLERS = {
    "llvm.mlir.zero": OpaqueAttr("#llvm.zero"),
    "llvm.mlir.undef": OpaqueAttr("#llvm.undef"),
}


@lowering("fir.string_lit")
def lower_string_lit(op: Op, emit: Emitter) -> None:
    rewriter, type, value = emit.rewriter, emit.result_type(), characters(op)
    assert value
    if isinstance(value, StringAttr):
        emit.replace(build.constant(rewriter, value, type))
        return
    result = build.undef(rewriter, type)
    if isinstance(value, ArrayAttr):
        for number, code in enumerate(value.elements):
            assert isinstance(code, IntegerAttr)
            character = build.constant(rewriter, code.value, field_type(type, number))
            result = build.insert(rewriter, result, character, number)
    else:
        result = build.constant(rewriter, value, type)
    emit.replace(result)


def _written_position(op: Op) -> Iterator[int]:
    """A field is written as its name followed by its record."""
    listed = op.properties["coor"]
    assert isinstance(listed, ArrayAttr)
    steps = iter(listed.elements)
    for step in steps:
        if isinstance(step, IntegerAttr):
            yield step.value
            continue
        record = next(steps, None)
        numbers = record.field_numbers if isinstance(record, fir.RecordType) else {}
        if not (isinstance(step, StringAttr) and step.value in numbers):
            raise Declined(f"{step} is neither a number nor a field followed by its record")
        yield numbers[step.value]


def _position(op: Op, type: Type) -> list[int]:
    """With the subscripts of each array reversed, since LLVM's are row-major."""
    position, at = list(_written_position(op)), 0
    while at < len(position):
        start = at
        while isinstance(type, ArrayType):
            type, at = type.element, at + 1
        if at == start:
            type, at = field_type(type, position[at]), at + 1
        position[start:at] = position[start:at][::-1]
    return position


@lowering("fir.extract_value")
def lower_extract_value(op: Op, emit: Emitter) -> None:
    (whole,) = emit.operands
    emit.replace(build.extract(emit.rewriter, whole, *_position(op, whole.type)))


@pattern("fir.insert_value")
def lower_insert_value(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    whole, part = operands
    rewriter.replace(op, build.insert(rewriter, whole, part, *_position(op, whole.type)))


def covers_all(insertion: Op) -> bool:
    """Whether a `fir.insert_on_range` writes every element."""
    array, (first, last) = insertion.result.type, index_range(insertion)
    assert isinstance(array, fir.SequenceType)
    return not any(first) and tuple(each + 1 for each in last) == array.shape


def _as_attribute(value: Value, is_member: bool = False) -> Attribute | None:
    """A constant, or a struct that is built of constants, as one attribute."""
    op = value.op
    if op is None:
        return None
    if op.name == "llvm.mlir.constant":
        return op.properties["value"]
    if op.name == "llvm.insertvalue" and isinstance(value.type, StructType):
        return _inserted_constants(op)
    if is_member and op.name == "llvm.trunc" and isinstance(value.type, IntegerType):
        wide = _as_attribute(op.operands[0], is_member)
        return IntegerAttr(wide.value, value.type) if isinstance(wide, IntegerAttr) else None
    return _FILLERS.get(op.name) if is_member else None


def _inserted_constants(last: Op) -> Attribute | None:
    members: dict[tuple[int, ...], Attribute] = {}
    whole = last.result
    while insertion := whole.defined_by("llvm.insertvalue"):
        whole, part = insertion.operands
        if (constant := _as_attribute(part, is_member=True)) is None:
            return None
        members.setdefault(getattr(insertion.get("position"), "values", ()), constant)
    filler = _FILLERS.get(whole.op.name) if whole.op else None
    opened = {position[:length] for position in members for length in range(len(position))}
    if filler is None or any(
        members[each] not in _FILLERS.values() for each in opened & {*members}
    ):
        return None

    def gathered(type: Type, position: tuple[int, ...], default: Attribute) -> Attribute:
        default = members.get(position, default)
        if position not in opened:
            return default
        count = type.size if isinstance(type, ArrayType) else len(getattr(type, "fields", ()))
        parts = (gathered(field_type(type, n), (*position, n), default) for n in range(count))
        return ArrayAttr(tuple(parts))

    return gathered(last.result.type, (), filler)


@lowering("fir.insert_on_range")
def lower_insert_on_range(op: Op, emit: Emitter) -> Declined | None:
    (whole, part), array = emit.operands, op.result.type
    assert isinstance(array, fir.SequenceType)
    sizes = array.constant_rows
    strides = [math.prod(sizes[:number]) for number in range(len(sizes))]
    first, last = (sum(map(int.__mul__, each, strides)) for each in index_range(op))
    if last - first >= MAX_RANGE:
        raise Unsupported(f"the engine writes '{op.name}' out for {MAX_RANGE} elements at most", op)
    if covers_all(op) and (constant := _as_attribute(part)):
        if not isinstance(part.type, StructType):
            return Declined(f"flang 22 makes an invalid constant of an array of '{part.type}' here")
        for size in sizes:
            constant = ArrayAttr((constant,) * size)
        whole = build.constant(emit.rewriter, constant, whole.type)
    else:
        emit.rewriter.allow_many_edits()
        for offset in range(first, last + 1):
            subscripts = [
                offset // stride % size for stride, size in zip(strides, sizes, strict=True)
            ]
            whole = build.insert(emit.rewriter, whole, part, *subscripts[::-1])
    emit.replace(whole)
    return None


PATTERNS = [lower_string_lit, lower_extract_value, lower_insert_on_range]
