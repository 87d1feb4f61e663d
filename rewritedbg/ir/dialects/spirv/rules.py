"""What the ops' declarations say of types and properties."""

from collections.abc import Callable, Iterable

from rewritedbg.ir.attributes import ArrayAttr, IntegerAttr
from rewritedbg.ir.constraints import Constraint, Derived, instance
from rewritedbg.ir.dialects.spirv.types import CooperativeMatrixType, MatrixType, PointerType
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Attribute, Type
from rewritedbg.ir.properties import Property
from rewritedbg.ir.types import (
    F16,
    F32,
    F64,
    I1,
    I32,
    FloatType,
    IntegerType,
    VectorType,
    element_type,
)


def either(description: str, *choices: Constraint) -> Constraint:
    return Constraint(description, lambda type: any(each.accepts(type) for each in choices))


def vector_of(scalar: Constraint) -> Constraint:
    def accepts(type: Type) -> bool:
        if not isinstance(type, VectorType) or type.scalable != (False,):
            return False
        return type.shape[0] in (2, 3, 4, 8, 16) and scalar.accepts(type.element)

    return Constraint(f"a vector of 2, 3, 4, 8 or 16 elements, each {scalar.description}", accepts)


def or_vector(scalar: Constraint) -> Constraint:
    description = f"{scalar.description}, or a vector of 2, 3, 4, 8 or 16 of those"
    return either(description, scalar, vector_of(scalar))


def or_matrix(scalar: Constraint) -> Constraint:
    """`or_vector`, or a cooperative matrix of the scalar."""
    plain = or_vector(scalar)
    return Constraint(
        f"{plain.description}, or a cooperative matrix of those",
        lambda type: (
            scalar.accepts(type.element)
            if isinstance(type, CooperativeMatrixType)
            else plain.accepts(type)
        ),
    )


def pointee_of(source: str) -> Derived:
    return Derived(source, lambda type: type.pointee if isinstance(type, PointerType) else None)


BOOL = Constraint("'i1'", lambda type: type is I1)
INTEGER = Constraint(
    "an 8/16/32/64-bit integer",
    lambda type: isinstance(type, IntegerType) and type.width in (8, 16, 32, 64),
)
FLOAT = Constraint("a 16/32/64-bit float", lambda type: type in (F16, F32, F64))
SHORT_FLOAT = Constraint("a 16/32-bit float", lambda type: type in (F16, F32))
ANY_FLOAT = Constraint(
    "a 16/32/64-bit float or 'bf16'", lambda type: FLOAT.accepts(type) or type is FloatType("bf16")
)
SCALAR = either("a SPIR-V scalar", BOOL, INTEGER, ANY_FLOAT)
BOOLS, INTEGERS, FLOATS = or_vector(BOOL), or_vector(INTEGER), or_vector(FLOAT)
SCALARS, VECTOR = or_vector(SCALAR), vector_of(SCALAR)
POINTER = instance("a SPIR-V pointer", PointerType)
MATRIX = instance("a SPIR-V matrix", MatrixType)
COOPERATIVE_MATRIX = instance("a cooperative matrix", CooperativeMatrixType)
SCALARS_OR_POINTER = either("a SPIR-V scalar, vector or pointer", SCALARS, POINTER)
ANY = Constraint(
    "a SPIR-V type", lambda type: type.text.startswith("!spirv.") or SCALARS.accepts(type)
)


class IntegerList(Property):
    """An array of integer attributes, as in `[0 : i32, 1 : i32]`."""

    def __init__(self, *, optional: bool = False) -> None:
        super().__init__(ArrayAttr, optional=optional)

    def accepts(self, value: Attribute) -> bool:
        return isinstance(value, ArrayAttr) and all(
            isinstance(each, IntegerAttr) and each.type is I32 for each in value.elements
        )


def numbers_in(listed: Attribute | None) -> list[int]:
    """The numbers in an `IntegerList`; none if it is absent."""
    elements = listed.elements if isinstance(listed, ArrayAttr) else ()
    return [each.value for each in elements if isinstance(each, IntegerAttr)]


def integer_list(numbers: Iterable[int]) -> ArrayAttr:
    return ArrayAttr(tuple(IntegerAttr(number, I32) for number in numbers))


def element_width(type: Type) -> int:
    """The bits in a scalar, or in each element of a vector."""
    element = element_type(type)
    assert isinstance(element, IntegerType | FloatType)
    return element.width


def first_fault(*checks: Callable[[Op], str | None]) -> Callable[[Op], str | None]:
    return lambda op: next(filter(None, (check(op) for check in checks)), None)


def shape_fault(op: Op) -> str | None:
    shapes = {getattr(each, "shape", ()) for each in op.operand_types + op.result_types}
    return "requires the same shape for all operands and results" if len(shapes) > 1 else None
