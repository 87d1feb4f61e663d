"""The debugger with a guide above it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import ClassVar, get_args

from textual import events
from textual.binding import BindingType
from textual.widget import Widget

from rewritedbg.lessons.actions import ANSWERS, OWN_ACTIONS
from rewritedbg.lessons.format import Look
from rewritedbg.lessons.session import LessonSession
from rewritedbg.lessons.workspace import Workspace
from rewritedbg.session.actions import FOOTER
from rewritedbg.tui.painting import wrapped
from rewritedbg.tui.screens.debugger import DebuggerScreen, bindings_of
from rewritedbg.tui.screens.editor import Editor
from rewritedbg.tui.widgets.bars import Hint
from rewritedbg.tui.widgets.pane import LinesPane
from rewritedbg.views.panes import PATTERN

_WIDEST_PROSE, _FEWEST_ROWS = 110, 5
_DEBUGGING = ("into", "back", "guide", "explain", "quit")


class LessonScreen(DebuggerScreen):
    session: LessonSession
    footer: ClassVar[Mapping[str, str]] = {}
    # With priority, since the op tree has a use of its own for the space bar.
    BINDINGS: ClassVar[list[BindingType]] = bindings_of([*OWN_ACTIONS, *ANSWERS], priority=True)
    CSS_PATH = "lesson.tcss"
    SCOPED_CSS = False
    AUTO_FOCUS = "#guide"

    def __init__(self, session: LessonSession) -> None:
        super().__init__(session)
        self.guide = LinesPane("GUIDE", "guide")

    def compose_guide(self) -> Iterable[Widget]:
        yield self.guide

    def show_page(self) -> None:
        for each in get_args(Look):
            self.set_class(each == self.session.look, f"-look-{each}")
        self.add_class("-guided")
        self._show_guide()
        self.guide.focus()

    def show_step(self) -> None:
        self.set_class(is_veiled := self.session.is_veiled, "-veiled")
        pane = self.lists[PATTERN]
        pane.title, pane.detail = ("LOWERING", " ") if is_veiled else (PATTERN.title, "")
        super().show_step()

    def edit_here(self, workspace: Workspace, at_line: int, changed: Callable[[], object]) -> None:
        self.open(Editor(workspace, at_line), lambda is_changed: is_changed and changed())

    def _show_guide(self) -> None:
        """It grows with its text, to a little over half of the screen."""
        width, height = self.app.size
        frame = self.guide.gutter
        lines = list(wrapped(self.session.guide_lines(), min(width - frame.width, _WIDEST_PROSE)))
        self.guide.styles.height = min(max(len(lines), _FEWEST_ROWS), height // 2) + frame.height
        self.guide.detail = self.session.page_name
        self.guide.show(lambda: lines)
        self.key_bar.offer(self._hints())

    def _hints(self) -> Iterator[Hint]:
        session, words = self.session, {"next_page": "next page"}
        if question := session.open_question:
            yield Hint(f"1-{len(question.options)}", "answer")
            words = {"next_page": "show me"}
        elif session.exercise and session.is_mended:
            words = {"next_page": "finish", "edit_here": "edit"}
        elif session.exercise:
            words = {"edit_here": "edit", "edit_outside": "$EDITOR", "check": "check"}
            words |= {"hint": "hint", "why": "why"}
        words |= {"previous_page": "previous"} if session.page and not session.exercise else {}
        words |= {"lowering": "code"} | ({"twin": "C++"} if session.has_twin else {})
        words |= {name: FOOTER.get(name, "all panes") for name in _DEBUGGING}
        if question:
            del words["explain"]
        keys = {each.name: each.key.replace("backspace", "⌫") for each in session.actions}
        yield from (Hint(keys[name], word, name) for name, word in words.items())

    def on_resize(self, event: events.Resize) -> None:
        self.call_after_refresh(self._show_guide)

    def perform_guide(self) -> None:
        self.toggle_class("-guided")
        (self.guide if self.has_class("-guided") else self.op_tree).focus()
