"""The search dialog: matching steps and ops are listed as the user types."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Input

from rewritedbg.session.search import Matches, search
from rewritedbg.trace import Snapshot
from rewritedbg.tui.screens.dialogs import Choosing, Dialog
from rewritedbg.tui.widgets.bars import Hint
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, Link, line, remark

_TYPING_PAUSE = 0.15


class Found(NamedTuple):
    matches: Matches
    link: Link


class Search(Dialog[Found]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "app.focus_next")]

    def __init__(self, index: Index, step: int, query: str) -> None:
        hints = [Hint("enter", "go there"), Hint("tab", "steps, IR")]
        super().__init__("Find", hints, "large")
        self._index, self._snapshot = index, Snapshot(index.trace, step)
        self._matches = Matches("", [], [])
        self._timer: Timer | None = None
        words = "op, pattern, reason, outcome, type, attribute, %value or @symbol"
        self._input = Input(query, placeholder=words, compact=True)
        self._steps, self._ops = Choosing(id="found-steps"), Choosing(id="found-ops")
        self._steps.title, self._ops.title = "STEPS", f"IR AT STEP {step}"

    def contents(self) -> Iterable[Widget]:
        return self._input, self._steps, self._ops

    def on_input_changed(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(_TYPING_PAUSE, self._search)

    def _search(self) -> None:
        if self._matches.query != self._input.value:
            self._matches = search(self._index, self._input.value)
            self._steps.detail = f"{len(self._matches.steps):,}, from here on"
            self._steps.show(lambda: self._or_nothing(self._step_lines()))
            self._ops.show(lambda: self._or_nothing(self._op_lines()))

    def _or_nothing(self, lines: Iterator[Line]) -> Iterator[Line]:
        yield next(lines, remark("Nothing matches."))
        yield from lines

    def _step_lines(self) -> Iterator[Line]:
        steps = self._matches.steps
        here = bisect_right(steps, self._snapshot.step)
        return map(self._index.outline.line, steps[here:] + steps[:here])

    def _op_lines(self) -> Iterator[Line]:
        for op in self._matches.ops_at(self._snapshot):
            spans = [
                span._replace(link=None) for span in self._index.wording.line(self._snapshot, op)
            ]
            yield line(spans, link=Link("node", op))

    def on_input_submitted(self) -> None:
        self._search()
        first = next(self._step_lines(), None) or next(self._op_lines(), None)
        if first and first.link:
            self.follow(first.link)

    def follow(self, link: Link) -> None:
        self.answer(Found(self._matches, link))
