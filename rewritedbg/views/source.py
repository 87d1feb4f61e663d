"""The input's text, with the line of an op marked."""

from __future__ import annotations

from rewritedbg.trace import Snapshot
from rewritedbg.trace.snapshot import Location
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, Link, Span, line, remark
from rewritedbg.views.syntax import mlir_spans


def location_of(snapshot: Snapshot, node: int) -> Location | None:
    """A block has that of the op around it."""
    op = snapshot.parent(node) if snapshot.is_block(node) else node
    return snapshot.op(op).location if op else None


class SourceRows:
    """Keys are line numbers."""

    def __init__(self, index: Index, at: Location | None) -> None:
        self.file = file = at.file if at else next(iter(index.trace.header.sources), "")
        self._at, self._texts = at, index.source_lines(file)
        self.current = at.line if at and at.line <= len(self._texts) else 0
        self._is_mlir = not file.lower().endswith((".f", ".f90", ".f95", ".f03", ".f08"))

    def first(self) -> int | None:
        return 1

    def after(self, number: int) -> int | None:
        return number + 1 if number < len(self._texts) else None

    def before(self, number: int) -> int | None:
        return number - 1 or None

    def line(self, number: int) -> Line:
        if not self._texts:
            return remark(f"The trace does not hold the text of {self._at or 'its input'}.")
        text, is_current = self._texts[number - 1].expandtabs(4), number == self.current
        return line(
            Span("▶" if is_current else " ", "key"),
            Span(f" {number:>{len(str(len(self._texts)))}} ", "faint"),
            mlir_spans(text) if self._is_mlir else text,
            link=Link("line", number, self.file),
            tone="current" if is_current else "",
        )
