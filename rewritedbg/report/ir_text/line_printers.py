"""Printers that put a rebuilt op on one line, with a mark where each region goes."""

from __future__ import annotations

from rewritedbg.ir import Block, Op, Region
from rewritedbg.ir.attributes import StringAttr, SymbolRefAttr
from rewritedbg.ir.strings import name_or_quoted
from rewritedbg.ir.syntax.naming import Names
from rewritedbg.ir.syntax.printer import Printer
from rewritedbg.ir.types import FunctionType, spell_results

REGION = "\0"
_LONGEST_UNFOLDED = 24
_SEGMENTS = ("operandSegmentSizes", "resultSegmentSizes")


class LinePrinter(Printer):
    def __init__(self, names: Names, generic: bool = False) -> None:
        super().__init__(names, generic)
        self.regions: list[Region] = []
        self.unlabelled: set[Block] = set()

    def newline(self, extra_indent: int = 0) -> None:
        self.write(" ")
        self.glue()

    def region(self, region: Region, generic: bool = False) -> None:
        self.word("{" + REGION + "}")
        self.regions.append(region)
        if region.first and not (region.first.arguments and self.needs_label(region.first, False)):
            self.unlabelled.add(region.first)

    def result_list(self, op: Op) -> str:
        return self.names(op.results)


class OutlinePrinter(LinePrinter):
    """Where it knows no syntax, it puts an op's names and types first, and its attributes last."""

    def __init__(self, names: Names, folds: bool, generic: bool = False) -> None:
        """With `folds`, a long attribute's value is `…`."""
        super().__init__(names, generic)
        self._folds = folds

    def generic_op(self, op: Op) -> None:
        self.regions.clear()  # The custom syntax may have been tried first.
        entries = {**op.properties, **op.attributes}
        self.write(op.name)
        if isinstance(symbol := entries.get("sym_name"), StringAttr):
            del entries["sym_name"]
            self.word("@" + name_or_quoted(symbol.value))
        for name in [name for name, each in entries.items() if isinstance(each, SymbolRefAttr)][:1]:
            self.word(str(entries.pop(name)))
        self.word(self.names(op.operands))
        self.word(f"[{', '.join(map(self.name, op.successors))}]" if op.successors else "")
        inputs, results = op.operand_types, op.result_types
        if len(set(inputs + results)) == 1 and len(results) == 1:
            self.word(f": {results[0]}")
        elif inputs or results:
            self.word(f": ({', '.join(map(str, inputs))}) -> {spell_results(results)}")
        elif isinstance(entries.get("function_type"), FunctionType):
            self.word(f": {entries.pop('function_type')}")
        spelled = [self._entry(n, str(each)) for n, each in entries.items() if n not in _SEGMENTS]
        self.word("{" + ", ".join(spelled) + "}" if spelled else "")
        for region in op.regions:
            self.region(region)

    def _entry(self, name: str, value: str) -> str:
        if value == "unit":
            return name_or_quoted(name)
        is_folded = self._folds and len(value) > _LONGEST_UNFOLDED
        return f"{name_or_quoted(name)} = {'…' if is_folded else value}"
