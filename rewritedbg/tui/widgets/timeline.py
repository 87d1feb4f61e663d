"""The whole run across the screen. A click or a drag goes to a step."""

from __future__ import annotations

from textual import events

from rewritedbg.tui.painting import Cells, paint
from rewritedbg.tui.widgets.canvas import Canvas, Followed
from rewritedbg.views.chart import Chart
from rewritedbg.views.lines import Link
from rewritedbg.views.timeline import Timeline


class TimelineView(Canvas):
    def __init__(self) -> None:
        super().__init__("timeline")
        self._timeline: Timeline | None = None
        self._chart: Chart | None = None
        self._step = 0

    def show(self, timeline: Timeline, step: int) -> None:
        if timeline is not self._timeline:
            self._timeline, self._chart = timeline, None
        self._step = step
        self.draw()

    def painted(self) -> list[Cells]:
        if self._timeline is None:
            return []
        width, height = self.room
        if self._chart is None or self._chart.width != width:
            self._chart = Chart(self._timeline, width)
        lines = self._chart.lines(self._step)
        return [paint(row, self.inks, width) for row in lines[self._first_row :][:height]]

    @property
    def _first_row(self) -> int:
        """With room for one row, that is the track of the steps."""
        return int(self.room.height == 1)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pick(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._pick(event)

    def _pick(self, event: events.MouseEvent) -> None:
        at = event.get_content_offset(self)
        if (
            at is not None
            and self._chart
            and (step := self._chart.step_at(at.x, at.y + self._first_row))
        ):
            self.post_message(Followed(Link("step", step)))
