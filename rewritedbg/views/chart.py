"""The timeline as three lines: live casts or rewrites, the steps' troubles, and the passes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import groupby

from rewritedbg.text import counted
from rewritedbg.trace import Sort, Step
from rewritedbg.views.lines import BLANK, Line, Role, Span, line, muted
from rewritedbg.views.panes import converts_at
from rewritedbg.views.timeline import TROUBLES, Timeline

_BARS = " ▁▂▃▄▅▆▇█"
_NEW_PASS, _HERE = muted("┬"), Span("●", "strong")
_BEHIND, _AHEAD = Span("━", "op"), Span("─", "faint")
_ROW_OF_PASSES = 2
_NARROWEST_PASS = 3
"""The start of a pass with fewer columns is not marked, or the marks would be all there is."""
_OUTSIDE = (Sort.REWRITE, Sort.VISIT)
_REWRITES = "rewrites "


def _sparks(counts: list[int]) -> str:
    most = max(counts, default=0) or 1
    return "".join(_BARS[-(-count * 8 // most)] for count in counts)


class Chart:
    """Laid out once for a width."""

    def __init__(self, timeline: Timeline, width: int) -> None:
        self._timeline, self._outline, self.width = timeline, timeline.outline, width
        self._has_rewrites = any(map(bytes(self._outline.trace.sorts).__contains__, _OUTSIDE))
        self._gutter = max(
            len(f"{timeline.most_casts} casts "), len(_REWRITES) * self._has_rewrites
        )
        self._columns = columns = timeline.columns(max(width - self._gutter, 0))
        self._sparks = _sparks([each.casts for each in columns])
        self._rewrites = _sparks([each.rewrites for each in columns])
        self._marks: list[Span | None] = []
        for x, each in enumerate(columns):
            is_new = not x or each.steps != columns[x - 1].steps
            ahead = {column.pass_number for column in columns[x : x + _NARROWEST_PASS]}
            begins = x and len(ahead) == 1 and each.pass_number != columns[x - 1].pass_number
            mark = TROUBLES[each.trouble] if is_new and each.trouble else None
            self._marks.append(mark or (_NEW_PASS if begins else None))
        self._names = [
            (number, len(list(run))) for number, run in groupby(c.pass_number for c in columns)
        ]

    def lines(self, step: int) -> list[Line]:
        return [self._casts(step), self._track(step), self._passes(step)]

    def step_at(self, x: int, row: int) -> int | None:
        """Where a cell leads. A pass's name leads to its start."""
        if not 0 <= x - self._gutter < len(self._columns):
            return None
        column = self._columns[x - self._gutter]
        if row == _ROW_OF_PASSES and column.pass_number:
            return self._outline.passes[column.pass_number - 1]
        return column.target

    def _casts(self, step: int) -> Line:
        if self._has_rewrites and not converts_at(self._outline.trace, step):
            return line(muted(_REWRITES.rjust(self._gutter)), Span(self._rewrites, "keyword"))
        if "casts" in self._outline.trace.header.missing:
            return BLANK
        count = counted(self._outline.trace.casts.count(step), "cast") + " "
        return line(muted(count.rjust(self._gutter)), Span(self._sparks, "chart"))

    def _track(self, step: int) -> Line:
        first = bisect_right(self._columns, step, key=lambda each: each.steps.stop)
        last = bisect_left(self._columns, step + 1, key=lambda each: each.steps.start) - 1
        here = max((first + last + 1) // 2, 0)
        cells = [
            _HERE if x == here else mark or (_BEHIND if x < here else _AHEAD)
            for x, mark in enumerate(self._marks)
        ]
        runs = (Span(cell.text * len(list(run)), cell.role) for cell, run in groupby(cells))
        return line(muted("steps ".rjust(self._gutter)), runs)

    def _passes(self, step: int) -> Line:
        outline, current, spans = self._outline, self._outline.pass_number(step), []
        for number, width in self._names:
            name = Step(outline.trace, outline.passes[number - 1]).detail if number else ""
            name = name.partition("{")[0]
            shown = name if len(name) < width else name[: width - 2] + "…" if width > 4 else ""
            role: Role = "op" if number == current else "muted"
            spans.append(Span(shown.ljust(width), role))
        return line(muted("pass ".rjust(self._gutter)), spans)
