"""The whole run in a few columns: its passes, what went wrong, and how many casts were live."""

from __future__ import annotations

from typing import NamedTuple

from rewritedbg.trace import Sort
from rewritedbg.views.index import Index


class Column(NamedTuple):
    steps: range
    casts: int
    """The most that were live at once."""
    rewrites: int
    """Outside conversions."""
    pass_number: int
    trouble: Sort | None
    target: int
    """Where a click leads: to the trouble, if there is any."""


class Timeline:
    def __init__(self, index: Index) -> None:
        self.outline, self._count = index.outline, len(index.trace)
        self.most_casts = index.trace.casts.most(range(self._count + 1))

    def columns(self, width: int) -> list[Column]:
        """With fewer steps than columns, a step takes several."""
        outline, trace, count, columns = self.outline, self.outline.trace, self._count, []
        for x in range(width if count else 0):
            first = 1 + x * count // width
            stop = max(1 + (x + 1) * count // width, first + 1)
            steps, sorts = range(first, stop), bytes(trace.sorts[first:stop])
            found = ((sort, first + sorts.find(sort)) for sort in _TROUBLES if sort in sorts)
            trouble, target = next(found, (None, first))
            rewrites = sorts.count(Sort.REWRITE)
            casts, pass_number = trace.casts.most(steps), outline.pass_number(stop - 1)
            columns.append(Column(steps, casts, rewrites, pass_number, trouble, target))
        return columns


_TROUBLES = (Sort.FAILURE, Sort.GAVE_UP, Sort.ROLLBACK, Sort.DECLINE)
