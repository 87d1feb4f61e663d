"""Running again. Only the user's own SOURCE is run, never a command that a trace names."""

from __future__ import annotations

import gc
import shlex
from collections.abc import Sequence

from rewritedbg.errors import UserError
from rewritedbg.session.breakpoints import Breakpoint, breakpoint_at
from rewritedbg.session.cursor import Cursor
from rewritedbg.session.place import same_step
from rewritedbg.session.runs import Opened, Progress
from rewritedbg.session.scanning import finished
from rewritedbg.session.search import search
from rewritedbg.session.session import Session
from rewritedbg.text import counted
from rewritedbg.views.attempt import nearest_attempt
from rewritedbg.views.index import Index
from rewritedbg.views.lines import BLANK, Span, line, muted, remark


def rerun(session: Session) -> None:
    _run_without(session, session.opened.run.disabled)


def enable_all(session: Session) -> None:
    _run_without(session, ())


def disable(session: Session) -> None:
    if step := nearest_attempt(session.cursor.current):
        _run_without(session, tuple(dict.fromkeys([*session.opened.run.disabled, step.detail])))
    else:
        session.say(muted("No pattern is at this step."))


def _refuse(session: Session) -> None:
    command = shlex.join(["rewritedbg", *session.trace.header.command])
    lines = [remark("A saved trace or log is never run again. It says that it came from:"), BLANK]
    session.display.offer("Nothing to rerun", [*lines, line(command, hang=2)])


def _run_without(session: Session, disabled: tuple[str, ...]) -> None:
    without, old = session.opened.run.without, session.cursor
    if without is None:
        return _refuse(session)

    def job(progress: Progress) -> tuple[Opened, Cursor]:
        gc.unfreeze()  # Traces of earlier runs can go now.
        gc.collect()
        opened = Opened.of(without(disabled), progress)
        index = opened.index
        cursor = session.cursor_in(opened, same_step(old.index, old.step, index))
        cursor.hide(old.hidden)
        cursor.breakpoints = [_again(index, each.spec) for each in old.breakpoints]
        cursor.matches = finished(search(index, old.matches.query))
        return opened, cursor

    title, failed = (
        f"Running {session.opened.run.title} again",
        "It did not run; the last run is kept",
    )
    session.wait(title, job, lambda result: _adopt(session, *result), failed)
    return None


def _adopt(session: Session, opened: Opened, cursor: Cursor) -> None:
    old = session.cursor
    before, now = len(session.opened.findings), len(opened.findings)
    session.adopt(opened, cursor)
    findings = Span(counted(now, "finding"), "bad" if now else "good")
    session.say(
        muted("Ran again: "),
        findings,
        muted(f", {before} before; {counted(cursor.last, 'step')}, {old.last} before."),
    )


def _again(index: Index, spec: str) -> Breakpoint:
    """One that now names nothing is kept for the next run."""
    try:
        return finished(breakpoint_at(index, spec))
    except UserError:
        return Breakpoint(spec, [])


def advise(session: Session) -> None:
    opened, advise = session.opened, session.opened.run.advise
    if not opened.findings:
        return session.say(muted("There is no finding to mend."))
    if advise is None:
        return _refuse(session)

    def job(progress: Progress) -> Sequence[str]:
        progress("trying other pipelines")
        return advise(opened.index.trace, opened.findings)

    def done(result: Sequence[str]) -> None:
        said = result or ["No change of pipeline that was tried mends this."]
        session.display.offer("Advice", [line(each, hang=2) for each in said])

    session.wait("Advice", job, done)
    return None
