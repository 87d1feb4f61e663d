"""Ops that work element by element: arithmetic, bits, comparisons, logic and casts."""

from __future__ import annotations

from collections.abc import Callable

from rewritedbg.ir.constraints import Constraint, Derived, bool_like, element_of, same_as
from rewritedbg.ir.dialects.spirv import rules
from rewritedbg.ir.dialects.spirv.enums import PACKED_VECTOR_FORMAT, Case
from rewritedbg.ir.dialects.spirv.family import family
from rewritedbg.ir.dialects.spirv.rules import BOOLS, FLOATS, INTEGER, INTEGERS, POINTER
from rewritedbg.ir.dialects.spirv.types import PointerType, StructType, part_type
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Type
from rewritedbg.ir.types import I1, VectorType

_ARITHMETIC_INTEGERS = rules.or_matrix(INTEGER)
_ARITHMETIC_FLOATS = rules.or_matrix(rules.FLOAT)
_CONVERTIBLE_FLOATS = rules.or_matrix(rules.ANY_FLOAT)
_ORDERINGS = ("GreaterThan", "GreaterThanEqual", "LessThan", "LessThanEqual")


def uniform(names: str, count: int, rule: Constraint) -> None:
    """Ops with `count` operands, all of the result's type."""
    operands = [f"operand{number + 1}" for number in range(count)]
    family(
        names,
        " , ".join(f"${each}" for each in operands) + " attr-dict : type($result)",
        operands=dict.fromkeys(operands, same_as("result")),
        results={"result": rule},
    )


def unary(names: str, rule: Constraint, result: Callable[[str], Derived] = same_as) -> None:
    family(
        names,
        "$operand : type($operand) attr-dict",
        operands={"operand": rule},
        results={"result": result("operand")},
    )


def _comparisons(names: str, rule: Constraint) -> None:
    family(
        names,
        "$operand1 , $operand2 : type($operand1) attr-dict",
        operands={"operand1": rule, "operand2": same_as("operand1")},
        results={"result": bool_like("operand1")},
    )


def _casts(
    names: str, source: Constraint, target: Constraint, verify: Callable[[Op], str | None]
) -> None:
    family(
        names,
        "$operand attr-dict : type($operand) to type($result)",
        operands={"operand": source},
        results={"result": target},
        verify=verify,
    )


def _same_width_fault(op: Op) -> str | None:
    source, target = op.operands[0].type, op.result.type
    if rules.element_width(source) == rules.element_width(target):
        return f"must change the bit width, but goes from '{source}' to '{target}'"
    return None


def _verify_bitcast(op: Op) -> str | None:
    def bits(type: Type) -> int:
        return rules.element_width(type) * (type.shape[0] if isinstance(type, VectorType) else 1)

    source, target = op.operands[0].type, op.result.type
    if source is target:
        return "must have a result type that differs from its operand's"
    if isinstance(source, PointerType) != isinstance(target, PointerType):
        return "cannot cast between a pointer and a type that is none"
    if not isinstance(source, PointerType) and bits(source) != bits(target):
        return f"casts {bits(source)} bits to {bits(target)}"
    return None


def _verify_select(op: Op) -> str | None:
    return rules.shape_fault(op) if isinstance(op.operands[0].type, VectorType) else None


uniform("IAdd ISub IMul SDiv UDiv", 2, _ARITHMETIC_INTEGERS)
uniform("SMod SRem UMod BitwiseAnd BitwiseOr BitwiseXor", 2, INTEGERS)
uniform("FAdd FSub FMul FDiv", 2, _ARITHMETIC_FLOATS)
uniform("FMod FRem", 2, FLOATS)
uniform("SNegate", 1, _ARITHMETIC_INTEGERS)
uniform("FNegate", 1, _ARITHMETIC_FLOATS)
unary("Not BitCount BitReverse", INTEGERS)
unary("LogicalNot", BOOLS)
unary("IsFinite IsInf IsNan", FLOATS, bool_like)
family(
    "IAddCarry ISubBorrow SMulExtended UMulExtended",
    "attr-dict $operand1 , $operand2 : type($result)",
    operands=dict.fromkeys(
        ("operand1", "operand2"), Derived("result", lambda type: part_type(type, 0))
    ),
    results={
        "result": Constraint(
            "a struct of two members",
            lambda type: isinstance(type, StructType) and len(type.members) == 2,
        )
    },
)

family(
    "ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical",
    "$operand1 , $operand2 attr-dict : type($operand1) , type($operand2)",
    operands={"operand1": INTEGERS, "operand2": INTEGERS},
    results={"result": same_as("operand1")},
    verify=rules.shape_fault,
)
_FIELD_SYNTAX = "$offset , $count attr-dict : type($base) , type($offset) , type($count)"
family(
    "BitFieldInsert",
    f"$base , $insert , {_FIELD_SYNTAX}",
    operands={"base": INTEGERS, "insert": same_as("base"), "offset": INTEGER, "count": INTEGER},
    results={"result": same_as("base")},
)
family(
    "BitFieldSExtract BitFieldUExtract",
    f"$base , {_FIELD_SYNTAX}",
    operands={"base": INTEGERS, "offset": INTEGER, "count": INTEGER},
    results={"result": same_as("base")},
)

_comparisons("IEqual INotEqual", INTEGERS)
_comparisons(" ".join(sign + each for sign in "SU" for each in _ORDERINGS), INTEGERS)
_comparisons("FOrdEqual FOrdNotEqual FUnordEqual FUnordNotEqual Ordered Unordered", FLOATS)
_comparisons(" ".join(kind + each for kind in ("FOrd", "FUnord") for each in _ORDERINGS), FLOATS)
_comparisons("LogicalAnd LogicalOr LogicalEqual LogicalNotEqual", BOOLS)
family(
    "Select",
    "$condition , $true_value , $false_value attr-dict : type($condition) , type($result)",
    operands={
        "condition": BOOLS,
        "true_value": same_as("result"),
        "false_value": same_as("result"),
    },
    results={"result": rules.SCALARS_OR_POINTER},
    verify=_verify_select,
)
family("KHR.AssumeTrue", "$condition attr-dict", operands={"condition": I1})

_RESIZES = rules.first_fault(rules.shape_fault, _same_width_fault)
_casts("Bitcast", rules.SCALARS_OR_POINTER, rules.SCALARS_OR_POINTER, _verify_bitcast)
_casts("ConvertFToS ConvertFToU", _CONVERTIBLE_FLOATS, _ARITHMETIC_INTEGERS, rules.shape_fault)
_casts("ConvertSToF ConvertUToF", _ARITHMETIC_INTEGERS, _CONVERTIBLE_FLOATS, rules.shape_fault)
_casts("FConvert", _CONVERTIBLE_FLOATS, _CONVERTIBLE_FLOATS, _RESIZES)
_casts("SConvert UConvert", _ARITHMETIC_INTEGERS, _ARITHMETIC_INTEGERS, _RESIZES)
_casts("ConvertPtrToU", POINTER, INTEGER, rules.shape_fault)
_casts("ConvertUToPtr", INTEGER, POINTER, rules.shape_fault)
_casts(
    "GenericCastToPtr GenericCastToPtrExplicit PtrCastToGeneric",
    POINTER,
    POINTER,
    rules.shape_fault,
)
_casts("INTEL.ConvertBF16ToF", INTEGERS, FLOATS, rules.shape_fault)
_casts("INTEL.ConvertFToBF16", FLOATS, INTEGERS, rules.shape_fault)
_casts("INTEL.RoundFToTF32", FLOATS, FLOATS, rules.shape_fault)

family(
    "Dot",
    "$vector1 , $vector2 attr-dict : type($vector1) -> type($result)",
    operands={"vector1": rules.vector_of(rules.ANY_FLOAT), "vector2": same_as("vector1")},
    results={"result": element_of("vector1")},
)
for _names, _more in (
    ("SDot UDot SUDot", {}),
    ("SDotAccSat UDotAccSat SUDotAccSat", {"accumulator": same_as("result")}),
):
    _operands = {"vector1": INTEGERS, "vector2": same_as("vector1"), **_more}
    family(
        _names,
        " , ".join(f"${each}" for each in _operands)
        + " (? , $format^ ?) attr-dict : type($vector1) -> type($result)",
        operands=_operands,
        results={"result": INTEGER},
        properties={"format": Case(PACKED_VECTOR_FORMAT, optional=True)},
    )
