"""Reaching outside the debugger: the editor, the clipboard and files."""

from __future__ import annotations

import os
from collections.abc import Callable

from rewritedbg import trace as traces
from rewritedbg.errors import UserError
from rewritedbg.report.ir_text import module_text
from rewritedbg.session.runs import Progress
from rewritedbg.session.session import Session
from rewritedbg.text import counted
from rewritedbg.views.attempt import nearest_attempt
from rewritedbg.views.lines import Span, muted, remark


def edit_source(session: Session) -> None:
    at = session.location_of(session.cursor.subject)
    file = at.file if at else next(iter(session.trace.header.sources), "")
    session.edit(file, at.line if at else 1)


def edit_pattern(session: Session) -> None:
    step = nearest_attempt(session.cursor.current)
    if step and step.pattern and step.pattern.file:
        session.edit(step.pattern.file, step.line or step.pattern.line)
    else:
        session.say(
            muted(
                "The trace does not say where this pattern is."
                if step
                else "No pattern is at this step."
            )
        )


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


def save(session: Session) -> None:
    warned_of = set()

    def checked(name: str) -> str:
        path = os.path.expanduser(name)
        if not name or "\0" in name:
            raise UserError("give the name of a file")
        if os.path.lexists(path) and path not in warned_of:
            warned_of.add(path)
            raise UserError(f"{name} exists; enter again replaces it")
        return name

    def write(name: str) -> None:
        def job(progress: Progress) -> Span:
            progress(f"writing {name}")
            traces.save(session.trace, os.path.expanduser(name))
            return Span(f"Saved {name}.", "good")

        session.wait("Saving the trace", job, session.say)

    stem = "".join(filter(str.isprintable, session.opened.run.title)).partition(".")[0].strip("<>")
    hint = remark("A name that ends in .gz is compressed.")
    session.display.ask("Save the trace", hint, checked, write, f"{stem}.rwtrace")
