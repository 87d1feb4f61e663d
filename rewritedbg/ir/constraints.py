"""What an op's declaration may say of the type of an operand or a result.

A rule is a type, a `Constraint`, a `Derived`, or `None` for any type. Fixed and derived types
need not be written in the op's syntax.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from rewritedbg.ir.interning import Type
from rewritedbg.ir.types import (
    I1,
    INDEX,
    FloatType,
    IntegerType,
    MemRefType,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
    element_type,
    same_shape,
)


class Constraint(NamedTuple):
    description: str
    """Completes "must be …"."""
    accepts: Callable[[Type], bool]


class Derived(NamedTuple):
    """A type that follows from an operand's or a result's type, or from a property."""

    source: str
    derive: Callable[[Any], Type | None]
    """Answers `None` if the source is not of a kind that gives a type."""


TypeRule = Type | Constraint | Derived | None


def same_as(source: str) -> Derived:
    return Derived(source, lambda type: type)


def element_of(source: str) -> Derived:
    return Derived(source, element_type)


def bool_like(source: str) -> Derived:
    """`i1`, in the source's vector or tensor shape."""
    return Derived(source, lambda type: same_shape(type, I1))


def type_of(property: str) -> Derived:
    return Derived(property, lambda attribute: getattr(attribute, "type", None))


def instance(description: str, *classes: type) -> Constraint:
    return Constraint(description, lambda type: isinstance(type, classes))


def elementwise(scalar: Constraint) -> Constraint:
    """The scalar, or a vector or a tensor of it."""

    def accepts(type: Type) -> bool:
        is_container = isinstance(type, VectorType | TensorType | UnrankedTensorType)
        return scalar.accepts(element_type(type) if is_container else type)

    return Constraint(f"{scalar.description}, or a vector or tensor of those", accepts)


SIGNLESS = Constraint("a signless integer", lambda t: isinstance(t, IntegerType) and not t.sign)
SIGNLESS_OR_INDEX = Constraint(
    "a signless integer or index", lambda type: type is INDEX or SIGNLESS.accepts(type)
)
FLOAT = instance("a float", FloatType)
MEMREF = instance("a ranked memref", MemRefType)
ANY_MEMREF = instance("a memref", MemRefType, UnrankedMemRefType)
