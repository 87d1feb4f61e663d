"""A widget's border and padding, drawn by Textual once and then put around any row.

Textual works them out from the styles for each row that it repaints, which is most of a repaint.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from rewritedbg.tui.painting import Cells


class _Sides(NamedTuple):
    left: tuple[Segment, ...]
    right: tuple[Segment, ...]
    width: int
    filters: tuple[LineFilter, ...]
    ground: Color


@lru_cache(maxsize=32)
def _framing(sides: _Sides) -> Callable[[Cells], Strip]:
    """A row that comes back is the same strip, which remembers how it was cut and written."""

    @lru_cache(maxsize=256)
    def framed(cells: Cells) -> Strip:
        segments = cells.segments
        for each in sides.filters:
            segments = each.apply(segments, sides.ground)
        return Strip([*sides.left, *segments, *sides.right], sides.width)

    return framed


class Frame:
    def __init__(self, widget: Widget, size: Size) -> None:
        self.size = width, height = size
        top, right, bottom, left = widget.gutter
        *self._above, row = Widget.render_lines(widget, Region(0, 0, width, top + 1))
        self._below = Widget.render_lines(widget, Region(0, height - bottom, width, bottom))
        edges = tuple(row.crop(0, left)), tuple(row.crop(width - right, width))
        filters = tuple(widget.get_line_filters())
        self._framed = _framing(_Sides(*edges, width, filters, widget.background_colors[1]))

    def around(self, rows: Iterable[Cells]) -> list[Strip]:
        return [*self._above, *map(self._framed, rows), *self._below]
