"""The whole run in a few columns: its passes, what went wrong, and how many casts were live."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rewritedbg.trace import Sort, Step
from rewritedbg.views.failing import is_recovered
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Span

TROUBLES = {
    Sort.FAILURE: Span("✗", "bad"),
    Sort.GAVE_UP: Span("∞", "bad"),
    Sort.ROLLBACK: Span("↶", "warning"),
    Sort.DECLINE: Span("⊘", "warning"),
}
"""The sign of each, from the worst on."""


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
        count, columns = self._count, []
        for x in range(width if count else 0):
            first = 1 + x * count // width
            columns.append(self.column(range(first, max(1 + (x + 1) * count // width, first + 1))))
        return columns

    def column(self, steps: range) -> Column:
        trace = self.outline.trace
        sorts = bytes(trace.sorts[steps.start : steps.stop])
        found = ((sort, steps[at]) for sort in TROUBLES for at in _places(sorts, sort))
        real = (e for e in found if e[0] != Sort.FAILURE or not is_recovered(Step(trace, e[1])))
        trouble, target = next(real, (None, steps.start))
        casts, pass_number = trace.casts.most(steps), self.outline.pass_number(steps[-1])
        return Column(steps, casts, sorts.count(Sort.REWRITE), pass_number, trouble, target)


def _places(sorts: bytes, sort: Sort) -> Iterator[int]:
    return (each.start() for each in re.finditer(re.escape(bytes([sort])), sorts))
