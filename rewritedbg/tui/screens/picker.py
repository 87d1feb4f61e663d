"""Lets the user pick a sample, a lesson, or one case of a file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar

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


@dataclass
class Chosen(Message):
    choice: Choice


class _Choices(Choosing):
    """Its cursor passes over headings."""

    class Pointed(Message):
        pass

    def started(self) -> None:
        super().started()
        self.cursor_moved()

    def action_move(self, count: int) -> None:
        if rows := self.rows:
            further = walk(rows, self.cursor, 3 * count)[1:]
            self.point(next((key for key in further if rows.line(key).link), self.cursor))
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
        self._menu = menu
        self.choices, self.preview = _Choices(self._lines, id="choices"), LinesPane(id="preview")
        self.choices.title, self.preview.title = "OPEN", "PREVIEW"

    def compose(self) -> ComposeResult:
        yield Bar("title", line(Span("rewritedbg", "key"), muted(f"  {self._menu.title}")))
        yield Container(self.choices, self.preview, id="menu")
        yield KeyBar([Hint("↑↓", "move"), Hint("enter", "open"), Hint("q", "quit", "quit")])

    def _lines(self) -> Iterator[Line]:
        choices = self._menu.choices
        width = min(max((len(each.name) for each in choices), default=0), _WIDEST_NAME)
        for group, members in groupby(enumerate(choices), lambda each: each[1].group):
            yield from [BLANK] * (group != choices[0].group)
            yield heading(group)
            for number, each in members:
                name, link = Span(each.name.ljust(width), "strong"), Link("action", number, "open")
                yield line("  ", name, "  ", muted(each.description), link=link)

    def on__choices_pointed(self) -> None:
        if link := self.choices.pointed():
            choice = self._menu.choices[link.number]
            self.preview.detail = choice.name
            texts = choice.preview.expandtabs(4).strip("\n").split("\n")
            self.preview.show(lambda: (line(mlir_spans(text), hang=6) for text in texts))

    def on_followed(self, message: Followed) -> None:
        if message.link.name == "open":
            self.post_message(Chosen(self._menu.choices[message.link.number]))
        else:
            self.app.exit()
