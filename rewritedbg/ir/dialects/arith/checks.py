"""What the verifier asks of casts, selects and other ops whose types may differ."""

from collections.abc import Callable
from functools import cache

from rewritedbg.ir.constraints import (
    FLOAT,
    SIGNLESS,
    SIGNLESS_OR_INDEX,
    Constraint,
    elementwise,
)
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Type
from rewritedbg.ir.types import (
    I1,
    INDEX,
    FloatType,
    IndexType,
    IntegerType,
    MemRefType,
    ShapedType,
    TensorType,
    UnrankedTensorType,
    element_type,
    same_shape,
)

INTEGER_LIKE = elementwise(SIGNLESS_OR_INDEX)
FIXED_INTEGER_LIKE = elementwise(SIGNLESS)
FLOAT_LIKE = elementwise(FLOAT)
BOOL_LIKE = elementwise(Constraint("'i1'", lambda type: type is I1))


def _also_in_memrefs(scalar: Constraint) -> Constraint:
    plain = elementwise(scalar)
    return Constraint(
        f"{scalar.description}, or a vector, tensor or memref of those",
        lambda t: scalar.accepts(t.element) if isinstance(t, MemRefType) else plain.accepts(t),
    )


INDEX_CASTABLE = _also_in_memrefs(SIGNLESS_OR_INDEX)
BITCASTABLE = _also_in_memrefs(
    Constraint("a signless integer or a float", lambda t: SIGNLESS.accepts(t) or FLOAT.accepts(t))
)

CastRule = Callable[[Type, Type], str | None]
"""Says why one element type cannot be cast to another."""


def element_width(type: Type) -> int:
    element = element_type(type)
    assert isinstance(element, IntegerType | IndexType | FloatType)
    return element.width


def widening(source: Type, target: Type) -> str | None:
    return None if element_width(source) < element_width(target) else "the result must be wider"


def narrowing(source: Type, target: Type) -> str | None:
    return None if element_width(source) > element_width(target) else "the result must be narrower"


def same_width(source: Type, target: Type) -> str | None:
    return None if element_width(source) == element_width(target) else "their widths differ"


def to_or_from_index(source: Type, target: Type) -> str | None:
    return None if (source is INDEX) != (target is INDEX) else "exactly one must be 'index'"


def shapes_differ(one: Type, other: Type) -> bool:
    """A dynamic size, or an unknown rank, fits any other."""
    if all(isinstance(each, TensorType | UnrankedTensorType) for each in (one, other)):
        return isinstance(one, TensorType) and isinstance(other, TensorType) and _clash(one, other)
    if isinstance(one, MemRefType) and isinstance(other, MemRefType):
        return _clash(one, other)
    is_memref = isinstance(one, MemRefType) or isinstance(other, MemRefType)
    return is_memref or same_shape(one, I1) is not same_shape(other, I1)


def _clash(one: ShapedType, other: ShapedType) -> bool:
    sizes = zip(one.shape, other.shape, strict=False)
    return one.rank != other.rank or any(None not in (a, b) and a != b for a, b in sizes)


def verify_one_shape(op: Op) -> str | None:
    """For an op on the first operand's shape, in which another operand may also be a scalar."""
    first = op.operands[0].type
    for value in op.operands + op.results:
        is_broadcast = value.owner is not op and element_type(value.type) is value.type
        if shapes_differ(first, value.type) and not is_broadcast:
            return f"needs values of one shape, but has '{first}' and '{value.type}'"
    return None


@cache
def _cast_fault(rule: CastRule | None, source: Type, target: Type) -> str | None:
    if same_shape(source, I1) is not same_shape(target, I1) or shapes_differ(source, target):
        fault: str | None = "their shapes differ"
    else:
        fault = rule(element_type(source), element_type(target)) if rule else None
    return fault and (
        f"operand type '{source}' and result type '{target}' are cast incompatible: {fault}"
    )


def verify_cast(rule: CastRule | None) -> Callable[[Op], str | None]:
    return lambda op: _cast_fault(rule, op.operands[0].type, op.results[0].type)


def verify_scaling(rule: CastRule | None) -> Callable[[Op], str | None]:
    return lambda op: verify_cast(rule)(op) or verify_one_shape(op)


def verify_select(op: Op) -> str | None:
    condition, mask = op.operands[0].type, same_shape(op.results[0].type, I1)
    if condition is I1 or condition is mask:
        return None
    wanted = "'i1'" if mask is I1 else f"'i1' or '{mask}'"
    return f"needs a condition of type {wanted}, but has '{condition}'"
