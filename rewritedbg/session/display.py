"""What a session asks of the front end that shows it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar

from rewritedbg.errors import UserError
from rewritedbg.session.runs import Progress
from rewritedbg.session.scanning import Scan
from rewritedbg.views.lines import Line, Link

T = TypeVar("T")


class Display(Protocol):
    @property
    def pointed_node(self) -> int:
        """The op or block that the op tree's own cursor is on, or 0."""

    def show_step(self) -> None:
        """The cursor has moved, or what is shown at it has changed."""

    def show_marks(self) -> None:
        """The breakpoints or the filters have changed."""

    def show_selection(self) -> None: ...

    def show_node(self, node: int, focus: bool = False) -> None:
        """Bring an op or a block into view."""

    def say(self, message: Line) -> None:
        """Until the next action."""

    def offer(self, title: str, lines: Iterable[Line], start: Link | None = None) -> None:
        """Lines to read. A link that is followed goes to `Session.go`."""

    def ask(
        self,
        title: str,
        hint: Line,
        accept: Callable[[str], T],
        done: Callable[[T], object],
        text: str = "",
    ) -> None:
        """`accept` makes the answer from the text, or raises `UserError` to say what is wrong."""

    def wait(
        self,
        title: str,
        job: Callable[[Progress], T],
        done: Callable[[T | UserError | None], object],
    ) -> None:
        """Run a long job aside. `done` gets its result, its error, or `None` if it was given up."""

    def in_turn(self, scan: Scan[None]) -> None:
        """Run a scan between keys, once those before it are done."""

    def copy(self, text: str) -> None: ...

    def suspended(self) -> AbstractContextManager[None]:
        """Hands the terminal to another program. Raises `UserError` if it cannot."""

    def leave(self) -> None:
        """Go back to where the user came from, if there is such a place."""

    def perform(self, name: str) -> None:
        """One of the actions that are left to the display."""
