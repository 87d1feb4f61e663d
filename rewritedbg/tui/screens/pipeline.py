"""The dialog that shows the pipeline as a tree that folds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from rewritedbg.session.scanning import Scan
from rewritedbg.session.selecting import declines_in
from rewritedbg.tui.painting import Cells, is_on_fold_sign
from rewritedbg.tui.scanner import Scanner
from rewritedbg.tui.screens.dialogs import Dialog
from rewritedbg.tui.widgets.bars import Bar, Hint, KeyBar
from rewritedbg.tui.widgets.pane import LinesPane, Pane
from rewritedbg.views.lines import BLANK, Line, Link, line, muted
from rewritedbg.views.pipeline import Branch, Pipeline
from rewritedbg.views.pipeline_rows import PipelineRows, branch_lines


class _Branches(Pane[Branch]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "fold"),
        Binding("home", "end(False)"),
        Binding("end", "end(True)"),
    ]

    @dataclass
    class Pointed(Message):
        branch: Branch

    def __init__(self, rows: PipelineRows, heading: Bar) -> None:
        super().__init__(id="branches")
        self.rows = self._tree = rows
        self._heading = heading
        self.point(rows.current)

    def painted(self) -> list[Cells]:
        self._tree.width = self.room.width
        self._heading.show(self._tree.heading())
        return super().painted()

    def resized(self) -> None:
        self.reveal(self.cursor, margin=2)
        self.draw()

    def cursor_moved(self) -> None:
        if self.cursor:
            self.post_message(self.Pointed(self.cursor))

    def _go(self, branch: Branch | None) -> None:
        self.point(branch or self.cursor)
        self.resized()
        self.cursor_moved()

    def action_end(self, last: bool) -> None:
        self._go(self._tree.last() if last else self._tree.first())

    def action_fold(self) -> None:
        """The row at the cursor if it holds others; else the one around it."""
        if branch := self.cursor and (self.cursor if self.cursor.inner else self.cursor.parent):
            self._tree.toggle(branch)
            self.top = self._tree.visible(self.top or branch)
            self._go(branch)

    def action_along(self, direction: int) -> None:
        """Right unfolds and then goes in. Left folds and then goes out."""
        if branch := self.cursor:
            if (
                branch.parent
                and branch.inner
                and (direction > 0) != (branch in self._tree.unfolded)
            ):
                self.action_fold()
            else:
                self._go(branch.parent if direction < 0 else next(iter(branch.branches), None))

    def clicked(self, key: Branch, line: Line, x: int, is_double: bool) -> None:
        self.point(key)
        if is_on_fold_sign(line, x):
            self.action_fold()
        elif is_double:
            self.action_follow()
        else:
            self.draw()
            self.cursor_moved()


class PipelineTree(Dialog[Link]):
    """Answers with a step to go to, or with an op to follow."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,l", "close"), Binding("F", "follow_op")]

    def __init__(self, pipeline: Pipeline, step: int, followed: str = "") -> None:
        hints = [Hint("→←", "unfold, fold"), Hint("enter", "go there")]
        hints.append(Hint("F", "follow this function", "follow_op"))
        super().__init__(f"Passes on {followed}" if followed else "Pipeline", hints, "large")
        self._pipeline = pipeline
        self._heading = Bar("heading")
        self._branches = _Branches(PipelineRows(pipeline, step), self._heading)
        self._about = LinesPane(id="about")
        self._about.can_focus = False
        self._scanner = Scanner(self, lambda _: None)

    def contents(self) -> Iterable[Widget]:
        return self._heading, self._branches, self._about

    def on_mount(self) -> None:
        self.call_after_refresh(self._branches.cursor_moved)

    def on__branches_pointed(self, message: _Branches.Pointed) -> None:
        self.query_one(KeyBar).say(BLANK)
        self._scanner.clear()
        self._scanner.add(self._tell_of(message.branch))

    def _tell_of(self, branch: Branch) -> Scan[None]:
        def show(declined: Counter[str] | None) -> None:
            self._about.show(lambda: branch_lines(branch, declined))

        show(None)
        show((yield from declines_in(self._pipeline.trace, branch.steps)))

    def follow(self, link: Link) -> None:
        self.answer(link)

    def action_follow_op(self) -> None:
        if op := self._branches.cursor and self._branches.cursor.named_op:
            self.answer(Link("node", op))
        else:
            self.query_one(KeyBar).say(line(muted("This row is not about one function.")))
