"""The input's text, at the line of the op in hand."""

from __future__ import annotations

from rewritedbg.trace.snapshot import Location
from rewritedbg.tui.widgets.pane import Pane
from rewritedbg.views.index import Index
from rewritedbg.views.source import SourceRows


class SourceView(Pane[int]):
    MARGIN_SPANS = 2

    def __init__(self) -> None:
        super().__init__("SOURCE", "source")
        self._shown: tuple[Index, Location | None] | None = None
        self._file = ""

    def show(self, index: Index, at: Location | None) -> None:
        if self._shown == (index, at):
            return
        self.rows = rows = SourceRows(index, at)
        if not self._shown or (self._shown[0], self._file) != (index, rows.file):
            self.top = None
        self._shown, self._file = (index, at), rows.file
        self.detail = rows.detail
        self.point(rows.current or None, shown=False)
        self.resized()

    def resized(self) -> None:
        self.reveal(self.cursor, margin=2)
        self.draw()
