"""Complex numbers."""

from collections.abc import Iterator

from rewritedbg.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr
from rewritedbg.ir.constraints import FLOAT, SIGNLESS, Constraint, Derived, same_as
from rewritedbg.ir.definition import Folded, OpDefinition
from rewritedbg.ir.dialects import arith
from rewritedbg.ir.dialects.arith.flags import FASTMATH, FASTMATH_SYNTAX, OPTIONAL_FASTMATH
from rewritedbg.ir.dialects.arith.folds.evaluation import Folder
from rewritedbg.ir.dialects.arith.ops import same_type_op, with_folders
from rewritedbg.ir.graph import Attributes, Op, Value
from rewritedbg.ir.interning import Attribute, Type
from rewritedbg.ir.properties import Property
from rewritedbg.ir.registry import Dialect, constant_of, declare
from rewritedbg.ir.types import I1, ComplexType, FloatType, IntegerType

_COMPLEX = Constraint(
    "a complex type of floats", lambda t: isinstance(t, ComplexType) and FLOAT.accepts(t.element)
)
_PART = Derived("complex", lambda type: type.element if isinstance(type, ComplexType) else None)
_FAST = {"fastmath": FASTMATH}


def _value_fault(value: Attribute, type: Type) -> str | None:
    if not (isinstance(value, ArrayAttr) and len(value.elements) == 2):
        return "requires 'value' to be an array of two numbers"
    element = type.element if isinstance(type, ComplexType) else None
    for part in value.elements:
        if not (isinstance(part, FloatAttr | IntegerAttr) and part.type is element):
            return f"holds {part}, which is no part of a '{type}'"
    return None


def _make_constant(value: Attribute, type: Type) -> tuple[str, Attributes] | None:
    if _value_fault(value, type):
        return arith.make_constant(value, type)
    return "complex.constant", {"value": value}


def _verify_bitcast(op: Op) -> str | None:
    source, target = op.operands[0].type, op.result.type
    whole, scalar = (source, target) if isinstance(source, ComplexType) else (target, source)
    if source is target:
        return None
    if not (isinstance(whole, ComplexType) and isinstance(scalar, FloatType | IntegerType)):
        return "must cast between a complex type and an integer or a float"
    if 2 * getattr(whole.element, "width", 0) != scalar.width:
        return f"casts '{source}' to '{target}', but their widths differ"
    return None


def _parts(value: Value) -> tuple[FloatAttr, FloatAttr] | None:
    constant = constant_of(value)
    match constant.elements if isinstance(constant, ArrayAttr) else None:
        case (FloatAttr() as real, FloatAttr() as imaginary):
            return real, imaginary
    return None


def _is_real(value: Value, number: int) -> bool:
    parts = _parts(value)
    return parts is not None and (parts[0].value, parts[1].value) == (number, 0)


def _undone(inverse: str, value: Value, operand: Value) -> Value | None:
    """`a`, if the value is `inverse(a, operand)`."""
    op = value.defined_by(inverse)
    return op.operands[0] if op and op.operands[1] is operand else None


def _fold_add(op: Op) -> Folded:
    lhs, rhs = op.operands
    simpler = _undone("complex.sub", lhs, rhs) or _undone("complex.sub", rhs, lhs)
    return simpler or (lhs if _is_real(rhs, 0) else None)


def _fold_sub(op: Op) -> Folded:
    lhs, rhs = op.operands
    return _undone("complex.add", lhs, rhs) or (lhs if _is_real(rhs, 0) else None)


def _fold_by_one(op: Op) -> Folded:
    return op.operands[0] if _is_real(op.operands[1], 1) else None


def _fold_create(op: Op) -> Folded:
    real = op.operands[0].defined_by("complex.re")
    imaginary = op.operands[1].defined_by("complex.im")
    return real.operands[0] if real and imaginary and real.operands == imaginary.operands else None


def _part(position: int) -> Folder:
    def fold(op: Op) -> Folded:
        if parts := _parts(op.operands[0]):
            return parts[position]
        created = op.operands[0].defined_by("complex.create")
        return created.operands[position] if created else None

    return fold


def _inverse_of(name: str) -> Folder:
    return lambda op: inner.operands[0] if (inner := op.operands[0].defined_by(name)) else None


_FOLDERS: dict[str, Folder] = {
    "complex.add": _fold_add,
    "complex.sub": _fold_sub,
    "complex.mul": _fold_by_one,
    "complex.div": _fold_by_one,
    "complex.create": _fold_create,
    "complex.re": _part(0),
    "complex.im": _part(1),
    "complex.neg": _inverse_of("complex.neg"),
    "complex.conj": _inverse_of("complex.conj"),
    "complex.log": _inverse_of("complex.exp"),
    "complex.exp": _inverse_of("complex.log"),
    "complex.bitcast": lambda op: op.operands[0] if op.operand_types == op.result_types else None,
}


def _definitions() -> Iterator[OpDefinition]:
    for name in ("add", "sub", "mul", "div", "pow", "atan2"):
        yield same_type_op(f"complex.{name}", "lhs rhs", _COMPLEX, _FAST)
    unary = "neg conj sign sqrt rsqrt exp expm1 log log1p sin cos tan tanh"
    for name in unary.split():
        yield same_type_op(f"complex.{name}", "complex", _COMPLEX, _FAST)
    for name in ("re", "im", "abs", "angle"):
        yield OpDefinition(
            f"complex.{name}",
            f"$complex {FASTMATH_SYNTAX} attr-dict : type($complex)",
            operands={"complex": _COMPLEX},
            results={"result": _PART},
            properties=_FAST,
        )
    for name in ("eq", "neq"):
        yield OpDefinition(
            f"complex.{name}",
            "$lhs , $rhs attr-dict : type($lhs)",
            operands={"lhs": _COMPLEX, "rhs": same_as("lhs")},
            results={"result": I1},
        )
    yield OpDefinition(
        "complex.powi",
        f"$lhs , $rhs {FASTMATH_SYNTAX} attr-dict : type($result) , type($rhs)",
        operands={"lhs": same_as("result"), "rhs": SIGNLESS},
        results={"result": _COMPLEX},
        properties={"fastmath": OPTIONAL_FASTMATH},
    )
    yield OpDefinition(
        "complex.create",
        "$real , $imaginary attr-dict : type($complex)",
        operands={"real": _PART, "imaginary": _PART},
        results={"complex": _COMPLEX},
    )
    yield OpDefinition(
        "complex.constant",
        "$value attr-dict : type($complex)",
        results={"complex": None},
        properties={"value": Property(ArrayAttr)},
        constant="value",
        verify=lambda op: _value_fault(op.properties["value"], op.result.type),
        result_names=lambda _: ["cst"],
    )
    yield OpDefinition(
        "complex.bitcast",
        "$operand attr-dict : type($operand) to type($result)",
        operands={"operand": None},
        results={"result": None},
        verify=_verify_bitcast,
    )


declare(
    Dialect("complex", complete=True, make_constant=_make_constant),
    *with_folders(_definitions(), _FOLDERS),
)
