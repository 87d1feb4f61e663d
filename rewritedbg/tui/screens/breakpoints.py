"""The dialog in which breakpoints are added and removed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Input

from rewritedbg.errors import UserError
from rewritedbg.session.breakpoints import FORMS, Breakpoint, breakpoint_at
from rewritedbg.text import counted
from rewritedbg.tui.screens.dialogs import Choosing, Dialog
from rewritedbg.tui.widgets.bars import Hint
from rewritedbg.views.errors import error_lines
from rewritedbg.views.index import Index
from rewritedbg.views.lines import BLANK, Line, Link, Span, line, muted


class Breakpoints(Dialog[list[Breakpoint]]):
    """Answers with the new list, once one is added or removed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "app.focus_next")]

    def __init__(self, index: Index, breakpoints: list[Breakpoint]) -> None:
        hints = [Hint("enter", "add"), Hint("→", "complete")]
        super().__init__("Breakpoints", hints + [Hint("tab enter", "remove")] * bool(breakpoints))
        self._index, self._breakpoints = index, breakpoints
        self._problem: list[Line] = []
        self._pane = Choosing(self._lines)
        self._pane.can_focus = bool(breakpoints)

    def contents(self) -> Iterable[Widget]:
        trace = self._index.trace
        names = {"pattern": trace.patterns[1:], "op": trace.shapes[1:]}
        specs = [each for each in FORMS if ":" not in each] + sorted(
            {
                f"{prefix}{each.name}"
                for kind, entries in names.items()
                for each in entries  # type: ignore[attr-defined]
                for prefix in ("", f"{kind}:")
                if each.name.isprintable()
            }
        )
        yield Input(placeholder="break on…", suggester=SuggestFromList(specs), compact=True)
        yield self._pane

    def _lines(self) -> Iterator[Line]:
        yield from self._problem
        for number, (spec, steps) in enumerate(self._breakpoints):
            stops = muted(f"  {counted(len(steps), 'stop')}")
            yield line(Span("● ", "bad"), spec, stops, link=Link("action", number, "remove"))
        yield from [BLANK] * bool(self._problem or self._breakpoints)
        for form, meaning in FORMS.items():
            yield line(Span(form.ljust(14), "op"), muted(meaning), hang=14)

    def on_input_submitted(self, message: Input.Submitted) -> None:
        if not message.value.strip():
            return self.action_close()
        try:
            added = breakpoint_at(self._index, message.value)
        except UserError as error:
            self._problem = error_lines(error)
            return self._pane.show(self._lines)
        return self.answer(
            [*(each for each in self._breakpoints if each.spec != added.spec), added]
        )

    def follow(self, link: Link) -> None:
        self.answer([each for at, each in enumerate(self._breakpoints) if at != link.number])
