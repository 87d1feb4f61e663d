"""A screen through which the one behind it shows, dimmed.

Textual tints each segment anew and lays the result out again, which is most of opening a dialog.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Self, TypeVar

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.geometry import Region
from textual.renderables.background_screen import BackgroundScreen
from textual.screen import ModalScreen
from textual.strip import Strip

T = TypeVar("T")


@lru_cache(maxsize=1 << 10)
def _tinted(style: Style | None, tint: Color) -> Style | None:
    [segment] = BackgroundScreen.process_segments([Segment("", style)], tint)
    return segment.style


class Dimming(ModalScreen[T]):
    _backdrop: tuple[Region, list[Strip]] | None = None
    """Kept, since each new layout asks for it."""

    def render_lines(self, crop: Region) -> list[Strip]:
        if not self._backdrop or self._backdrop[0] != crop:
            self._backdrop = crop, self._dimmed(crop)
        return self._backdrop[1]

    def _dimmed(self, crop: Region) -> list[Strip]:
        stack, tint = self.app.screen_stack, self.styles.background
        behind = stack[stack.index(self) - 1] if self in stack else None
        if behind is None or behind.size != self.size or self.app.current_theme.ansi:
            return super().render_lines(crop)
        strips = behind._compositor.render_strips()[crop.y : crop.bottom]
        return [
            Strip(
                [Segment(text, _tinted(style, tint)) for text, style, _ in strip], strip.cell_length
            ).crop(*crop.column_span)
            for strip in strips
        ]

    def refresh(self, *regions: Region, **how: bool) -> Self:
        if regions:  # The screen behind has changed.
            self._backdrop = None
        return super().refresh(*regions, **how)

    def notify_style_update(self) -> None:
        self._backdrop = None
        super().notify_style_update()
