"""The nested list of steps. Moving in it moves the debugger."""

from __future__ import annotations

from dataclasses import dataclass

from textual.message import Message

from rewritedbg.tui.widgets.pane import Pane
from rewritedbg.views.lines import Line
from rewritedbg.views.rows import walk
from rewritedbg.views.step_list import StepRows


@dataclass
class Stepped(Message):
    step: int


class StepList(Pane[int]):
    MARGIN_SPANS = 4

    def __init__(self) -> None:
        super().__init__("STEPS", "steps")

    def show(self, rows: StepRows) -> None:
        self.rows, self.detail = rows, rows.detail
        self.top = rows.after(self.top - 1) if self.top else rows.first()
        self.point(rows.current, shown=False)
        self.resized()

    def resized(self) -> None:
        self.reveal(self.cursor, margin=max(self.room.height // 4, 2))
        self.draw()

    def action_move(self, count: int) -> None:
        if self.rows:
            self.post_message(Stepped(walk(self.rows, self.cursor, count)[-1]))

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(len(self.window) - 1, 1))

    def clicked(self, key: int, line: Line, x: int, is_double: bool) -> None:
        if not is_double:
            self.post_message(Stepped(key))
