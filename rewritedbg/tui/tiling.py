"""Shares out the screen among the panes, and moves the edges between them."""

from __future__ import annotations

from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from textual.geometry import Offset, Region

_FEWEST_ROWS, _FEWEST_COLUMNS = 3, 16


@dataclass(eq=False)
class Tile:
    """A pane, or several tiles that lie one below the other, or with `across` side by side."""

    weight: float
    name: str = ""
    parts: tuple[Tile, ...] = ()
    across: bool = False

    def names(self) -> list[str]:
        return [name for each in self.parts for name in each.names()] or [self.name]


def _column(weight: float, **panes: float) -> Tile:
    return Tile(weight, parts=tuple(Tile(share, name) for name, share in panes.items()))


def two_columns() -> Tile:
    left = _column(55, tree=11, source=4, steps=6)
    return Tile(1, parts=(left, _column(45, pattern=11, mapping=4, casts=5)), across=True)


def stack() -> Tile:
    """The IR has the whole width."""
    foot = Tile(6, parts=(Tile(1, "steps"), _column(1, mapping=1, casts=1)), across=True)
    return Tile(1, parts=(Tile(10, "tree"), Tile(3.5, "source"), Tile(5.5, "pattern"), foot))


class Edge(NamedTuple):
    """Lies after the tile at `place` among `tiles`, which have these sizes."""

    tiles: list[Tile]
    sizes: list[int]
    place: int
    across: bool
    grip: Region
    """The cells on both sides of it."""

    def move(self, cells: int) -> bool:
        """As far as leaves both tiles some room. Returns whether it moved."""
        sizes, at = self.sizes, self.place
        least = _FEWEST_COLUMNS if self.across else _FEWEST_ROWS
        cells = max(min(cells, max(sizes[at + 1] - least, 0)), min(least - sizes[at], 0))
        if cells:
            sizes[at] += cells
            sizes[at + 1] -= cells
            per_cell = sum(each.weight for each in self.tiles) / sum(sizes)
            for tile, size in zip(self.tiles, sizes, strict=True):
                tile.weight = max(size, 1) * per_cell
        return bool(cells)


class Tiling:
    """Where the `shown` panes go. One that is `empty` has only its title, below the others."""

    def __init__(self, root: Tile, region: Region, shown: Set[str], empty: Set[str]) -> None:
        self._shown, self._empty = shown, empty
        self.regions: dict[str, Region] = {}
        self.edges: list[Edge] = []
        """The innermost come last."""
        self._place(root, region)

    def _in(self, tile: Tile) -> list[str]:
        return [name for name in tile.names() if name in self._shown]

    def _place(self, tile: Tile, region: Region) -> None:
        if not tile.parts:
            self.regions[tile.name] = region
            return
        full = [each for each in tile.parts if set(self._in(each)) - self._empty]
        titles = [name for each in tile.parts if each not in full for name in self._in(each)]
        rows = min(len(titles), 1 if tile.across else len(titles), region.height)
        region, foot = region.split_horizontal(region.height - rows)
        self.regions.update(zip(titles, _cut(foot, [1] * len(titles), tile.across), strict=True))
        cuts = list(_cut(region, [each.weight for each in full], tile.across))
        sizes = [each.width if tile.across else each.height for each in cuts]
        for place, (x, y, width, height) in enumerate(cuts[1:]):
            grip = Region(x - 1, y, 2, height) if tile.across else Region(x, y - 1, width, 2)
            self.edges.append(Edge(full, sizes, place, tile.across, grip))
        for part, cut in zip(full, cuts, strict=True):
            self._place(part, cut)

    def edge_at(self, point: Offset) -> Edge | None:
        return next((each for each in reversed(self.edges) if each.grip.contains(*point)), None)

    def grow(self, name: str, across: bool, cells: int) -> bool:
        """At the cost of its nearest neighbour that has room. Returns whether it did."""
        for edge in (each for each in reversed(self.edges) if each.across == across):
            before, after = edge.tiles[edge.place : edge.place + 2]
            side = (name in before.names()) - (name in after.names())
            if side and edge.move(side * cells):
                return True
        return False


def _cut(region: Region, weights: list[float], across: bool) -> Iterator[Region]:
    x, y, width, height = region
    total, length = sum(weights), width if across else height
    ends = [0, *(round(length * each / total) for each in accumulate(weights))]
    for start, stop in pairwise(ends):
        size = stop - start
        yield Region(x + start, y, size, height) if across else Region(x, y + start, width, size)
