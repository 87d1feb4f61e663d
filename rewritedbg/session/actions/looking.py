"""Following the selection, and other ways to look at a step."""

from __future__ import annotations

from rewritedbg.session.actions import following
from rewritedbg.session.search import NO_MATCHES
from rewritedbg.session.session import Session
from rewritedbg.views.lines import Link, muted
from rewritedbg.views.op_tree import View
from rewritedbg.views.provenance import (
    node_of,
    provenance_lines,
    replacing_step,
    users_of,
)
from rewritedbg.views.rules import rule_lines
from rewritedbg.views.tried import tried_lines


def _subject(session: Session) -> Link | None:
    if session.cursor.subject is None:
        session.say(muted("Select an op or a value first."))
    return session.cursor.subject


def inspect(session: Session) -> None:
    if subject := _subject(session):
        lines = provenance_lines(session.index, subject, session.cursor.step)
        session.display.offer("Inspect", session.index.wording.with_legend(lines))


def tried(session: Session) -> None:
    """For a block or its argument, on the op around it."""
    if subject := _subject(session):
        node = node_of(session.trace, subject)
        op = session.snapshot.parent(node) if session.trace.is_block(node) else node
        if op:
            lines = tried_lines(session.index, op, session.cursor.step)
            session.display.offer("Tried on this op", lines)


def definition(session: Session) -> None:
    """Of a value; from an op, of its first operand."""
    if subject := _subject(session):
        snapshot, node = session.snapshot, subject.number
        if subject.kind == "value":
            session.go(subject)
        elif operands := () if snapshot.is_block(node) else snapshot.operands(node):
            session.go(Link("value", operands[0]))
        else:
            session.say(muted("It has no operand."))


def next_user(session: Session) -> None:
    """The selection stays, so that the key can be pressed again."""
    if subject := _subject(session):
        cursor, pointed = session.cursor, session.display.pointed_node
        users = list(dict.fromkeys(users_of(session.snapshot, subject)))
        if not users:
            session.say(
                muted(cursor.trace.header.missing.get("ir", "Nothing uses it at this step."))
            )
            return
        at = (users.index(pointed) + 1) % len(users) if pointed in users else 0
        session.display.show_node(users[at], focus=True)
        session.select(subject)
        session.say(muted(f"User {at + 1} of {len(users)}: "), cursor.trace.op_name(users[at]))


def birth(session: Session) -> None:
    if subject := _subject(session):
        trace = session.trace
        _visit(session, subject, trace.birth(node_of(trace, subject)), "It is part of the input.")


def replacement(session: Session) -> None:
    if subject := _subject(session):
        _visit(session, subject, replacing_step(session.index, subject), "It stays to the end.")


def _visit(session: Session, subject: Link, step: int | None, why_not: str) -> None:
    if step:
        session.cursor.jump(step)
        session.go(subject)
    else:
        session.say(muted(why_not))


def clear(session: Session) -> None:
    cursor = session.cursor
    if cursor.selection or cursor.matches.query or session.view != "held":
        cursor.selection, session.view = None, "held"
        cursor.matches = NO_MATCHES
        session.display.show_step()
    elif cursor.trail:
        following.stop(session)
    else:
        session.display.leave()


def view(session: Session, view: View) -> None:
    """Asking again goes back to the IR as the driver holds it."""
    session.view = "held" if session.view == view else view
    session.display.show_step()


def side_by_side(session: Session) -> None:
    """With no diff in view, of this step. Asking again gives the diff in one column."""
    session.prefers_side_by_side = not session.is_side_by_side
    if session.view not in ("step", "pass"):
        session.view = "step"
    session.display.show_step()


def spell_out(session: Session) -> None:
    wording = session.index.wording
    wording.spells_out = not wording.spells_out
    session.display.show_step()
    state = "spelled out" if wording.spells_out else "short again"
    session.say(muted(f"Types and attributes are {state}."))


def rules(session: Session) -> None:
    cursor, subject = session.cursor, session.cursor.subject
    node = node_of(cursor.trace, subject) if subject else 0
    lines = rule_lines(session.index, cursor.step, node if cursor.trace.op_name(node) else 0)
    session.display.offer("Target and type converter", lines)
