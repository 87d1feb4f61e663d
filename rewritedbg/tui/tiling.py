"""Shares out the screen among the panes, and moves the edges between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import add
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

    def _fewest_rows(self, tile: Tile) -> int:
        """A title for each pane, and one row more for each that is not empty."""
        if tile.parts:
            rows = list(map(self._fewest_rows, tile.parts))
            return max(rows) if tile.across else sum(rows)
        return (tile.name in self._shown) * (1 if tile.name in self._empty else 2)

    def _place(self, tile: Tile, region: Region) -> None:
        if not tile.parts:
            self.regions[tile.name] = region
            return
        full = [each for each in tile.parts if set(self._in(each)) - self._empty]
        titles = [name for each in tile.parts if each not in full for name in self._in(each)]
        rows = min(len(titles), 1 if tile.across else len(titles), region.height)
        region, foot = region.split_horizontal(region.height - rows)
        across, alike = tile.across, [1] * len(titles)
        shares = _sizes(foot.width if across else rows, alike, alike)
        self.regions.update(zip(titles, _cut(foot, shares, across), strict=True))
        least = [1 if across else self._fewest_rows(each) for each in full]
        length = region.width if across else region.height
        sizes = _sizes(length, [each.weight for each in full], least)
        cuts = list(_cut(region, sizes, across))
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


def _sizes(length: int, weights: Sequence[float], least: list[int]) -> list[int]:
    """In proportion, but those with most to spare give to any that have less than their `least`."""
    total = sum(weights)
    ends = [0, *(round(length * each / total) for each in accumulate(weights))]
    spare = [stop - start - need for (start, stop), need in zip(pairwise(ends), least, strict=True)]
    while spare and min(spare) < 0 < max(spare):
        spare[spare.index(max(spare))] -= 1
        spare[spare.index(min(spare))] += 1
    return list(map(add, spare, least))


def _cut(region: Region, sizes: list[int], across: bool) -> Iterator[Region]:
    x, y, width, height = region
    for at, size in zip(accumulate(sizes, initial=0), sizes, strict=False):
        yield Region(x + at, y, size, height) if across else Region(x, y + at, width, size)
