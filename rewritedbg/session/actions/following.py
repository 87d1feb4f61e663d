"""Narrowing the run to one function or one op."""

from __future__ import annotations

from rewritedbg.session.following import Trail, function_named, holder_of, lineage_of
from rewritedbg.session.scanning import Scan
from rewritedbg.session.session import Session
from rewritedbg.text import counted
from rewritedbg.views.lines import Span, muted
from rewritedbg.views.outline import symbol_of
from rewritedbg.views.provenance import node_of


def toggle(session: Session) -> None:
    """What is selected; failing that, the function around the step's op. Again stops."""
    cursor, trace = session.cursor, session.trace
    if cursor.trail:
        stop(session)
    elif cursor.selection:
        node = node_of(trace, cursor.selection)
        follow(session, session.snapshot.parent(node) if trace.is_block(node) else node)
    elif function := cursor.op and holder_of(session.snapshot, cursor.op):
        follow(session, function)
    else:
        session.say(muted("Select a function or an op first, with ↑ ↓ or a click."))


def follow(session: Session, op: int) -> None:
    index, trace = session.index, session.trace
    if holder_of(session.snapshot, op) == op:
        trail = function_named(index, symbol_of(trace, trace.shape_of(op)))
    else:
        trail = lineage_of(index, op)
    session.display.in_turn(_take(session, trail))


def _take(session: Session, scan: Scan[Trail]) -> Scan[None]:
    cursor, trail = session.cursor, (yield from scan)
    cursor.follow(trail)
    session.display.show_step()
    rewrites = muted(f": {counted(len(cursor.rewrites), 'rewrite')}  ")
    words = {"n": " next  ", "l": " its passes  ", "F": " stop"}
    keys = [span for key, word in words.items() for span in (Span(key, "key"), muted(word))]
    session.say("Following ", Span(trail.name, "symbol"), rewrites, keys)


def stop(session: Session) -> None:
    session.cursor.follow(None)
    session.display.show_step()
