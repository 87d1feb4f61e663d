"""Dialogs: lines to read and follow, and a question to answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import Input

from rewritedbg.errors import UserError
from rewritedbg.text import one_line
from rewritedbg.tui.painting import wrapped
from rewritedbg.tui.screens.dimming import Dimming
from rewritedbg.tui.widgets.bars import Hint, KeyBar
from rewritedbg.tui.widgets.canvas import Followed
from rewritedbg.tui.widgets.pane import LinesPane, Selected
from rewritedbg.views.errors import error_lines
from rewritedbg.views.lines import Line, Link, Span, line
from rewritedbg.views.rows import walk

T = TypeVar("T")
CLOSE = Hint("esc", "close", "close")
_SEARCHED_ROWS, _MEASURED_ROWS = 5000, 1000
_PROSE = 104
"""Lines that can be wrapped make a dialog no wider than this."""


class Dialog(Dimming[T | None]):
    """A titled box. Escape, or a click outside it, closes it with no answer."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def __init__(self, title: str, hints: Iterable[Hint] = (), classes: str = "") -> None:
        super().__init__(classes=classes)
        self._title, self._hints = title, [*hints, CLOSE]

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = Content(one_line(self._title))
            yield from self.contents()
            yield KeyBar(self._hints)

    def contents(self) -> Iterable[Widget]:
        raise NotImplementedError

    def action_close(self) -> None:
        self.answer(None)

    def answer(self, result: T | None) -> None:
        if self.is_current and self.app.screen is self:  # A double click may answer twice.
            self.dismiss(result)

    def on_click(self, event: events.Click) -> None:
        if not self.query_one("#box").region.contains_point(event.screen_offset):
            self.action_close()

    async def on_followed(self, message: Followed) -> None:
        message.stop()
        if message.link.kind == "action" and hasattr(self, f"action_{message.link.name}"):
            await self.run_action(message.link.name)
        else:
            self.follow(message.link)

    def follow(self, link: Link) -> None:
        """A link in the contents was chosen."""


class Choosing(LinesPane):
    """Starts with its cursor on a link, and one click follows any link."""

    def __init__(
        self,
        lines: Callable[[], Iterable[Line]] = tuple,
        start: Link | None = None,
        id: str | None = None,
        title: str = "",
    ) -> None:
        super().__init__(title, id, lines)
        self._start = start

    def started(self) -> None:
        if rows := self.rows:
            keys = walk(rows, rows.first(), _SEARCHED_ROWS if self._start else self.room.height - 1)
            links = ((key, rows.line(key).link) for key in keys)
            self.point(next((k for k, link in links if link and self._start in (None, link)), None))
            self.reveal(self.cursor if self._start else None)

    def action_move(self, count: int) -> None:
        if self.cursor is None:
            self.slide(count)
        else:
            super().action_move(count)

    def cursor_moved(self) -> None:
        pass

    def clicked(self, key: int, line: Line, x: int, is_double: bool) -> None:
        super().clicked(key, line, x, is_double=True)
        self.cursor_moved()


class Listing(Dialog[Link]):
    """Answers with the link that the user follows."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,question_mark", "close"),
        Binding("y", "copy"),
    ]

    def __init__(self, title: str, lines: Iterable[Line], start: Link | None = None) -> None:
        self._lines = list(lines)
        first = next((each.link for each in self._lines if each.link), None)
        go = [Hint("enter", "do it" if first.kind == "action" else "go there")] if first else []
        super().__init__(title, [Hint("↑↓", "move"), *go, Hint("y", "copy", "copy")])
        self.pane = Choosing(lambda: self._lines, start)

    def contents(self) -> Iterable[Widget]:
        yield self.pane

    def on_mount(self) -> None:
        self._fit(self.app.size)  # Before the first frame, or that would be drawn twice.

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size)

    def _fit(self, screen: Size) -> None:
        """As large as its lines, within the screen."""
        lengths = (
            len(each.text) + len(each.note)
            if each.hang is None
            else min(len(each.text) + len(each.note), _PROSE)
            for each in self._lines[:_MEASURED_ROWS]
        )
        longest = max(lengths, default=0) + 3
        width = min(max(longest, 56), 124, screen.width - 6)
        height = sum(1 for _ in wrapped(self._lines[: screen.height], width))
        box = self.query_one("#box")
        box.styles.width, box.styles.height = width + 4, min(height + 4, screen.height - 1)

    def follow(self, link: Link) -> None:
        self.answer(link)

    def on_selected(self, message: Selected) -> None:
        message.stop()

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.pane.copied())
        self.query_one(KeyBar).say(line(Span("Copied.", "good")))


class Prompt(Dialog[T]):
    """`accept` makes the answer from the text, or raises `UserError` to say what is wrong."""

    def __init__(self, title: str, accept: Callable[[str], T], hint: Line, text: str = "") -> None:
        super().__init__(title, [Hint("enter", "accept")], "small")
        self._accept = accept
        self._input, self._remark = Input(text, compact=True), LinesPane(lines=lambda: [hint])
        self._remark.can_focus = False

    def contents(self) -> Iterable[Widget]:
        return self._input, self._remark

    def on_input_submitted(self, message: Input.Submitted) -> None:
        try:
            self.answer(self._accept(message.value.strip()))
        except UserError as error:
            lines = error_lines(error)
            self._remark.show(lambda: lines)
