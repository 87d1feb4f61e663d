"""The input's text, at the line of the op in hand."""

from __future__ import annotations

from collections.abc import Sequence

from rewritedbg.trace.snapshot import Location
from rewritedbg.tui.rows import Lazy
from rewritedbg.tui.widgets.pane import Pane
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, Link, Span, line, remark
from rewritedbg.views.syntax import mlir_spans


class _SourceRows:
    """Keys are line numbers."""

    def __init__(self, file: str, texts: Sequence[str], current: int) -> None:
        self._file, self._texts, self._current = file, texts, current
        self._is_mlir = not file.lower().endswith((".f", ".f90", ".f95", ".f03", ".f08"))

    def first(self) -> int | None:
        return self.after(0)

    def after(self, number: int) -> int | None:
        return number + 1 if number < len(self._texts) else None

    def before(self, number: int) -> int | None:
        return number - 1 or None

    def line(self, number: int) -> Line:
        text, is_current = self._texts[number - 1].expandtabs(4), number == self._current
        return line(
            Span("▶" if is_current else " ", "key"),
            Span(f" {number:>{len(str(len(self._texts)))}} ", "faint"),
            mlir_spans(text) if self._is_mlir else text,
            link=Link("line", number, self._file),
            tone="current" if is_current else "",
        )


class SourceView(Pane[int]):
    def __init__(self) -> None:
        super().__init__("SOURCE", "source")
        self._shown: tuple[Index, Location | None] | None = None
        self._file = ""

    def show(self, index: Index, at: Location | None) -> None:
        if self._shown == (index, at):
            return
        file = at.file if at else next(iter(index.trace.header.sources), "")
        texts = index.source_lines(file)
        current = at.line if at and at.line <= len(texts) else 0
        if not self._shown or (self._shown[0], self._file) != (index, file):
            self.top = None
        self._shown, self._file = (index, at), file
        self.detail = file.rpartition("/")[2]
        if texts:
            self.rows = _SourceRows(file, texts, current)
        else:
            self.rows = Lazy([remark(f"The trace does not hold the text of {at or 'its input'}.")])
        self.point(current or None, shown=False)
        self.resized()

    def resized(self) -> None:
        self.reveal(self.cursor, margin=2)
        self.draw()
