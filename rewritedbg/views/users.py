"""Who still uses a value at a step."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.lines import Span, joined, muted, op_link

_NAMED = 3


def live_users(snapshot: Snapshot, values: ev.Ids) -> Iterator[int]:
    """The users that the commit will not erase, newest first."""
    for value in values:
        for op in snapshot.trace.possible_users(value, snapshot.step):
            is_user = snapshot.exists(op) and value in snapshot.operands(op)
            if is_user and not snapshot.is_doomed(op):
                yield op


def users_in_words(snapshot: Snapshot, values: ev.Ids) -> list[Span]:
    some = list(islice(live_users(snapshot, values), _NAMED + 1))
    if not some:
        return [muted("no user")]
    more = [muted(" and more")] if len(some) > _NAMED else []
    return [muted("used by "), *joined(_name(snapshot.trace, op) for op in some[:_NAMED]), *more]


def _name(trace: Trace, op: int) -> Span:
    link = op_link(trace, op)
    return link._replace(text="a cast") if link.text == CAST else link
