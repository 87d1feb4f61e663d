"""Legality callbacks that pass too much, or nothing."""

from __future__ import annotations

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.misuse.conversions import Unconverted, unconverted
from rewritedbg.report.why.misuse.deeds import Deed, doer, frame_of_edit
from rewritedbg.report.why.misuse.operands import old_operand
from rewritedbg.report.why.misuse.regions import unconverted_block
from rewritedbg.report.why.types import holds
from rewritedbg.report.why.wording import brief
from rewritedbg.trace import Step
from rewritedbg.trace.diagnostics import asks_callback, ground_of, is_rule_for_op
from rewritedbg.views.sites import actor_frame


def lax_callback(facts: Facts, op: int, step: int, complaint: str) -> Deed | None:
    """One that passed an op with an unconverted type, which a later complaint names."""
    verdicts = [each for each in facts.steps_on(op, "verdict") if each.number <= step]
    for verdict in reversed(verdicts):
        run = facts.trace.conversion_at(verdict.number)
        if not (run and verdict.outcome == "legal" and asks_callback(verdict.detail)):
            continue
        at, now = facts.at(verdict), facts.at(facts.step(step))
        still = {each.old for each in unconverted(facts, op, now, run)}
        left = [each for each in unconverted(facts, op, at, run) if holds(complaint, each.old)]
        if left := [each for each in left if each.old in still]:
            role, old, new = left[0]
            return Deed(
                verdict,
                op,
                actor_frame(verdict),
                f"the legality callback passed {facts.placed(op)}, though {role} still had the "
                f"type {brief(old)}, which converts to {new}",
                ["So no pattern was tried on it"],
                [Evidence(facts.line(op, at), verdict.number)],
            )
    return None


def slip_in_verdict(facts: Facts, verdict: Step) -> Deed | None:
    """Behind an op that a pattern left, and that the target rejected."""
    attempt, run = verdict.parent, facts.trace.conversion_at(verdict.number)
    if not (attempt and attempt.pattern and run and verdict.outcome == "illegal"):
        return None
    if not asks_callback(verdict.detail):
        return None
    if left := unconverted(facts, verdict.op, facts.at(verdict), run):
        return _left_unconverted(facts, verdict, attempt, left)
    if _was_offered_on(verdict):
        return None
    if verdict.op_name != attempt.op_name and not is_rule_for_op(verdict.detail):
        return None
    if any(facts.trace.find("verdict", run.steps, outcome="legal", detail=verdict.detail_number)):
        return None
    return Deed(
        verdict,
        verdict.op,
        actor_frame(verdict),
        f"the legality callback for {verdict.op_name} passed no op at all, not even the one that "
        f"pattern {attempt.detail} left",
        ["the type converter was not seen to change any type that this one has"],
        [Evidence(facts.line(verdict.op, facts.at(verdict)), verdict.number)],
    )


def _left_unconverted(
    facts: Facts, verdict: Step, attempt: Step, left: list[Unconverted]
) -> Deed | None:
    """Unless the op is another pattern's to convert, the one that left it is at fault."""
    op, at = verdict.op, facts.at(verdict)
    if deed := old_operand(facts, op, verdict.number):
        return deed
    if _was_offered_on(verdict) or verdict.op_name != attempt.op_name:
        return None
    entries = filter(None, map(at.next, at.regions(op)))
    if deed := next(filter(None, (unconverted_block(facts, e, at.step) for e in entries)), None):
        return deed
    role, old, new = left[0]
    return Deed(
        attempt,
        op,
        frame_of_edit(attempt, [op]),
        f"{doer(attempt)} left the {verdict.op_name} with the type {brief(old)} in {role}, though "
        f"that converts to {new}",
        details=[Evidence(facts.line(op, at), verdict.number)],
    )


def _was_offered_on(verdict: Step) -> bool:
    """Whether any pattern's own code was asked to take the op further."""
    tried = (each for each in verdict.children() if each.kind == "pattern")
    return any(ground_of(each) != "recursion" for each in tried)
