"""Directives that several dialects use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import SymbolRefAttr, i64_array
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import joined
from rewritedbg.ir.mixed import DYNAMIC, MixedList
from rewritedbg.ir.syntax.draft import Draft

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader


class Mixed:
    """`[0, %i, 4]`."""

    def __init__(self, entries: MixedList, brackets: str = "[]") -> None:
        self.entries, self.opening, self.closing = entries, brackets[0], brackets[1]

    def read(self, reader: Reader, draft: Draft) -> None:
        def entry() -> int:
            if reader.at("%"):
                draft.operands[self.entries.group].append(reader.operand())
                return DYNAMIC
            if not reader.at_integer():
                raise reader.expected("an integer or a value")
            start, number = reader.offset, reader.integer()
            if abs(number) >= -DYNAMIC:
                raise reader.error("this number does not fit in 64 bits", start)
            return number

        numbers = reader.delimited(self.opening, entry, self.closing)
        draft.attributes[self.entries.property] = i64_array(numbers)

    def print(self, printer: Printer, op: Op) -> None:
        words = (str(n) if isinstance(n, int) else printer.name(n) for n in self.entries.of(op))
        printer.word(self.opening + ", ".join(words) + self.closing)


class ArrowResults:
    """`-> (t, u)`, if the op has results. One type is also read without parentheses."""

    def read(self, reader: Reader, draft: Draft) -> None:
        draft.types["results"] = reader.result_types() if reader.accept("->") else []

    def print(self, printer: Printer, op: Op) -> None:
        if op.results:
            printer.word(f"-> ({joined(op.result_types)})")


def read_callee(reader: Reader, draft: Draft) -> None:
    """`@f(%a, %b)`, or `%pointer(%a, %b)`, where the pointer becomes the first argument."""
    if reader.at("%"):
        draft.operands["arguments"].append(reader.operand())
    else:
        draft.attributes["callee"] = SymbolRefAttr(reader.symbol())
    draft.operands["arguments"] += reader.delimited("(", reader.operand, ")")
