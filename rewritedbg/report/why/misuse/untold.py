"""Edits made behind the rewriter's back, where a driver can come to harm by them."""

from __future__ import annotations

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.misuse.deeds import Deed, doer, frame_of_edit
from rewritedbg.report.why.misuse.drivers import driver_around, rolls_back
from rewritedbg.report.why.misuse.edits import before_and_after, changed_parts
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev
from rewritedbg.views.sites import actor_frame


def untold_erasure(facts: Facts, attempt: Step, op: int) -> Deed | None:
    """The walk driver keeps no list of ops, so it does not care how one is erased."""
    driver = driver_around(attempt)
    if not (facts.trace.is_converting(attempt.number) or (driver and driver.detail == "greedy")):
        return None
    harm = "the driver may still hold the op, and would then read freed memory"
    harm += "; nor can a rollback bring it back" * rolls_back(attempt)
    return Deed(
        attempt,
        op,
        frame_of_edit(attempt, [op]),
        f"{doer(attempt)} erased {facts.placed(op)} without the rewriter",
        [harm, "Have the rewriter replace or erase it"],
        before_and_after(facts, op, attempt),
    )


def untold_change(facts: Facts, attempt: Step, op: int) -> Deed | None:
    """Only a conversion is harmed: the other drivers look at an op again, or never meant to.

    Nor does it matter what a pattern does to the op that it replaces, or to what that holds.
    """
    before, at = facts.before(attempt), facts.at(attempt)
    if not facts.trace.is_converting(attempt.number) or attempt.outcome in ev.UNDOING:
        return None
    is_gone = at.is_doomed(attempt.op) or not at.exists(attempt.op)
    if is_gone and attempt.op in (op, *before.ancestors(op)):
        return None
    old, new = (list(map(each.type_of, each.operands(op))) for each in (before, at))
    if op != attempt.op and old == new and not rolls_back(attempt):
        return None
    parts = changed_parts(op, before, at)
    harm = "the driver does not legalize the op again, or give it casts for other types"
    harm += "; nor could a rollback undo the change" * rolls_back(attempt)
    return Deed(
        attempt,
        op,
        actor_frame(attempt),
        f"{doer(attempt)} changed the {parts} of {facts.placed(op)} without the rewriter",
        [harm, "Have the rewriter modify the op, or replace the one whose result it uses"],
        before_and_after(facts, op, attempt),
    )
