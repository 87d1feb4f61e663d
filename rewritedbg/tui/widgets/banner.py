"""A pane as high as its lines, which is there only while it has some."""

from __future__ import annotations

from itertools import islice

from textual.geometry import Size

from rewritedbg.tui.painting import wrapped
from rewritedbg.tui.widgets.pane import LinesPane
from rewritedbg.views.lines import Line


class Banner(LinesPane):
    def __init__(self, title: str, id: str) -> None:
        super().__init__(title, id)
        self._told: list[Line] = []

    def tell(self, lines: list[Line]) -> None:
        if lines != self._told:
            self._told = lines
            self.set_class(bool(lines), "-open")
            self.show(lambda: lines)
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return sum(1 for _ in islice(wrapped(self._told, width), viewport.height))
