"""A display with no screen, so that a session's own actions can be asked what they would show."""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

from rewritedbg.session.display import Display
from rewritedbg.session.scanning import Scan, finished
from rewritedbg.session.session import Session
from rewritedbg.views.lines import BLANK, Line, Link


class Listener:
    """It has only the part of `Display` that stepping and reading call."""

    def __init__(self, session: Session) -> None:
        self.session, self.said = session, BLANK
        self._offered: tuple[str, Iterable[Line]] | None = None
        session.start(cast("Display", self))

    def reading(self, action: str) -> tuple[str, Iterable[Line]]:
        """The title and the lines that an action offers; failing that, what it says."""
        self._offered = None
        self.session.do(action)
        return self._offered or ("", [self.said])

    def say(self, message: Line) -> None:
        self.said = message

    def offer(self, title: str, lines: Iterable[Line], start: Link | None = None) -> None:
        self._offered = title, lines

    def in_turn(self, scan: Scan[None]) -> None:
        finished(scan)

    def show_step(self) -> None:
        pass

    show_marks = show_page = leave = show_step
