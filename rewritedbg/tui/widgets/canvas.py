"""The base of every widget here: it holds a line for each row, and repaints those that change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.theme import Theme
from textual.widget import Widget

from rewritedbg.tui.painting import Cells, paint
from rewritedbg.tui.theme import Inks, inks_of
from rewritedbg.tui.widgets.frame import Frame
from rewritedbg.views.lines import BLANK, Link


@dataclass
class Followed(Message):
    """The user wants to go where a link leads."""

    link: Link


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.room = Size(0, 0)
        """The same as `size`, which is worked out anew each time it is asked for."""
        self._rows: list[Cells] = []
        self._frame: Frame | None = None

    @cached_property
    def inks(self) -> Inks:
        return inks_of(self.app.current_theme, self.background_colors[1])

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, self._restyle)

    def _restyle(self, _: Theme) -> None:
        def redraw() -> None:
            vars(self).pop("inks", None)
            self.draw()

        self.call_after_refresh(redraw)

    def on_resize(self) -> None:
        if self.room != self.size:
            self.room = self.size
            self._rows = self._filled([])
            self.resized()

    def on_show(self) -> None:
        self.resized()

    def refresh(self, *regions: Region, **how: bool) -> Self:
        if not regions and how.get("repaint", True):
            self._frame = None
        return super().refresh(*regions, **how)

    def render_lines(self, crop: Region) -> list[Strip]:
        size = self.region.size
        if self._frame is None or self._frame.size != size:
            self.on_resize()  # The event comes late, and not at all if only the frame changed.
            if not self.room:
                return super().render_lines(crop)
            self._frame = Frame(self, size)
        strips = self._frame.around(self._rows)[crop.y : crop.bottom]
        return strips if crop.width == size.width else [s.crop(*crop.column_span) for s in strips]

    def render_line(self, y: int) -> Strip:
        """Textual draws only the frame."""
        return Strip.blank(self.room.width)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Only an ANSI theme has colours that need turning into true ones, which is slow."""
        filters = super().get_line_filters()
        if self.inks.is_ansi:
            return filters
        return [each for each in filters if not isinstance(each, ANSIToTruecolor)]

    def resized(self) -> None:
        self.draw()

    def painted(self) -> list[Cells]:
        raise NotImplementedError

    def _filled(self, rows: list[Cells]) -> list[Cells]:
        return rows + [paint(BLANK, self.inks, self.room.width)] * (self.room.height - len(rows))

    def draw(self) -> None:
        if self.room and self.display:
            old, self._rows = self._rows, self._filled(self.painted())
            if changed := [y for y, row in enumerate(self._rows) if row is not old[y]]:
                # With its sides, a row is written as it is. Without, it has to be cut first.
                x, whole = -self.gutter.left, self.outer_size.width
                self.refresh(*(Region(x, y, whole, 1) for y in changed))
