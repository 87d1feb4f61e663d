"""The nested list of steps. Moving in it moves the debugger."""

from __future__ import annotations

from dataclasses import dataclass

from textual.message import Message

from rewritedbg.tui.cursor import Cursor, among, following, preceding
from rewritedbg.tui.rows import walk
from rewritedbg.tui.widgets.pane import Pane
from rewritedbg.views.lines import Line, Link, Span, line
from rewritedbg.views.outline import Sort, label

_DEEPEST_INDENT = 8
HIDEABLE = {
    Sort.LEGAL: "legal verdicts",
    Sort.IDLE_FOLD: "failed folds",
    Sort.IDLE_PASS: "idle passes",
}


@dataclass
class Stepped(Message):
    step: int


class _StepRows:
    """The current step is listed even if a filter hides its sort."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor, self._width = cursor, len(str(cursor.last))

    def first(self) -> int | None:
        return self.after(0)

    def after(self, step: int) -> int | None:
        current, shown = self._cursor.step, following(self._cursor.shown, step)
        return min(current, shown or current) if step < current else shown

    def before(self, step: int) -> int | None:
        current, shown = self._cursor.step, preceding(self._cursor.shown, step)
        return max(current, shown or current) if step > current else shown

    def line(self, step: int) -> Line:
        cursor, outline = self._cursor, self._cursor.index.outline
        event, is_current = outline.events[step], step == cursor.step
        is_match = among(cursor.matches.steps, step)
        depth = f"{event.depth}⋯ " if event.depth > _DEEPEST_INDENT else ""
        return line(
            Span("▶" if is_current else " ", "key"),
            Span("●", "bad")
            if cursor.breakpoints_at(step)
            else Span("»" if is_match else " ", "key"),
            Span(f" {step:>{self._width}} ", "strong" if is_current else "muted"),
            Span("│ " * min(event.depth, _DEEPEST_INDENT) + depth, "faint"),
            label(outline.summary(step)),
            link=Link("node", event.op) if event.op else None,
            tone="current" if is_current else "",
        )


class StepList(Pane[int]):
    def __init__(self) -> None:
        super().__init__("STEPS", "steps")

    def show(self, cursor: Cursor) -> None:
        hidden = ", ".join(name for sort, name in HIDEABLE.items() if sort in cursor.hidden)
        self.detail = f"without {hidden}" if hidden else ""
        self.rows = rows = _StepRows(cursor)
        self.top = rows.after(self.top - 1) if self.top else None
        self.point(cursor.step or None, shown=False)
        self.resized()

    def resized(self) -> None:
        self.reveal(self.cursor, margin=max(self.room.height // 4, 2))
        self.draw()

    def action_move(self, count: int) -> None:
        if self.rows and self.cursor:
            self.post_message(Stepped(walk(self.rows, self.cursor, count)[-1]))

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(self.room.height - 1, 1))

    def clicked(self, key: int, x: int, is_double: bool) -> None:
        if not is_double:
            self.post_message(Stepped(key))
