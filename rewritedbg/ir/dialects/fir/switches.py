"""The terminators that choose among many successors."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from rewritedbg.ir.attributes import (
    UNIT,
    ArrayAttr,
    DenseArrayAttr,
    IntegerAttr,
    OpaqueAttr,
    i32_array,
)
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects.fir.declaring import BOX, INTEGER, Syntax
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Attribute
from rewritedbg.ir.registry import groups
from rewritedbg.ir.syntax.draft import Draft

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

T = TypeVar("T")
POINT, LOWER, UPPER, INTERVAL = (
    OpaqueAttr(f"#fir.{name}") for name in ("point", "lower", "upper", "interval")
)
_BOUNDS: dict[Attribute, int] = {POINT: 1, LOWER: 1, UPPER: 1, INTERVAL: 2}
_TAGS, _BOUND_COUNTS, _PASSED_COUNTS = (
    "case_tags",
    "compare_operand_offsets",
    "target_operand_offsets",
)


class Case(NamedTuple, Generic[T]):
    tag: Attribute
    """A number, a kind of range or a type guard; `unit` for the default."""
    bounds: list[T]
    passed: list[T]


def cases_of(op: Op, operands: Sequence[T]) -> list[Case[T]]:
    """A case for each successor, with its share of anything parallel to the op's operands."""
    tags, counts = op.get(_TAGS), op.get(_PASSED_COUNTS)
    if not isinstance(tags, ArrayAttr) or not isinstance(counts, DenseArrayAttr):
        return []
    named = groups(op, operands)
    bounds, passed = iter(named["bounds"]), iter(named["passed"])
    return [
        Case(tag, list(islice(bounds, _BOUNDS.get(tag, 0))), list(islice(passed, max(count, 0))))
        for tag, count in zip(tags.elements, counts.values, strict=False)
    ]


def _read_cases(reader: Reader, draft: Draft) -> None:
    tags, counts = [], []
    draft.types["passed"] = []

    def case() -> None:
        tags.append(tag := reader.attribute())
        reader.expect(",")
        for _ in range(_BOUNDS.get(tag, 0)):
            draft.operands["bounds"].append(reader.operand())
            reader.expect(",")
        draft.successors.append(reader.successor())
        names, types = reader.passed_operands()
        draft.operands["passed"] += names
        draft.types["passed"] += types
        counts.append(len(names))

    reader.delimited("[", case, "]")
    draft.types["bounds"] = draft.types["selector"] * len(draft.operands["bounds"])
    draft.attributes |= {_TAGS: ArrayAttr(tuple(tags)), _PASSED_COUNTS: i32_array(counts)}
    if draft.definition.name == "fir.select_case":
        draft.attributes[_BOUND_COUNTS] = i32_array(_BOUNDS.get(tag, 0) for tag in tags)


def _print_cases(printer: Printer, op: Op) -> None:
    words: list[str] = []
    for (tag, bounds, passed), block in zip(cases_of(op, op.operands), op.successors, strict=False):
        words.append(tag.literal if isinstance(tag, IntegerAttr) else tag.text)
        words += [*map(printer.name, bounds), printer.successor(block, passed)]
    printer.word(f"[{', '.join(words)}]")


def _verify(op: Op) -> str | None:
    cases = cases_of(op, op.operands)
    if not cases or len(cases) != len(op.successors):
        return "must have a case for each successor, and at least one"
    for case in cases:
        fits = {
            "fir.select_case": case.tag in _BOUNDS and len(case.bounds) == _BOUNDS[case.tag],
            "fir.select_type": case.tag.text.startswith(("#fir.type_is<", "#fir.class_is<")),
        }.get(op.name, isinstance(case.tag, IntegerAttr))
        if not fits and not (case.tag is UNIT and case is cases[-1]):
            return f"cannot have the case {case.tag} here"
    return None


def definitions() -> list[OpDefinition]:
    selectors = {"select": INTEGER, "select_rank": INTEGER, "select_case": None, "select_type": BOX}
    return [
        OpDefinition(
            f"fir.{name}",
            "$selector : type($selector) @cases attr-dict",
            operands={"selector": selector, "bounds*": None, "passed*": None},
            successors={"targets*": None},
            directives={"cases": Syntax(_read_cases, _print_cases)},
            hidden=[_TAGS, _BOUND_COUNTS, _PASSED_COUNTS],
            terminator=True,
            verify=_verify,
            successor_operands=lambda op: [each.passed for each in cases_of(op, op.operands)],
        )
        for name, selector in selectors.items()
    ] + [OpDefinition("fir.unreachable", "attr-dict", terminator=True)]
