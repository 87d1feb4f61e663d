"""The declarations of the arith ops."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from rewritedbg.ir.constraints import Constraint, TypeRule, bool_like, same_as, type_of
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects.arith import checks
from rewritedbg.ir.dialects.arith.checks import FIXED_INTEGER_LIKE, FLOAT_LIKE, INTEGER_LIKE
from rewritedbg.ir.dialects.arith.constants import name_constant, verify_constant
from rewritedbg.ir.dialects.arith.flags import (
    FASTMATH,
    FASTMATH_SYNTAX,
    FLOAT_PREDICATES,
    INTEGER_PREDICATES,
    OPTIONAL_FASTMATH,
    OVERFLOW,
    ROUNDING_MODES,
)
from rewritedbg.ir.dialects.arith.folds.evaluation import Folder
from rewritedbg.ir.graph import Op
from rewritedbg.ir.properties import Choice, Flag, Property
from rewritedbg.ir.types import I1

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.draft import Draft
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

Modifiers = Mapping[str, Property]
"""The properties that are written between an op's operands and its attributes."""

_SYNTAX = {
    "fastmath": FASTMATH_SYNTAX,
    "overflowFlags": "(? overflow ~ $overflowFlags^ ?)",
    "isExact": "(? exact $isExact^ ?)",
    "roundingmode": "(? $roundingmode^ ?)",
}
_WRAPS: Modifiers = {"overflowFlags": OVERFLOW}
_FAST: Modifiers = {"fastmath": FASTMATH}
_EXTENDS: Modifiers = {"fastmath": OPTIONAL_FASTMATH}
_ROUNDS: Modifiers = {"roundingmode": Choice(ROUNDING_MODES, optional=True), **_EXTENDS}

_BINARY: list[tuple[str, Constraint, Modifiers]] = [
    ("addi subi muli shli", INTEGER_LIKE, _WRAPS),
    ("divui divsi shrui shrsi", INTEGER_LIKE, {"isExact": Flag()}),
    ("ceildivui ceildivsi floordivsi remui remsi", INTEGER_LIKE, {}),
    ("andi ori xori maxsi maxui minsi minui", INTEGER_LIKE, {}),
    ("addf subf mulf divf remf maximumf maxnumf minimumf minnumf", FLOAT_LIKE, _FAST),
]
_COMMUTATIVE = (
    "addi muli andi ori xori maxsi maxui minsi minui addf mulf maximumf maxnumf minimumf minnumf"
)
_CASTS: dict[str, tuple[Constraint, Constraint, checks.CastRule | None, Modifiers]] = {
    "extui": (FIXED_INTEGER_LIKE, FIXED_INTEGER_LIKE, checks.widening, {}),
    "extsi": (FIXED_INTEGER_LIKE, FIXED_INTEGER_LIKE, checks.widening, {}),
    "trunci": (FIXED_INTEGER_LIKE, FIXED_INTEGER_LIKE, checks.narrowing, _WRAPS),
    "extf": (FLOAT_LIKE, FLOAT_LIKE, checks.widening, _EXTENDS),
    "truncf": (FLOAT_LIKE, FLOAT_LIKE, checks.narrowing, _ROUNDS),
    "uitofp": (FIXED_INTEGER_LIKE, FLOAT_LIKE, None, {}),
    "sitofp": (FIXED_INTEGER_LIKE, FLOAT_LIKE, None, {}),
    "fptoui": (FLOAT_LIKE, FIXED_INTEGER_LIKE, None, {}),
    "fptosi": (FLOAT_LIKE, FIXED_INTEGER_LIKE, None, {}),
    "index_cast": (checks.INDEX_CASTABLE, checks.INDEX_CASTABLE, checks.to_or_from_index, {}),
    "index_castui": (checks.INDEX_CASTABLE, checks.INDEX_CASTABLE, checks.to_or_from_index, {}),
    "bitcast": (checks.BITCASTABLE, checks.BITCASTABLE, checks.same_width, {}),
}


class _SelectTypes:
    """The condition's type is written only if it is not `i1`."""

    def read(self, reader: Reader, draft: Draft) -> None:
        first = reader.type()
        condition, result = (first, reader.type()) if reader.accept(",") else (I1, first)
        draft.types |= {"condition": [condition], "result": [result]}

    def print(self, printer: Printer, op: Op) -> None:
        condition, result = op.operands[0].type, op.result.type
        printer.word(result.text if condition is I1 else f"{condition}, {result}")


def _spell(modifiers: Modifiers) -> str:
    return " ".join([*(_SYNTAX[name] for name in modifiers), "attr-dict"])


def same_type_op(
    name: str, operands: str, rule: Constraint, modifiers: Modifiers, commutative: bool = False
) -> OpDefinition:
    """An op whose operands, named by words, all have its result's type."""
    names = operands.split()
    return OpDefinition(
        name,
        f"{' , '.join('$' + each for each in names)} {_spell(modifiers)} : type($result)",
        operands=dict.fromkeys(names, same_as("result")),
        results={"result": rule},
        properties=modifiers,
        commutative=commutative,
    )


def with_folders(
    definitions: Iterable[OpDefinition], folders: Mapping[str, Folder]
) -> Iterator[OpDefinition]:
    for each in definitions:
        each.fold = folders.get(each.name)
        yield each


def _casts() -> Iterator[OpDefinition]:
    for name, (source, target, rule, modifiers) in _CASTS.items():
        yield OpDefinition(
            f"arith.{name}",
            f"$in {_spell(modifiers)} : type($in) to type($out)",
            operands={"in": source},
            results={"out": target},
            properties=modifiers,
            verify=checks.verify_cast(rule),
        )
    for name in ("extf", "truncf"):
        _, _, rule, modifiers = _CASTS[name]
        yield OpDefinition(
            f"arith.scaling_{name}",
            f"$in , $scale {_spell(modifiers)} : type($in) , type($scale) to type($out)",
            operands={"in": FLOAT_LIKE, "scale": FLOAT_LIKE},
            results={"out": FLOAT_LIKE},
            properties=modifiers,
            verify=checks.verify_scaling(rule),
        )


def _comparison(name: str, rule: Constraint, kind: Choice, modifiers: Modifiers) -> OpDefinition:
    return OpDefinition(
        name,
        f"$predicate , $lhs , $rhs {_spell(modifiers)} : type($lhs)",
        operands={"lhs": rule, "rhs": same_as("lhs")},
        results={"result": bool_like("lhs")},
        properties={"predicate": kind, **modifiers},
    )


def _extended(name: str, types: str, results: Mapping[str, TypeRule]) -> OpDefinition:
    return OpDefinition(
        name,
        f"$lhs , $rhs attr-dict : {types}",
        operands={"lhs": INTEGER_LIKE, "rhs": same_as("lhs")},
        results=results,
        commutative=True,
        verify=checks.verify_one_shape,
        result_names=lambda _: list(results),
    )


def definitions() -> Iterator[OpDefinition]:
    yield OpDefinition(
        "arith.constant",
        "attr-dict $value",
        results={"result": type_of("value")},
        properties={"value": Property()},
        constant="value",
        verify=verify_constant,
        result_names=name_constant,
    )
    commutative = _COMMUTATIVE.split()
    for names, rule, modifiers in _BINARY:
        for name in names.split():
            yield same_type_op(f"arith.{name}", "lhs rhs", rule, modifiers, name in commutative)
    yield same_type_op("arith.negf", "operand", FLOAT_LIKE, _FAST)
    yield from _casts()
    yield _comparison("arith.cmpi", INTEGER_LIKE, Choice(INTEGER_PREDICATES), {})
    yield _comparison("arith.cmpf", FLOAT_LIKE, Choice(FLOAT_PREDICATES), _FAST)
    like_lhs = same_as("lhs")
    yield _extended(
        "arith.addui_extended",
        "type($lhs) , type($overflow)",
        {"sum": like_lhs, "overflow": checks.BOOL_LIKE},
    )
    for name in ("arith.mulsi_extended", "arith.mului_extended"):
        yield _extended(name, "type($lhs)", {"low": like_lhs, "high": like_lhs})
    yield OpDefinition(
        "arith.select",
        "$condition , $true_value , $false_value attr-dict : @types",
        operands={
            "condition": checks.BOOL_LIKE,
            "true_value": same_as("result"),
            "false_value": same_as("result"),
        },
        results={"result": None},
        directives={"types": _SelectTypes()},
        verify=checks.verify_select,
    )
