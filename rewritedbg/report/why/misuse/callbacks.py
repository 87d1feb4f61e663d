"""Legality callbacks that pass too much, or nothing."""

from __future__ import annotations

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.misuse.conversions import unconverted
from rewritedbg.report.why.misuse.deeds import Deed
from rewritedbg.report.why.misuse.operands import old_operand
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
        left = [each for each in unconverted(facts, op, at, run) if holds(complaint, each.old)]
        if left := [each for each in left if each in unconverted(facts, op, now, run)]:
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
    if unconverted(facts, verdict.op, facts.at(verdict), run):
        return old_operand(facts, verdict.op, verdict.number)
    tried = (each for each in verdict.children() if each.kind == "pattern")
    if any(ground_of(each) != "recursion" for each in tried):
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
