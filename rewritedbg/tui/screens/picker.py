"""Lets the user pick a sample, a lesson, or one case of a file."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.message import Message
from textual.screen import Screen

from rewritedbg.session.menu import Choice, Menu
from rewritedbg.tui.screens.dialogs import Choosing
from rewritedbg.tui.widgets.bars import Bar, Hint, KeyBar
from rewritedbg.tui.widgets.canvas import Followed
from rewritedbg.tui.widgets.pane import LinesPane
from rewritedbg.views.lines import BLANK, Line, Link, Span, heading, line, muted
from rewritedbg.views.rows import walk
from rewritedbg.views.syntax import mlir_spans

_WIDEST_NAME = 28
_GAP = 3
"""From a group's last choice to the next group's first."""


@dataclass
class Chosen(Message):
    choice: Choice


class _Choices(Choosing):
    """Its cursor passes over headings."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("home", "edge(-1)"), Binding("end", "edge(1)")]

    class Pointed(Message):
        pass

    def started(self) -> None:
        super().started()
        self.cursor_moved()

    def action_move(self, count: int) -> None:
        self._go(next(self._choices_within(_GAP * count), None))

    def action_page(self, direction: int) -> None:
        self._go_farthest(direction * max(self.room.height - 1, _GAP))

    def action_edge(self, direction: int) -> None:
        self._go_farthest(direction * sys.maxsize)

    def go_to(self, link: Link) -> None:
        if rows := self.rows:
            keys = walk(rows, rows.first(), sys.maxsize)
            self._go(next((key for key in keys if rows.line(key).link == link), None))

    def _choices_within(self, count: int) -> Iterator[int]:
        """Among so many rows after the cursor's, or for a negative count before it."""
        if rows := self.rows:
            yield from (key for key in walk(rows, self.cursor, count)[1:] if rows.line(key).link)

    def _go_farthest(self, count: int) -> None:
        self._go(next(reversed(list(self._choices_within(count))), None))

    def _go(self, key: int | None) -> None:
        self.point(self.cursor if key is None else key)
        self.reveal(self.cursor, margin=2)
        self.draw()
        self.cursor_moved()

    def cursor_moved(self) -> None:
        self._start = self.pointed() or self._start
        self.post_message(self.Pointed())


class Picker(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,escape,ctrl+c", "app.quit")]

    def __init__(self, menu: Menu) -> None:
        super().__init__()
        self._menu, self._typed = menu, ""
        labels = (str(each.number or each.name) for each in menu.choices)  # A case's is its name.
        self._numbered = {label: at for at, label in enumerate(labels) if label.isdecimal()}
        self.choices, self.preview = _Choices(self._lines, id="choices"), LinesPane(id="preview")
        self.choices.title, self.preview.title = "OPEN", "PREVIEW"

    def compose(self) -> ComposeResult:
        yield Bar("title", line(Span("rewritedbg", "key"), muted(f"  {self._menu.title}")))
        yield Container(self.choices, self.preview, id="menu")
        numbers = [Hint(f"1-{len(self._numbered)}", "go to")] * bool(self._numbered)
        opening = [Hint("enter", "open"), Hint("q", "quit", "quit")]
        yield KeyBar([Hint("↑↓", "move"), *numbers, *opening])

    def _lines(self) -> Iterator[Line]:
        choices = self._menu.choices
        digits = len(str(max((each.number for each in choices), default=0)))
        names = [f"{e.number:>{digits}}  {e.name}" if e.number else e.name for e in choices]
        width = min(max(map(len, names), default=0), _WIDEST_NAME)
        for group, members in groupby(enumerate(choices), lambda each: each[1].group):
            yield from [BLANK] * (group != choices[0].group)
            yield heading(group)
            for at, each in members:
                name, progress = Span(names[at].ljust(width), "strong"), each.progress()
                about = muted(each.description), Span(f"  {progress}" if progress else "", "good")
                yield line("  ", name, "  ", about, link=_opening(at))

    def on_screen_resume(self) -> None:
        self._typed = ""
        self.choices.show(self._lines)

    def on_key(self, event: events.Key) -> None:
        """Digits in a row are one number, for as long as a choice has it."""
        typed, self._typed = self._typed, ""
        if number := next((n for n in (typed + event.key, event.key) if n in self._numbered), ""):
            self._typed = number
            self.choices.go_to(_opening(self._numbered[number]))

    def on__choices_pointed(self) -> None:
        if link := self.choices.pointed():
            choice = self._menu.choices[link.number]
            self.preview.detail = choice.name
            texts = choice.preview.expandtabs(4).strip("\n").split("\n")
            self.preview.show(lambda: choice.about or (line(mlir_spans(t), hang=6) for t in texts))

    def on_followed(self, message: Followed) -> None:
        if message.link.name == "open":
            self.post_message(Chosen(self._menu.choices[message.link.number]))
        else:
            self.app.exit()


def _opening(choice: int) -> Link:
    return Link("action", choice, "open")
