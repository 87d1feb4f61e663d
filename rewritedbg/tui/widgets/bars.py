"""The lines at the top and at the foot of a screen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from textual import events

from rewritedbg.tui.painting import Cells, link_at, paint, side_by_side
from rewritedbg.tui.widgets.canvas import Canvas, Followed
from rewritedbg.views.lines import BLANK, Line, Link, Span, line


class Hint(NamedTuple):
    key: str
    word: str
    action: str = ""

    def spans(self) -> list[Span]:
        link = Link("action", name=self.action) if self.action else None
        return [Span(self.key, "key", link), Span(f" {self.word}", "muted", link), Span("  ")]


class Bar(Canvas):
    """A left part, which gives way to a right part."""

    def __init__(self, id: str, left: Line = BLANK, right: Line = BLANK) -> None:
        super().__init__(id)
        self._left, self._right = left, right

    def show(self, left: Line, right: Line = BLANK) -> None:
        self._left, self._right = left, right
        self.draw()

    @property
    def _split(self) -> int:
        return max(self.room.width - cell_len(self._right.text), 1)

    def left(self) -> Line:
        return self._left

    def painted(self) -> list[Cells]:
        left = paint(self.left(), self.inks, self._split)
        if self._split == self.room.width:
            return [left]
        return [side_by_side(left, paint(self._right, self.inks, self.room.width - self._split))]

    def on_click(self, event: events.Click) -> None:
        if at := event.get_content_offset(self):
            part, x = (
                (self.left(), at.x) if at.x < self._split else (self._right, at.x - self._split)
            )
            if link := link_at(part, x):
                self.post_message(Followed(link))


class KeyBar(Bar):
    """As many keys as fit, unless there is something to say."""

    def __init__(self, hints: Iterable[Hint], last: Sequence[Hint] = ()) -> None:
        super().__init__(
            "keys", right=line("  ", *(hint.spans() for hint in last)) if last else BLANK
        )
        self._right = self._right._replace(spans=self._right.spans[:-1])
        self._hints = list(hints)

    def offer(self, hints: Iterable[Hint]) -> None:
        self._hints = list(hints)
        self.draw()

    def say(self, message: Line) -> None:
        if message != self._left:
            self.show(message, self._right)

    def left(self) -> Line:
        if self._left.spans:
            return self._left
        spans: list[Span] = []
        room = self._split + 2
        for hint in self._hints:
            room -= len(hint.key) + len(hint.word) + 3
            spans += hint.spans() if room >= 0 else ()
        return Line(tuple(spans[:-1]))
