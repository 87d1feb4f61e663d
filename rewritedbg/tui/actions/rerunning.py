"""Running again. Only the user's own SOURCE is run, never a command that a trace names."""

from __future__ import annotations

import gc
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rewritedbg.errors import UserError
from rewritedbg.session.breakpoints import Breakpoint, breakpoint_at
from rewritedbg.session.place import same_step
from rewritedbg.session.search import search
from rewritedbg.text import counted
from rewritedbg.tui.cursor import Cursor
from rewritedbg.tui.runs import Opened, Progress
from rewritedbg.tui.screens.dialogs import Listing, error_lines
from rewritedbg.tui.screens.waiting import Waiting
from rewritedbg.views.attempt import nearest_attempt
from rewritedbg.views.index import Index
from rewritedbg.views.lines import BLANK, Span, line, muted, remark

if TYPE_CHECKING:
    from rewritedbg.tui.screens.debugger import DebuggerScreen


def rerun(screen: DebuggerScreen) -> None:
    _run_without(screen, screen.opened.run.disabled)


def enable_all(screen: DebuggerScreen) -> None:
    _run_without(screen, ())


def disable(screen: DebuggerScreen) -> None:
    if step := nearest_attempt(screen.cursor.current):
        _run_without(screen, tuple(dict.fromkeys([*screen.opened.run.disabled, step.detail])))
    else:
        screen.say(muted("No pattern is at this step."))


def _refuse(screen: DebuggerScreen) -> None:
    command = shlex.join(["rewritedbg", *screen.index.trace.header.command])
    lines = [remark("A saved trace or log is never run again. It says that it came from:"), BLANK]
    screen.app.push_screen(Listing("Nothing to rerun", [*lines, line(command, hang=2)]))


def _run_without(screen: DebuggerScreen, disabled: tuple[str, ...]) -> None:
    without, old = screen.opened.run.without, screen.cursor
    if without is None:
        return _refuse(screen)

    def job(progress: Progress) -> tuple[Opened, int | None]:
        gc.unfreeze()  # Traces of earlier runs can go now.
        gc.collect()
        opened = Opened.of(without(disabled), progress)
        return opened, same_step(old.index, old.step, opened.index)

    def done(result: tuple[Opened, int | None] | UserError | None) -> None:
        if isinstance(result, UserError):
            screen.app.push_screen(
                Listing("It did not run; the last run is kept", error_lines(result))
            )
        elif result:
            _adopt(screen, *result)

    screen.app.push_screen(Waiting(f"Running {screen.opened.run.title} again", job), done)
    return None


def _adopt(screen: DebuggerScreen, opened: Opened, step: int | None) -> None:
    old, index = screen.cursor, opened.index
    cursor = Cursor(index, screen.show_step, step)
    cursor.hide(old.hidden)
    cursor.breakpoints = [_again(index, each.spec) for each in old.breakpoints]
    cursor.matches = search(index, old.matches.query)
    before, now = len(screen.opened.findings), len(opened.findings)
    screen.adopt(opened, cursor)
    findings = Span(counted(now, "finding"), "bad" if now else "good")
    screen.say(
        muted("Ran again: "),
        findings,
        muted(f", {before} before; {counted(cursor.last, 'step')}, {old.last} before."),
    )


def _again(index: Index, spec: str) -> Breakpoint:
    """One that now names nothing is kept for the next run."""
    try:
        return breakpoint_at(index, spec)
    except UserError:
        return Breakpoint(spec, [])


def advise(screen: DebuggerScreen) -> None:
    opened, advise = screen.opened, screen.opened.run.advise
    if not opened.findings:
        return screen.say(muted("There is no finding to mend."))
    if advise is None:
        return _refuse(screen)

    def job(progress: Progress) -> Sequence[str]:
        progress("trying other pipelines")
        return advise(opened.index.trace, opened.findings)

    def done(result: Sequence[str] | UserError | None) -> None:
        if isinstance(result, UserError):
            screen.app.push_screen(Listing("Advice", error_lines(result)))
        elif result is not None:
            said = result or ["No change of pipeline that was tried mends this."]
            screen.app.push_screen(Listing("Advice", [line(each, hang=2) for each in said]))

    screen.app.push_screen(Waiting("Advice", job), done)
    return None
