"""The whole run across the screen: live casts, then the steps with their troubles, then passes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import groupby

from textual import events

from rewritedbg.session.timeline import Column
from rewritedbg.text import counted
from rewritedbg.trace import Step
from rewritedbg.tui.painting import Cells, paint
from rewritedbg.tui.runs import Opened
from rewritedbg.tui.widgets.canvas import Canvas, Followed
from rewritedbg.views.lines import BLANK, Line, Link, Role, Span, line, muted
from rewritedbg.views.outline import Sort

_BARS = " ▁▂▃▄▅▆▇█"
_TROUBLES: dict[Sort | None, tuple[str, Role]] = {
    Sort.FAILURE: ("✗", "bad"),
    Sort.ROLLBACK: ("↶", "warning"),
    Sort.DECLINE: ("×", "warning"),
}


class TimelineView(Canvas):
    def __init__(self) -> None:
        super().__init__("timeline")
        self._opened: Opened | None = None
        self._step = self._gutter = 0
        self._columns: list[Column] = []
        self._laid_out = 0
        """The width that the columns were made for."""

    def show(self, opened: Opened, step: int) -> None:
        if opened is not self._opened:
            self._opened, self._laid_out = opened, 0
        self._step = step
        self.draw()

    def _lay_out(self, opened: Opened) -> None:
        self._laid_out = self.room.width
        self._gutter = len(f"{max(opened.timeline.live_casts)} casts ")
        self._columns = columns = opened.timeline.columns(max(self.room.width - self._gutter, 0))
        most = max((each.casts for each in columns), default=0) or 1
        self._sparks = "".join(_BARS[-(-each.casts * 8 // most)] for each in columns)
        self._marks: list[tuple[str, Role] | None] = []
        for x, each in enumerate(columns):
            is_new = not x or each.steps != columns[x - 1].steps
            begins = x and each.pass_number != columns[x - 1].pass_number
            mark = _TROUBLES.get(each.trouble) if is_new else None
            self._marks.append(mark or (("┬", "muted") if begins else None))
        self._names = [
            (number, len(list(run))) for number, run in groupby(c.pass_number for c in columns)
        ]

    def painted(self) -> list[Cells]:
        if (opened := self._opened) is None:
            return []
        if self._laid_out != self.room.width:
            self._lay_out(opened)
        count = counted(opened.timeline.live_casts[self._step], "cast") + " "
        casts = line(muted(count.rjust(self._gutter)), Span(self._sparks, "chart"))
        rows = [
            BLANK if "casts" in opened.index.trace.header.missing else casts,
            self._track(),
            self._passes(opened),
        ]
        return [paint(row, self.inks, self.room.width) for row in rows[: self.room.height]]

    def _track(self) -> Line:
        columns, step = self._columns, self._step
        first = bisect_right(columns, step, key=lambda each: each.steps.stop)
        last = bisect_left(columns, step + 1, key=lambda each: each.steps.start) - 1
        here = (first + last + 1) // 2
        cells = [
            ("●", "strong") if x == here else mark or (("━", "op") if x < here else ("─", "faint"))
            for x, mark in enumerate(self._marks)
        ]
        runs = (Span(sign * len(list(run)), role) for (sign, role), run in groupby(cells))  # type: ignore[arg-type]
        return line(muted("steps ".rjust(self._gutter)), runs)

    def _passes(self, opened: Opened) -> Line:
        outline, spans = opened.index.outline, []
        for number, width in self._names:
            name = Step(outline.trace, outline.passes[number - 1]).detail if number else ""
            name = name.partition("{")[0]
            shown = name if len(name) < width else name[: width - 2] + "…" if width > 4 else ""
            role: Role = "op" if number == outline.pass_number(self._step) else "muted"
            spans.append(Span(shown.ljust(width), role))
        return line(muted("pass ".rjust(self._gutter)), spans)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pick(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._pick(event)

    def _pick(self, event: events.MouseEvent) -> None:
        at = event.get_content_offset(self)
        if at is not None and self._opened and 0 <= at.x - self._gutter < len(self._columns):
            column, passes = self._columns[at.x - self._gutter], self._opened.index.outline.passes
            is_name = at.y == 2 and column.pass_number
            step = passes[column.pass_number - 1] if is_name else column.target
            self.post_message(Followed(Link("step", step)))
