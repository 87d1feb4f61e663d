"""A titled window on rows, with a cursor. Its cost follows its height, and not the rows' number."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from rewritedbg.text import one_line
from rewritedbg.tui.painting import Cells, abbreviated, link_at, links_in, paint, wrapped
from rewritedbg.tui.widgets.canvas import Canvas, Followed
from rewritedbg.views.lines import Line, Link, plain
from rewritedbg.views.rows import Lazy, Rows, walk

K = TypeVar("K")
_WHEEL_ROWS, _SIDEWAYS, _NARROW = 3, 16, 52
COPIED_LINES = 20_000


@dataclass
class Selected(Message):
    """The user has pointed at an op, a block or a value."""

    link: Link


class Pane(Canvas, Generic[K], can_focus=True):
    ALLOW_MAXIMIZE = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)"),
        Binding("up,k", "move(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("pageup", "page(-1)"),
        Binding("right", "along(1)"),
        Binding("left", "along(-1)"),
        Binding("shift+right", "sideways(1)"),
        Binding("shift+left", "sideways(-1)"),
        Binding("enter", "follow"),
    ]

    def __init__(self, title: str = "", id: str | None = None) -> None:
        super().__init__(id)
        self.title = title
        self.rows: Rows[K] | None = None
        self.top: K | None = None
        self.cursor: K | None = None
        self.selection: Link | None = None
        self.window: list[K] = []
        self._link: int | None = None
        """Which of the cursor row's links is pointed at."""
        self._is_cursor_shown = False
        self._x = 0
        self._captions: tuple[object, ...] = ()
        self.detail = ""
        """Follows the title."""

    # Drawing

    def painted(self) -> list[Cells]:
        rows, (width, height), inks = self.rows, self.room, self.inks
        if rows is None:
            return []
        keys = walk(rows, rows.first() if self.top is None else self.top, height)
        if 0 < len(keys) < height:
            keys = walk(rows, keys[0], len(keys) - height)[:0:-1] + keys
        self.window, self.top = keys[:height], keys[0] if keys else None
        above = bool(keys) and rows.before(keys[0]) is not None
        self._caption("↑" * above + "↓" * (len(keys) > height))
        painted = []
        for key in self.window:
            line = rows.line(key)
            is_cursor = key == self.cursor and self.has_focus and self._is_cursor_shown
            lit = (
                self.pointed() if key == self.cursor and self._link is not None else self.selection
            )
            if lit and lit != line.link and all(span.link != lit for span in line.spans):
                lit = None  # So that the row is found among those painted before.
            painted.append(paint(line, inks, width, self._x, is_cursor, lit))
        return painted

    def _caption(self, arrows: str) -> None:
        """Setting a title repaints the whole pane, so that is done only when it changes."""
        gutter = self.gutter
        if self._captions != (self.detail, arrows, gutter):
            self._captions = (self.detail, arrows, gutter)
            aside = one_line(f"{self.detail} {'' if gutter.bottom else arrows}".strip())
            margin = "" if gutter.left else " "
            detail = (f"  {aside}" if aside else "", "not bold")
            self.border_title = Content.assemble(margin, self.title, detail, margin)
            self.border_subtitle = Content(arrows)

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.draw()

    def reveal(self, key: K | None, margin: int = 1) -> None:
        """Scroll as little as leaves `margin` rows around a key; from afar, centre it."""
        rows, height = self.rows, self.room.height
        if rows is None or key is None or not height:
            return
        margin, near = min(margin, (height - 1) // 2), height // 3 + 1
        below = walk(rows, self.top, height + near)
        if key in below:
            place = min(max(below.index(key), margin), height - 1 - margin)
        else:
            place = margin if key in walk(rows, self.top, -near) else height // 2
        self.top = walk(rows, key, -place)[-1]

    def point(self, key: K | None, shown: bool = True) -> None:
        """A cursor that only follows the step is not shown until the user moves it."""
        self.cursor, self._link, self._is_cursor_shown = key, None, shown

    # Keys and the mouse

    def pointed(self) -> Link | None:
        if self.rows is None or self.cursor is None:
            return None
        line = self.rows.line(self.cursor)
        links = [link for _, link in links_in(line)]
        if self._link is not None and self._link < len(links):
            return links[self._link]
        return line.link or next(iter(links), None)

    def cursor_moved(self) -> None:
        if (link := self.pointed()) and link.kind in ("node", "value"):
            self.post_message(Selected(link))

    def action_move(self, count: int) -> None:
        if self.rows is not None and self.window:
            is_placed = self.cursor in self.window
            self.point(walk(self.rows, self.cursor, count)[-1] if is_placed else self.window[0])
            self.reveal(self.cursor)
            self.draw()
            self.cursor_moved()

    def action_page(self, direction: int) -> None:
        place = self.window.index(self.cursor) if self.cursor in self.window else 0
        top, count = self.top, direction * max(self.room.height - 1, 1)
        self.slide(count)
        if self.window:
            edge = self.window[-1 if direction > 0 else 0]
            self.point(edge if top == self.top else self.window[min(place, len(self.window) - 1)])
            self.draw()
            self.cursor_moved()

    def action_along(self, direction: int) -> None:
        """From link to link in the cursor's row."""
        if self.cursor not in self.window:
            self.action_move(1)
        if self.rows is None or self.cursor is None:
            return
        links = links_in(self.rows.line(self.cursor))
        at = min((-1 if self._link is None else self._link) + direction, len(links) - 1)
        self._link = at if at >= 0 else None
        self._x = max(links[at][0].stop + 2 - self.room.width, 0) if at >= 0 else 0
        self.draw()
        self.cursor_moved()

    def action_sideways(self, direction: int) -> None:
        rows = self.rows
        longest = max((len(rows.line(key).text) for key in self.window), default=0) if rows else 0
        self._x = max(min(self._x + direction * _SIDEWAYS, longest - self.room.width), 0)
        self.draw()

    def action_follow(self) -> None:
        if link := self.pointed():
            self.post_message(Followed(link))

    def slide(self, count: int) -> None:
        if self.rows is not None and self.top is not None:
            self.top = walk(self.rows, self.top, count)[-1]
            self.draw()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_sideways(1) if event.shift else self.slide(_WHEEL_ROWS)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_sideways(-1) if event.shift else self.slide(-_WHEEL_ROWS)

    def on_mouse_scroll_right(self) -> None:
        self.action_sideways(1)

    def on_mouse_scroll_left(self) -> None:
        self.action_sideways(-1)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and at.y < len(self.window):
            self.clicked(self.window[at.y], at.x + self._x, is_double=event.chain > 1)

    def clicked(self, key: K, x: int, is_double: bool) -> None:
        """One click selects an op or a value, and follows any other link."""
        assert self.rows is not None
        self.point(key)
        self.draw()
        if link := link_at(self.rows.line(key), x):
            is_selecting = link.kind in ("node", "value") and not is_double
            if link.kind != "place" or is_double:
                self.post_message(Selected(link) if is_selecting else Followed(link))

    def copied(self) -> str:
        rows = self.rows
        return plain(map(rows.line, self.window)) if rows else ""


class LinesPane(Pane[int]):
    """Shows lines from their first on, wrapped to its width."""

    def __init__(
        self, title: str = "", id: str | None = None, lines: Callable[[], Iterable[Line]] = tuple
    ) -> None:
        super().__init__(title, id)
        self._lines, self._width = lines, 0

    def show(self, lines: Callable[[], Iterable[Line]]) -> None:
        self._lines, self._width = lines, 0
        self.draw()

    def painted(self) -> list[Cells]:
        if self._width != self.room.width:
            self._width, self._x = self.room.width, 0
            lines = map(abbreviated, self._lines()) if self._width < _NARROW else self._lines()
            self.rows, self.top = Lazy(wrapped(lines, self._width)), None
            self.point(None)
            self.started()
        return super().painted()

    def started(self) -> None:
        """New lines are about to be drawn."""

    def copied(self) -> str:
        return plain(islice(self._lines(), COPIED_LINES))
