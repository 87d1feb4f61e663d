"""The search dialog: matching steps and ops are listed as the user types."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Input

from rewritedbg.session.scanning import Scan
from rewritedbg.session.search import NO_MATCHES, Matches, search
from rewritedbg.trace import Snapshot
from rewritedbg.tui.scanner import Scanner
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
        self._matches = NO_MATCHES
        self._timer: Timer | None = None
        self._scanner = Scanner(self, self._report)
        words = "op, pattern, reason, outcome, type, attribute, %value or @symbol"
        self._input = Input(query, placeholder=words, compact=True)
        self._steps, self._ops = Choosing(id="found-steps"), Choosing(id="found-ops")
        self._steps.title, self._ops.title = "STEPS", f"IR AT STEP {step}"

    def contents(self) -> Iterable[Widget]:
        return self._input, self._steps, self._ops

    def on_input_changed(self) -> None:
        self._stop()
        self._timer = self.set_timer(_TYPING_PAUSE, lambda: self._scanner.add(self._search()))

    def on_input_submitted(self) -> None:
        self._stop()
        self._scanner.add(self._search(then_go=True))

    def _stop(self) -> None:
        self._scanner.clear()
        if self._timer:
            self._timer.stop()

    def _search(self, then_go: bool = False) -> Scan[None]:
        """The steps are shown as soon as they are known, and then the ops."""
        if self._matches.query != self._input.value:
            self._matches = yield from search(self._index, self._input.value)
        if then_go and (first := next(self._step_lines(), None)) and first.link:
            return self.follow(first.link)
        steps = self._matches.steps
        self._show(self._steps, self._step_lines, f"{len(steps):,}, from here on")
        self._ops.show(tuple)
        ops = yield from self._matches.ops_at(self._snapshot)
        self._show(self._ops, lambda: map(self._op_line, ops), "")
        return self.follow(Link("node", ops[0])) if then_go and ops else None

    def _report(self, progress: str) -> None:
        pane = self._ops if self._matches.query == self._input.value else self._steps
        pane.detail = f"searching, {progress}"
        pane.draw()

    def _show(self, pane: Choosing, lines: Callable[[], Iterator[Line]], detail: str) -> None:
        def or_nothing() -> Iterator[Line]:
            rest = lines()
            yield next(rest, remark("Nothing matches."))
            yield from rest

        is_asked = bool(self._matches.query)
        pane.detail = detail * is_asked
        pane.show(or_nothing if is_asked else tuple)

    def _step_lines(self) -> Iterator[Line]:
        steps = self._matches.steps
        here = bisect_right(steps, self._snapshot.step)
        places = chain(range(here, len(steps)), range(here))
        return (self._index.outline.line(steps[at]) for at in places)

    def _op_line(self, op: int) -> Line:
        spans = self._index.wording.line(self._snapshot, op)
        return line([span._replace(link=None) for span in spans], link=Link("node", op))

    def follow(self, link: Link) -> None:
        self.answer(Found(self._matches, link))
