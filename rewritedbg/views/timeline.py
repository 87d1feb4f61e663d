"""The whole run in a few columns: its passes, what went wrong, and how many casts were live."""

from __future__ import annotations

from array import array
from itertools import accumulate
from typing import NamedTuple

from rewritedbg.views.index import Index
from rewritedbg.views.outline import Sort


class Column(NamedTuple):
    steps: range
    casts: int
    """The most that were live at once."""
    pass_number: int
    trouble: Sort | None
    target: int
    """Where a click leads: to the trouble, if there is any."""


class Timeline:
    def __init__(self, index: Index) -> None:
        self.outline, self._count = index.outline, len(index.trace)
        changes = [0] * (self._count + 2)
        for born, died, _ in index.casts.lifetimes.lives:
            changes[born] += 1
            changes[min(died, self._count + 1)] -= 1
        self.live_casts = array("l", accumulate(changes))
        self.most_casts = max(self.live_casts)

    def columns(self, width: int) -> list[Column]:
        """With fewer steps than columns, a step takes several."""
        outline, count, columns = self.outline, self._count, []
        for x in range(width if count else 0):
            first = 1 + x * count // width
            stop = max(1 + (x + 1) * count // width, first + 1)
            found = ((sort, outline.sorts.find(sort, first, stop)) for sort in _TROUBLES)
            trouble, target = next((each for each in found if each[1] > 0), (None, first))
            casts, pass_number = max(self.live_casts[first:stop]), outline.pass_number(stop - 1)
            columns.append(Column(range(first, stop), casts, pass_number, trouble, target))
        return columns


_TROUBLES = (Sort.FAILURE, Sort.ROLLBACK, Sort.DECLINE)
