"""A small editor, for a learner who has no `$EDITOR`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import TextArea

from rewritedbg.errors import UserError
from rewritedbg.lessons.workspace import Workspace
from rewritedbg.text import printable
from rewritedbg.tui.screens.dialogs import Dialog
from rewritedbg.tui.widgets.bars import Hint, KeyBar
from rewritedbg.views.lines import Span, line


class Editor(Dialog[bool]):
    """Every change is saved at once. Answers whether there was one, or a check was asked for."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "check", priority=True),
        Binding("escape", "close", priority=True),
        Binding("enter", "new_line", priority=True),
    ]

    def __init__(self, workspace: Workspace, at_line: int = 1) -> None:
        hints = [Hint("ctrl+s", "run and check", "check"), Hint("ctrl+z", "undo")]
        super().__init__(f"{workspace.path.name}, saved as you type", hints, "editor")
        self._workspace = workspace
        self._opened = self._saved = printable(workspace.read())
        self._area = TextArea.code_editor(self._saved, theme="css", soft_wrap=True, compact=True)
        self._at_line = at_line

    def contents(self) -> Iterable[Widget]:
        yield self._area

    def on_mount(self) -> None:
        self.call_after_refresh(self._area.move_cursor, (self._at_line - 1, 0), center=True)

    def on_text_area_changed(self) -> None:
        self._save()

    def _save(self) -> bool:
        try:
            if self._area.text != self._saved:
                self._workspace.write(self._area.text)
                self._saved = self._area.text
        except UserError as error:
            self.query_one(KeyBar).say(line(Span(f"Not saved: {error}", "bad")))
            return False
        return True

    def action_new_line(self) -> None:
        """Indented like the line before it, or more deeply after a colon."""
        area = self._area
        start, end = sorted(area.selection)
        before = area.document.get_line(start[0])[: start[1]]
        indent = len(before) - len(before.lstrip(" ")) + area.indent_width * before.endswith(":")
        area.replace("\n" + " " * indent, start, end, maintain_selection_offset=False)

    def action_check(self) -> None:
        if self._save():
            self.answer(True)

    def action_close(self) -> None:
        self.answer(self._save() and self._saved != self._opened)
