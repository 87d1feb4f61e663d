"""Runs to choose from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rewritedbg.session.actions import ACTIONS
from rewritedbg.session.runs import Opened, Run
from rewritedbg.session.session import Session
from rewritedbg.views.lines import Line


def debugging(opened: Opened) -> Session:
    return Session(opened, ACTIONS)


@dataclass(frozen=True)
class Choice:
    """An entry of a picker."""

    group: str
    name: str
    description: str
    run: Run
    session: Callable[[Opened], Session] = debugging
    preview: str = ""
    """IR to show of it."""
    about: Sequence[Line] = ()
    """What is shown in place of IR."""
    number: int = 0
    """What may be typed to point at it."""
    progress: Callable[[], str] = str
    """Asked anew each time that the picker is shown."""


@dataclass(frozen=True)
class Menu:
    title: str
    choices: Sequence[Choice]
