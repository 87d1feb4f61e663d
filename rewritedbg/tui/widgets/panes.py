"""Holds the debugger's panes. They are resized by key, or by dragging the edge between two."""

from __future__ import annotations

from typing import Any

from textual import events
from textual.geometry import NULL_OFFSET, NULL_SPACING, Offset, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.widget import Widget

from rewritedbg.tui.tiling import Edge, Tiling, stack, two_columns
from rewritedbg.tui.widgets.pane import Pane

WIDE = 110
"""With fewer columns the panes are stacked."""


class _Tiled(Layout):
    name = "tiled"

    def __init__(self) -> None:
        self.reset()
        self.stacks = False
        """Whether the IR needs the whole width, however wide that is."""
        self.tiling = Tiling(self._stack, Region(), set(), set())

    def reset(self) -> None:
        self._stack, self._columns = stack(), two_columns()

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        root = self._stack if self.stacks or size.width < WIDE else self._columns
        panes = {each.id or "": each for each in children}
        empty = {name for name, pane in panes.items() if pane.has_class("-empty")}
        self.tiling = Tiling(root, size.region, panes.keys(), empty)
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, panes[name])
            for name, region in self.tiling.regions.items()
        ]


class Panes(Widget):
    def __init__(self, *panes: Pane[Any]) -> None:
        super().__init__(*panes, id="panes")
        self._tiled, self._first = _Tiled(), panes[0]
        self._dragged: tuple[Edge, Offset] | None = None
        """With the pointer's place at which the edge would stay."""

    @property
    def layout(self) -> Layout:
        return self._tiled

    def _rearrange(self) -> None:
        """Textual forgets an arrangement only when one of the arranged asks."""
        self._first.refresh(repaint=False, layout=True)

    def stack(self, always: bool) -> None:
        if always != self._tiled.stacks:
            self._tiled.stacks = always
            self._rearrange()

    def grow(self, pane: Widget, across: bool, cells: int) -> bool:
        if has_grown := self._tiled.tiling.grow(pane.id or "", across, cells):
            self._rearrange()
        return has_grown

    def reset(self) -> None:
        self._tiled.reset()
        self._rearrange()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        edge = self._tiled.tiling.edge_at(event.screen_offset - self.region.offset)
        self._dragged = (edge, event.screen_offset) if edge else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._dragged and event.button:
            edge, at = self._dragged
            way, before = event.screen_offset - at, edge.sizes[edge.place]
            if edge.move(way.x if edge.across else way.y):
                moved = edge.sizes[edge.place] - before
                self._dragged = edge, at + Offset(moved, moved)
                self._rearrange()

    def on_mouse_up(self) -> None:
        self._dragged = None
