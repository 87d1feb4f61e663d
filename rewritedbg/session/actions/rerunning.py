"""Running again. Only the user's own SOURCE is run, never a command that a trace names."""

from __future__ import annotations

import gc
import shlex
from collections.abc import Callable
from contextlib import suppress

from rewritedbg.errors import UserError
from rewritedbg.session.breakpoints import Breakpoint, breakpoint_at
from rewritedbg.session.cursor import Cursor
from rewritedbg.session.following import function_named
from rewritedbg.session.place import same_step
from rewritedbg.session.runs import Advice, Opened, Progress, Run
from rewritedbg.session.scanning import finished
from rewritedbg.session.search import search
from rewritedbg.session.session import Session
from rewritedbg.text import counted
from rewritedbg.views.attempt import nearest_attempt
from rewritedbg.views.index import Index
from rewritedbg.views.lines import BLANK, Line, Link, Span, line, muted, remark


def rerun(session: Session) -> None:
    _run_without(session, session.opened.run.disabled)


def enable_all(session: Session) -> None:
    typed = session.opened.run.typed or session.opened.run
    _run_without(session, (), typed)


def disable(session: Session) -> None:
    if step := nearest_attempt(session.cursor.current):
        _run_without(session, tuple(dict.fromkeys([*session.opened.run.disabled, step.detail])))
    else:
        session.say(muted("No pattern is at this step."))


def _refuse(session: Session) -> None:
    command = shlex.join(["rewritedbg", *session.trace.header.command])
    lines = [remark("A saved trace or log is never run again. It says that it came from:"), BLANK]
    session.display.offer("Nothing to rerun", [*lines, line(command, hang=2)])


def _run_without(session: Session, disabled: tuple[str, ...], run: Run | None = None) -> None:
    if without := (run or session.opened.run).without:
        _run(session, lambda: without(disabled))
    else:
        _refuse(session)


def _run(session: Session, run: Callable[[], Run]) -> None:
    """Another run takes this one's place, at the same op."""
    old = session.cursor

    def job(progress: Progress) -> tuple[Opened, Cursor]:
        gc.unfreeze()  # Traces of earlier runs can go now.
        gc.collect()
        opened = Opened.of(run(), progress)
        index = opened.index
        cursor = session.cursor_in(opened, same_step(old.index, old.step, index))
        cursor.hide(old.hidden)
        if old.trail and old.trail.is_function:
            with suppress(UserError):  # It may be gone.
                cursor.follow(finished(function_named(index, old.trail.name)))
        cursor.breakpoints = [_again(index, each.spec) for each in old.breakpoints]
        cursor.matches = finished(search(index, old.matches.query))
        return opened, cursor

    title, failed = (
        f"Running {session.opened.run.title} again",
        "It did not run; the last run is kept",
    )
    session.wait(title, job, lambda result: _adopt(session, *result), failed)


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

    def job(progress: Progress) -> tuple[Advice | None]:
        progress("trying other pipelines")
        return (session.advice or advise(opened.index.trace, opened.findings),)

    def done(result: tuple[Advice | None]) -> None:
        [session.advice] = result
        session.display.offer("Advice", _advice_lines(session.advice))

    session.wait("Advice", job, done)
    return None


def _advice_lines(advice: Advice | None) -> list[Line]:
    if advice is None:
        return [remark("No change of pipeline that was tried mends this.")]
    if advice.run is None:
        return [
            line(advice.changes, hang=0),
            BLANK,
            remark(f"This is untried, since {advice.detail}."),
        ]
    apply = Link("action", name="apply_advice")
    return [
        line(Span("✓ ", "good"), Span(advice.changes, "link"), link=apply, hang=2),
        BLANK,
        remark("Run like this, it has no findings. Enter opens that run, and changes no file."),
        line("  ", advice.detail, hang=4),
    ]


def apply_advice(session: Session) -> None:
    if not (session.advice and (run := session.advice.run)):
        return advise(session)
    return _run(session, lambda: run)
