"""Reaching outside the debugger: the editor and the clipboard."""

from __future__ import annotations

from collections.abc import Callable

from rewritedbg.report.ir_text import module_text
from rewritedbg.session.runs import Progress
from rewritedbg.session.session import Session
from rewritedbg.text import counted
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev
from rewritedbg.views.attempt import nearest_attempt
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Span, muted
from rewritedbg.views.sites import Frame, frame_at, frame_of


def edit_source(session: Session) -> None:
    at = session.location_of(session.cursor.subject)
    file = at.file if at else next(iter(session.trace.header.sources), "")
    session.edit(file, at.line if at else 1)


def edit_pattern(session: Session) -> None:
    frame = session.cursor.current and _frame_to_edit(session.index, session.cursor.current)
    if frame and frame.file:
        session.edit(frame.file, frame.line)
    elif frame:
        session.say(muted(f"{frame.function} has no debug information; build it with -g."))
    elif nearest_attempt(session.cursor.current):
        session.say(muted("The trace does not say where this pattern is."))
    else:
        session.say(muted("No pattern is at this step."))


def _frame_to_edit(index: Index, step: Step) -> Frame | None:
    """Where it crashed, returned or declined; else where its pattern, callback or pass begins."""
    crashes = step.events(ev.Crash) if step.number == len(index.trace) else ()
    attempt = nearest_attempt(step) or step
    if attempt.number < step.number and frame_of(step):  # Its own code ran inside another's.
        attempt = step
    taken = index.returns.get(attempt.number)
    crashed = next((frame_at(index.trace, each.site) for each in crashes), None)
    return crashed or (taken.site if taken else frame_of(attempt))


def copy_module(session: Session) -> None:
    snapshot = session.snapshot
    copy(session, lambda: module_text(snapshot) if snapshot.root else "")


def copy(session: Session, make_text: Callable[[], str]) -> None:
    def job(progress: Progress) -> str:
        progress("writing the text")
        return make_text()

    def done(text: str) -> None:
        if text:
            session.display.copy(text)
        lines = counted(len(text.splitlines()), "line")
        session.say(Span(f"Copied {lines}.", "good" if text else "muted"))

    session.wait("Copying", job, done)
