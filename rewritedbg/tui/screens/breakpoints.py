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
from rewritedbg.session.scanning import Scan
from rewritedbg.text import counted
from rewritedbg.tui.scanner import Scanner
from rewritedbg.tui.screens.dialogs import Choosing, Dialog
from rewritedbg.tui.widgets.bars import Hint
from rewritedbg.views.errors import error_lines
from rewritedbg.views.index import Index
from rewritedbg.views.lines import BLANK, Line, Link, Span, line, muted, remark


class Breakpoints(Dialog[list[Breakpoint]]):
    """Answers with the new list, once one is added or removed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "app.focus_next")]

    def __init__(self, index: Index, breakpoints: list[Breakpoint]) -> None:
        hints = [Hint("enter", "add"), Hint("→", "complete")]
        super().__init__("Breakpoints", hints + [Hint("tab enter", "remove")] * bool(breakpoints))
        self._index, self._breakpoints = index, breakpoints
        self._above: list[Line] = []
        self._scanner = Scanner(self, lambda progress: self._show_above([remark(f"{progress}…")]))
        self._pane = Choosing(self._lines)
        self._pane.can_focus = bool(breakpoints)

    def contents(self) -> Iterable[Widget]:
        trace = self._index.trace
        names = {
            "pattern": {each.name for each in trace.patterns[1:]},
            "op": set(trace.op_names),
        }
        specs = [each for each in FORMS if ":" not in each] + sorted(
            f"{prefix}{name}"
            for kind, entries in names.items()
            for name in filter(str.isprintable, entries)
            for prefix in ("", f"{kind}:")
        )
        yield Input(placeholder="break on…", suggester=SuggestFromList(specs), compact=True)
        yield self._pane

    def _lines(self) -> Iterator[Line]:
        yield from self._above
        for number, (spec, steps) in enumerate(self._breakpoints):
            stops = muted(f"  {counted(len(steps), 'stop')}")
            yield line(Span("● ", "bad"), spec, stops, link=Link("action", number, "remove"))
        yield from [BLANK] * bool(self._above or self._breakpoints)
        for form, meaning in FORMS.items():
            yield line(Span(form.ljust(14), "op"), muted(meaning), hang=14)

    def on_input_submitted(self, message: Input.Submitted) -> None:
        self._scanner.clear()
        if message.value.strip():
            self._scanner.add(self._add(message.value))
        else:
            self.action_close()

    def _add(self, spec: str) -> Scan[None]:
        try:
            added = yield from breakpoint_at(self._index, spec)
        except UserError as error:
            self._show_above(error_lines(error))
        else:
            self.answer([*(each for each in self._breakpoints if each.spec != added.spec), added])

    def _show_above(self, lines: list[Line]) -> None:
        self._above = lines
        self._pane.show(self._lines)

    def follow(self, link: Link) -> None:
        self.answer([each for at, each in enumerate(self._breakpoints) if at != link.number])
