"""Ops that become one LLVM op, or one for each row of a vector of several dimensions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

from rewritedbg.conversion import Builder, Declined, Pattern, Rewriter
from rewritedbg.ir import Attribute, Attributes, Op, Type, Value
from rewritedbg.ir.attributes import OpaqueAttr
from rewritedbg.ir.definition import SEGMENTS
from rewritedbg.ir.dialects.llvm.attributes import FASTMATH, OVERFLOW
from rewritedbg.ir.dialects.llvm.types import ArrayType, is_compatible
from rewritedbg.ir.graph import NO_ATTRIBUTES
from rewritedbg.ir.registry import DEFINITIONS
from rewritedbg.ir.types import FloatType, element_type
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.passes import Unsupported

MAX_ROWS = 1 << 20
"""Unrolling more than this would take the engine minutes."""

RowBuilder = Callable[[Sequence[Value], Type], Value]
"""Gets scalars or 1-D vectors, and the type of the result to build from them."""


def carried(op: Op, target: str) -> tuple[Attributes, Attributes]:
    """All that an op holds, as the properties and attributes of the op that replaces it.

    Fast-math and overflow flags become LLVM's where the target has them.
    """
    if not (op.properties or op.attributes):
        return NO_ATTRIBUTES, NO_ATTRIBUTES
    return _carried(target, *op.properties.items(), *op.attributes.items())


@cache
def _carried(target: str, *entries: tuple[str, Attribute]) -> tuple[Attributes, Attributes]:
    definition = DEFINITIONS[target]
    declared = definition.properties if definition else {}
    properties: dict[str, Attribute] = {}
    attributes: dict[str, Attribute] = {}
    for name, value in entries:
        if name == SEGMENTS:  # The new op's operands are divided anew.
            continue
        if isinstance(value, OpaqueAttr):
            if name == "fastmath" and "fastmathFlags" in declared:
                name, value = "fastmathFlags", FASTMATH.of(value.flags)
            elif name == "overflowFlags" and name in declared:
                value = OVERFLOW.of(value.flags)
        (properties if name in declared else attributes)[name] = value
    return properties or NO_ATTRIBUTES, attributes or NO_ATTRIBUTES


def require_llvm_floats(op: Op, rewriter: Rewriter) -> None:
    """Decline an op on floats that are held as integers, on which LLVM cannot compute."""
    for value in op.operands + op.results:
        element = element_type(value.type)
        is_foreign = isinstance(element, FloatType) and not is_compatible(element)
        if is_foreign and not isinstance(rewriter.convert_type(element), FloatType):
            raise Declined(f"unsupported floating point type '{element}'")


def by_rows(builder: Builder, operands: Sequence[Value], type: Type, row: RowBuilder) -> Value:
    """A value of the converted `type`: built at once, or row by row if that is nested arrays."""
    shape, row_type, count = [], type, 1
    while isinstance(row_type, ArrayType):
        shape.append(row_type.size)
        count, row_type = count * row_type.size, row_type.element
    if not shape:
        return row(operands, type)
    if count > MAX_ROWS:
        message = f"'{type}' has {count} rows, and the engine unrolls {MAX_ROWS} at most"
        raise Unsupported(message, builder.point[1])
    builder.allow_many_edits()
    result = build.poison(builder, type)
    for position in product(*map(range, shape)):
        rows = [build.extract(builder, each, *position) for each in operands]
        result = build.insert(builder, result, row(rows, row_type), *position)
    return result


def replace_elementwise(
    op: Op,
    operands: Sequence[Value],
    rewriter: Rewriter,
    target: str,
    properties: Attributes = NO_ATTRIBUTES,
    attributes: Attributes = NO_ATTRIBUTES,
) -> None:
    """Replace an op that has one result. Its first operand decides whether it is unrolled."""
    for operand in operands:
        if not is_compatible(operand.type):
            raise Declined(f"an operand has type '{operand.type}', which LLVM lacks")
    type = rewriter.require_type(op.results[0].type)

    def row(values: Sequence[Value], row_type: Type) -> Value:
        new = rewriter.create(target, values, (row_type,), properties, attributes=attributes)
        return new.results[0]

    is_nested = operands and isinstance(operands[0].type, ArrayType)
    rewriter.replace(
        op, by_rows(rewriter, operands, type, row) if is_nested else row(operands, type)
    )


def one_to_one(
    source: str,
    target: str,
    name: str = "",
    *,
    llvm_floats_only: bool = False,
    extra: Attributes = NO_ATTRIBUTES,
) -> Pattern:
    """The pattern for a row of a family's table. `extra` are more properties for the target."""

    def lower_one_to_one(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
        if llvm_floats_only:
            require_llvm_floats(op, rewriter)
        properties, attributes = carried(op, target)
        if extra:
            properties = {**properties, **extra}
        replace_elementwise(op, operands, rewriter, target, properties, attributes)

    return Pattern(source, lower_one_to_one, name or f"{source} to {target}")
