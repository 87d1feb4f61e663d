"""Running the user's tool again, up to the attempt in hand, with gdb or lldb at its C++."""

from __future__ import annotations

import shlex
from collections.abc import Callable

from rewritedbg.errors import UserError
from rewritedbg.session.runs import Inspector
from rewritedbg.session.session import Session
from rewritedbg.trace import Step
from rewritedbg.views.attempt import nearest_attempt
from rewritedbg.views.errors import error_lines
from rewritedbg.views.lines import BLANK, Link, line, muted, remark
from rewritedbg.views.returns import Return, return_lines


def find_return(session: Session) -> None:
    if not (found := _inspected(session, "--find-return")):
        return
    (inspector, attempt), known = found, session.index.returns

    def show(taken: Return) -> None:
        known[attempt.number] = taken
        session.display.show_step()
        site = Link("place", taken.site.line, taken.site.file)
        session.display.offer("The return that it took", return_lines(taken, attempt.detail), site)

    if attempt.number in known:
        show(known[attempt.number])
    else:
        title = f"Following {attempt.detail} under gdb"
        failed = "Its return was not found"
        session.wait(title, lambda progress: inspector.return_of(attempt, progress), show, failed)


def debug(session: Session) -> None:
    if not (found := _inspected(session)):
        return
    inspector, attempt = found
    failed = f"It did not stop at step {attempt.number}"

    def hand_over(debugger: Callable[[], object]) -> None:
        try:
            with session.display.suspended():
                problem = _problem_in(debugger)
        except UserError as error:
            problem = error
        if problem:
            session.display.offer(failed, error_lines(problem))
        else:
            session.say(muted("Back from the debugger."))

    title = f"Running again to step {attempt.number}"
    session.wait(title, lambda progress: inspector.stop_at(attempt, progress), hand_over, failed)


def _problem_in(debugger: Callable[[], object]) -> UserError | None:
    """An exception would leave the display suspended."""
    try:
        debugger()
    except UserError as error:
        return error
    return None


def _inspected(session: Session, *options: str) -> tuple[Inspector, Step] | None:
    """If there is none, the user is told why."""
    attempt, header = nearest_attempt(session.cursor.current), session.trace.header
    if not attempt:
        session.say(muted("No pattern is at this step."))
    elif inspector := session.opened.run.inspector:
        return inspector(session.trace), attempt
    elif "--" not in header.command:
        session.say(muted("This needs a run of your own tool: rewritedbg -- TOOL ARG…"))
    else:
        words = ["rewritedbg", "gdb", *options, "--step", str(attempt.number), *header.command]
        why = remark("A saved trace is never run again. If you trust its command, this does it:")
        session.display.offer("Nothing to rerun", [why, BLANK, line(shlex.join(words), hang=2)])
    return None
