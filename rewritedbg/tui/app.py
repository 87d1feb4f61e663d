"""The application: it opens a run, straight away or from a picker."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen

from rewritedbg.errors import UserError
from rewritedbg.lessons.session import LessonSession
from rewritedbg.session.breakpoints import breakpoint_at
from rewritedbg.session.menu import Choice, Menu
from rewritedbg.session.runs import Opened, Run
from rewritedbg.session.scanning import finished
from rewritedbg.session.session import Session
from rewritedbg.tui.palette import Palette
from rewritedbg.tui.screens.debugger import DebuggerScreen
from rewritedbg.tui.screens.dialogs import Listing
from rewritedbg.tui.screens.picker import Chosen, Picker
from rewritedbg.tui.screens.waiting import Waiting
from rewritedbg.tui.theme import COLOURLESS, DARK, LIGHT
from rewritedbg.tui.typeahead import Typeahead
from rewritedbg.views.errors import error_lines


class DebuggerApp(App[UserError]):
    """Its result is the error that kept it from starting, if there was one."""

    TITLE = "rewritedbg"
    CSS_PATH = "rewritedbg.tcss"

    def __init__(
        self, start: Run | Choice | Menu, breaks: Sequence[str] = (), theme: str | None = None
    ) -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self._start = Choice("", "", "", start) if isinstance(start, Run) else start
        self._breaks, self._typeahead = breaks, Typeahead(self)
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = COLOURLESS if self.no_color else (LIGHT if theme == "light" else DARK).name

    async def on_event(self, event: events.Event) -> None:
        if (
            isinstance(event, events.Key)
            and not event.is_forwarded
            and self._typeahead.holds(event)
        ):
            return
        await super().on_event(event)

    def on_mount(self) -> None:
        if isinstance(self._start, Menu):
            self.push_screen(Picker(self._start))
        else:
            self.open(self._start)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield SystemCommand("Choose a theme", "", self.action_change_theme)

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, Palette):
            self.push_screen(Palette(id="--command-palette"))

    def on_chosen(self, message: Chosen) -> None:
        if isinstance(self.screen, Picker):
            self.open(message.choice)

    def on_debugger_screen_left(self) -> None:
        if isinstance(self._start, Menu) and isinstance(self.screen, DebuggerScreen):
            self.pop_screen()

    def open(self, choice: Choice) -> None:
        waiting = Waiting(choice.run.title, partial(Opened.of, choice.run))
        self.push_screen(waiting, partial(self._opened, choice))

    def _opened(self, choice: Choice, result: Opened | UserError | None) -> None:
        if isinstance(result, Opened):
            try:
                breakpoints = [finished(breakpoint_at(result.index, spec)) for spec in self._breaks]
            except UserError as error:
                return self._opened(choice, error)
            session = choice.session(result)
            session.cursor.breakpoints += breakpoints
            self.push_screen(_screen_of(session))
            self.call_after_refresh(_collect_rarely)
        elif not isinstance(self._start, Menu):
            self.exit(result)
        elif result:
            self.push_screen(Listing(f"Cannot open {choice.name}", error_lines(result)))
        return None


def _screen_of(session: Session) -> DebuggerScreen:
    if isinstance(session, LessonSession):
        from rewritedbg.tui.screens.lesson import LessonScreen  # Its editor is slow to import.

        return LessonScreen(session)
    return DebuggerScreen(session)


def _collect_rarely() -> None:
    """The command line paused the collector. A full collection is as slow as several keys."""
    gc.freeze()
    gc.set_threshold(10_000, 1, 400)  # The young are swept often, so that no sweep is long.
    gc.enable()
