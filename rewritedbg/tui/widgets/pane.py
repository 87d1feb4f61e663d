"""A titled window on rows, with a cursor. Its cost follows its height, and not the rows' number."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, islice, zip_longest
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from rewritedbg.text import one_line
from rewritedbg.tui.painting import (
    Cells,
    abbreviated,
    broken,
    link_at,
    links_in,
    paint,
    side_by_side,
    wrapped,
)
from rewritedbg.tui.widgets.canvas import Canvas, Followed
from rewritedbg.views.lines import BLANK, Line, Link, Span, plain
from rewritedbg.views.panes import is_empty
from rewritedbg.views.rows import Lazy, Rows, walk

K = TypeVar("K")
_WHEEL_ROWS, _SIDEWAYS, _NARROW = 3, 16, 52
COPIED_LINES = 20_000
_DIVIDER = Line((Span("│", "faint"),))


@dataclass
class Selected(Message):
    """The user has pointed at an op, a block or a value."""

    link: Link


class Pane(Canvas, Generic[K], can_focus=True):
    ALLOW_MAXIMIZE = True
    MARGIN_SPANS = 0
    """How many of a line's first spans are its margin, which wrapped text stays clear of."""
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
        self.wraps = False
        self.window: list[K] = []
        self._drawn: list[tuple[K, tuple[Line, ...]]] = []
        """For each row of the screen."""
        self._link: int | None = None
        """Which of the cursor row's links is pointed at."""
        self._is_cursor_shown = False
        self._x = 0
        self._captions: tuple[object, ...] = ()
        self.detail = ""
        """Follows the title."""

    # Drawing

    def painted(self) -> list[Cells]:
        rows, height = self.rows, self.room.height
        if rows is None:
            return []
        keys = walk(rows, rows.first() if self.top is None else self.top, height)
        if keys and (spare := height - sum(map(self._height, keys))) > 0:
            keys = self._back_from(keys[0], spare)[:0:-1] + keys
        drawn = [(key, row) for key in keys for row in self.cut(key)]
        self._drawn, self.top = drawn[:height], keys[0] if keys else None
        self.window = list(dict.fromkeys(key for key, _ in self._drawn))
        above = bool(keys) and rows.before(keys[0]) is not None
        self.caption("↑" * above + "↓" * (len(drawn) > height))
        return [self._painted(key, row) for key, row in self._drawn]

    def columns(self, key: K) -> tuple[Line, ...]:
        """What a key shows: one line, or two side by side."""
        assert self.rows is not None
        return (self.rows.line(key),)

    def cut(self, key: K) -> list[tuple[Line, ...]]:
        """Its rows on the screen."""
        columns = self.columns(key)
        if not self.wraps:
            return [columns]
        width = self._column_width(len(columns))
        parts = (broken(each, width, self.MARGIN_SPANS) for each in columns)
        return list(zip_longest(*parts, fillvalue=BLANK))

    def _column_width(self, columns: int) -> int:
        return (self.room.width + 1) // columns - 1

    def _height(self, key: K) -> int:
        return len(self.cut(key)) if self.wraps else 1

    def _back_from(self, key: K, room: int) -> list[K]:
        """A key, and those before it that fit in so many rows."""
        assert self.rows is not None
        keys = walk(self.rows, key, -room)
        return keys[: 1 + sum(each <= room for each in accumulate(map(self._height, keys[1:])))]

    def _painted(self, key: K, row: tuple[Line, ...]) -> Cells:
        is_cursor = key == self.cursor and self.has_focus and self._is_cursor_shown
        lit = self.pointed() if key == self.cursor and self._link is not None else self.selection

        def cells(line: Line, width: int) -> Cells:
            # What a line does not hold is left out, so that it is found among those painted before.
            holds = lit and (lit == line.link or any(span.link == lit for span in line.spans))
            x = 0 if self.wraps else self._x
            return paint(line, self.inks, width, x, is_cursor, lit if holds else None)

        if len(row) == 1:
            return cells(row[0], self.room.width)
        half = self._column_width(2)
        left = side_by_side(cells(row[0], half), paint(_DIVIDER, self.inks, 1))
        return side_by_side(left, cells(row[1], self.room.width - half - 1))

    def caption(self, arrows: str = "") -> None:
        """Setting a title repaints the whole pane, so that is done only when it changes."""
        gutter = self.gutter
        if self._captions != (self.title, self.detail, arrows, gutter):
            self._captions = (self.title, self.detail, arrows, gutter)
            aside = one_line(f"{self.detail} {'' if gutter.bottom else arrows}".strip())
            margin = "" if gutter.bottom else " "
            detail = (f"  {aside}" if aside else "", "not bold")
            self.border_title = Content.assemble(margin, self.title, detail, margin)
            self.border_subtitle = Content(arrows)

    def on_mount(self) -> None:
        self.caption()  # It may never have room to be painted.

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
            place = max(sum(map(self._height, below[: below.index(key)])), margin)
        else:
            place = margin if key in walk(rows, self.top, -near) else height // 2
        lowest = max(height - self._height(key) - margin, 0)
        self.top = self._back_from(key, min(place, lowest))[-1]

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
        top, count = self.top, direction * max(len(self.window) - 1, 1)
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
        cut_off = (
            len(each.text) - self._column_width(len(row)) for _, row in self._drawn for each in row
        )
        self._x = max(min(self._x + direction * _SIDEWAYS, max(cut_off, default=0)), 0)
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
        if at is not None and at.y < len(self._drawn):
            key, row = self._drawn[at.y]
            column, x = divmod(at.x, self._column_width(len(row)) + 1)
            x += 0 if self.wraps else self._x
            self.clicked(key, row[min(column, len(row) - 1)], x, is_double=event.chain > 1)

    def clicked(self, key: K, line: Line, x: int, is_double: bool) -> None:
        """One click selects an op or a value, and follows any other link."""
        self.point(key)
        self.draw()
        if link := link_at(line, x):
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

    def show_or_shrink(self, lines: Iterable[Line]) -> None:
        """With nothing to show, it is only its title."""
        kept = Lazy(lines)
        if (shrinks := is_empty(kept)) != self.has_class("-empty"):
            self.set_class(shrinks, "-empty")
            self.detail, self.can_focus = "empty" * shrinks, not shrinks
            self.caption()
            self.refresh(layout=True)
        self.show(kept.__iter__)

    def started(self) -> None:
        """New lines are about to be drawn."""

    def copied(self) -> str:
        return plain(islice(self._lines(), COPIED_LINES))
