"""Moving from step to step."""

from __future__ import annotations

from functools import partial

from rewritedbg.session import captions
from rewritedbg.session.scanning import Scan
from rewritedbg.session.session import Session
from rewritedbg.views.lines import Span, muted, remark
from rewritedbg.views.outline import step_numbered

_AT_END, _AT_START = "There is no later step.", "There is no earlier step."


def _or_say(session: Session, moved: bool, why_not: str) -> None:
    if not moved:
        session.say(muted(why_not))


def rewrite(session: Session, forwards: bool) -> None:
    cursor = session.cursor
    if forwards:
        _or_say(
            session, cursor.next_rewrite(), "No later step changes the IR. s goes to any next step."
        )
    else:
        _or_say(session, cursor.previous_rewrite(), _AT_START)


def into(session: Session) -> None:
    _or_say(session, session.cursor.step_into(), _AT_END)


def over(session: Session) -> None:
    cursor, left = session.cursor, session.cursor.current
    _or_say(session, cursor.step_over(), _AT_END)
    if left and left.kind == "pass" and cursor.step > left.number + 1:
        keys = [Span("backspace", "key"), muted(" returns, "), Span("s", "key"), muted(" steps in")]
        session.say(muted("Went over the whole pass: "), keys)


def out(session: Session) -> None:
    _or_say(session, session.cursor.step_out(), _AT_END)


def back(session: Session) -> None:
    _or_say(session, session.cursor.step_back(), _AT_START)


def back_over(session: Session) -> None:
    _or_say(session, session.cursor.step_back_over(), _AT_START)


def up(session: Session) -> None:
    _or_say(session, session.cursor.step_up(), "No step is around this one.")


def jump_back(session: Session) -> None:
    _or_say(session, session.cursor.jump_back(), "There is no jump to return from.")


def first(session: Session) -> None:
    session.cursor.jump(session.cursor.first)


def last(session: Session) -> None:
    session.cursor.jump(session.cursor.last)


def run(session: Session, forwards: bool) -> None:
    session.display.in_turn(_run(session, forwards))


def _run(session: Session, forwards: bool) -> Scan[None]:
    """It waits its turn, since the stops of a new breakpoint may not be known yet."""
    yield "running"
    if stopping := session.cursor.run(forwards):
        session.say(captions.stopped(stopping, session.cursor.step))
    else:
        session.say(muted(f"No breakpoint stopped it before the {'end' if forwards else 'start'}."))


def go_to(session: Session) -> None:
    cursor, hint = session.cursor, remark(f"From 0, the input, to {session.cursor.last}; or end.")
    session.display.ask("Go to step", hint, partial(step_numbered, cursor.trace), cursor.jump)
