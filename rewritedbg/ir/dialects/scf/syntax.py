"""The parts of scf's syntax that need code: loop heads, and the cases of a switch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import i64_array
from rewritedbg.ir.dialects.scf.parts import FORALL_BOUNDS, switch_cases
from rewritedbg.ir.graph import Op, Value
from rewritedbg.ir.interning import Type
from rewritedbg.ir.registry import groups
from rewritedbg.ir.syntax.directives import ArrowResults, Mixed
from rewritedbg.ir.syntax.draft import Argument, Draft, Reference
from rewritedbg.ir.types import INDEX, FunctionType, spell_results
from rewritedbg.text import counted

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

_RESULTS = ArrowResults()


def _read_assignments(reader: Reader, draft: Draft, group: str) -> list[Reference]:
    """The names in `(%a = %x, %b = %y)`. The values go to a group of operands."""

    def assignment() -> Reference:
        name = reader.operand()
        reader.expect("=")
        draft.operands[group].append(reader.operand())
        return name

    return reader.delimited("(", assignment, ")")


def _carry(draft: Draft, group: str, names: list[Reference], types: Sequence[Type]) -> None:
    """Give types to what `_read_assignments` read, and make it arguments of the body."""
    if len(names) != len(types):
        raise ValueError(f"carries {counted(len(names), 'value')}, but lists {len(types)} types")
    draft.types[group] = list(types)
    draft.arguments += map(Argument, names, types)


def _read_carried(reader: Reader, draft: Draft, keyword: str, group: str) -> None:
    """`keyword(%a = %x) -> (t)`, if it is there."""
    if reader.accept(keyword):
        names = _read_assignments(reader, draft, group)
        _RESULTS.read(reader, draft)
        _carry(draft, group, names, draft.types["results"])


def _read_counters(reader: Reader, draft: Draft) -> int:
    draft.arguments = [Argument(name, INDEX) for name in reader.delimited("(", reader.operand, ")")]
    return len(draft.arguments)


def _argument_names(printer: Printer, op: Op, count: int) -> list[str]:
    """Placeholders, if a pattern has moved the body away."""
    entry = op.regions[0].first
    if entry is None:
        return ["%_"] * count
    if len(entry.arguments) != count:
        raise ValueError(f"the body of '{op.name}' does not have {count} arguments")
    printer.declare_arguments(entry)
    return [printer.name(each) for each in entry.arguments]


def _assignments(printer: Printer, names: Sequence[str], values: Sequence[Value]) -> str:
    pairs = (f"{name} = {printer.name(value)}" for name, value in zip(names, values, strict=True))
    return f"({', '.join(pairs)})" if values else ""


def _print_carried(printer: Printer, op: Op, keyword: str, assignments: str) -> None:
    printer.word(assignments and keyword + assignments)
    _RESULTS.print(printer, op)


class ForHead:
    """`%i = %a to %b step %c iter_args(%x = %y) -> (t) : i32`."""

    def read(self, reader: Reader, draft: Draft) -> None:
        counter = reader.operand()
        for word, group in (("=", "lowerBound"), ("to", "upperBound"), ("step", "step")):
            reader.expect(word)
            draft.operands[group] = [reader.operand()]
        _read_carried(reader, draft, "iter_args", "initArgs")
        type = reader.type() if reader.accept(":") else INDEX
        draft.types["lowerBound"] = [type]
        draft.arguments.insert(0, Argument(counter, type))

    def print(self, printer: Printer, op: Op) -> None:
        lower, upper, step = map(printer.name, op.operands[:3])
        counter, *carried = _argument_names(printer, op, len(op.operands) - 2)
        printer.word(f"{counter} = {lower} to {upper} step {step}")
        _print_carried(printer, op, "iter_args", _assignments(printer, carried, op.operands[3:]))
        if op.operands[0].type is not INDEX:
            printer.word(f": {op.operands[0].type}")


class WhileHead:
    """`(%x = %y) : (t) -> u`."""

    def read(self, reader: Reader, draft: Draft) -> None:
        names = _read_assignments(reader, draft, "inits") if reader.at("(") else []
        reader.expect(":")
        type = reader.function_type()
        _carry(draft, "inits", names, type.inputs)
        draft.types["results"] = list(type.results)

    def print(self, printer: Printer, op: Op) -> None:
        names = _argument_names(printer, op, len(op.operands))
        printer.word(_assignments(printer, names, op.operands))
        printer.word(f": {FunctionType(op.operand_types, op.result_types)}")


class ParallelHead:
    """`(%i) = (%a) to (%b) step (%c) init (%x) -> t`, and the body with its terminator."""

    _LISTS = (("=", "lowerBound"), ("to", "upperBound"), ("step", "step"), ("init", "initVals"))

    def read(self, reader: Reader, draft: Draft) -> None:
        _read_counters(reader, draft)
        for word, group in self._LISTS:
            if word != "init" or reader.at(word):
                reader.expect(word)
                draft.operands[group] = reader.delimited("(", reader.operand, ")")
        _RESULTS.read(reader, draft)
        draft.types["initVals"] = draft.types["results"]
        draft.regions["region"] = [reader.region(draft.definition, draft.arguments)]

    def print(self, printer: Printer, op: Op) -> None:
        operands = groups(op, op.operands)
        printer.word(f"({', '.join(_argument_names(printer, op, len(operands['step'])))})")
        for word, group in self._LISTS:
            if word != "init" or operands[group]:
                printer.word(f"{word} ({printer.names(operands[group])})")
        if op.results:
            printer.word(f"-> {spell_results(op.result_types)}")
        printer.region(op.regions[0], generic=True)


class ForallHead:
    """`(%i) in (4)` or `(%i) = (0) to (4) step (1)`, `shared_outs(%x = %y) -> (t)`, the body."""

    _LOWER, _UPPER, _STEP = (Mixed(each, "()") for each in FORALL_BOUNDS)
    _IN_FULL = (("=", _LOWER), ("to", _UPPER), ("step", _STEP))
    _NORMALIZED = ((_LOWER.entries, 0), (_STEP.entries, 1))

    def read(self, reader: Reader, draft: Draft) -> None:
        rank = _read_counters(reader, draft)
        for entries, number in self._NORMALIZED:
            draft.attributes[entries.property] = i64_array([number] * rank)
        for word, bounds in (("in", self._UPPER),) if reader.at("in") else self._IN_FULL:
            reader.expect(word)
            bounds.read(reader, draft)
        _read_carried(reader, draft, "shared_outs", "outputs")
        draft.regions["region"] = [reader.region(draft.definition, draft.arguments)]

    def print(self, printer: Printer, op: Op) -> None:
        rank, outputs = len(self._STEP.entries.numbers(op)), groups(op, op.operands)["outputs"]
        names = _argument_names(printer, op, rank + len(outputs))
        printer.word(f"({', '.join(names[:rank])})")
        is_short = all(each.numbers(op) == (n,) * rank for each, n in self._NORMALIZED)
        for word, bounds in (("in", self._UPPER),) if is_short else self._IN_FULL:
            printer.word(word)
            bounds.print(printer, op)
        _print_carried(printer, op, "shared_outs", _assignments(printer, names[rank:], outputs))
        printer.region(op.regions[0], generic=bool(op.results))


class SwitchCases:
    """`case 2 {...}` for each case, each on a new line, and the line for the default."""

    def read(self, reader: Reader, draft: Draft) -> None:
        numbers, draft.regions["caseRegions"] = [], []
        while reader.accept("case"):
            numbers.append(reader.integer())
            draft.regions["caseRegions"].append(reader.region(draft.definition))
        draft.attributes["cases"] = i64_array(numbers)

    def print(self, printer: Printer, op: Op) -> None:
        for number, region in zip(switch_cases(op), op.regions[1:], strict=True):
            printer.newline()
            printer.word(f"case {number}")
            printer.region(region, generic=True)
        printer.newline()
