"""Ops that patterns were tried on, and that are still there when the run has succeeded."""

from __future__ import annotations

from collections.abc import Hashable

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.report.why.blocked import Blockage, Turn
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation
from rewritedbg.report.why.groups import Groups
from rewritedbg.report.why.wording import actor, pass_label, pass_name
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev


def group_stuck_ops(facts: Facts, groups: Groups) -> None:
    causes: dict[Hashable, Cause] = {}
    for op, attempts in _last_turns(facts).items():
        if groups.follow_leader(op):
            continue
        key = (facts.trace.node(op).shape, *(_ending(facts, each) for each in attempts))  # type: ignore[union-attr]
        if key in causes:
            groups.join(causes[key], op)
        elif explanation := _explain(facts, facts.step(facts.trace.parents[attempts[0]]), groups):
            causes[key] = explanation.cause
            groups.add("leftover-op", op, explanation)
    groups.merge_symbol_users()


def _ending(facts: Facts, attempt: int) -> tuple[int, int]:
    outcome = facts.trace.outcomes.get(attempt)
    return facts.step_events[attempt].detail, outcome.reason if outcome else 0


def _last_turns(facts: Facts) -> dict[int, list[int]]:
    """For each surviving op, the attempts of the latest verdict that had any which count."""
    trace, events, survivors = facts.trace, facts.step_events, facts.survivors
    turns: dict[int, list[int]] = {}
    for number in facts.attempts:
        event = events[number]
        op = facts.last_self(event.op)
        if survivors.get(op, CAST) == CAST:
            continue
        verdict, outcome = trace.parents[number], trace.outcomes.get(number, event).outcome
        if events[verdict].kind != "verdict" or not facts.is_listed(verdict):
            continue
        if outcome == "declined" and not trace.patterns[event.detail].root:
            continue  # A pattern for any op is offered many that it was never meant for.
        earlier = turns.get(op)
        if earlier and trace.parents[earlier[0]] == verdict:
            earlier.append(number)
        else:
            turns[op] = [number]
    return turns


def _explain(facts: Facts, verdict: Step, groups: Groups) -> Explanation | None:
    run, turn = facts.trace.conversion_at(verdict.number), Turn.of(verdict)
    if run and run.event.mode == "analysis":
        return None
    last = turn.attempts[-1]
    if last.outcome == "applied":
        return _unreplaced(facts, verdict, last)
    if last.outcome == "unknown" or verdict.legalized:
        return None
    blockage = Blockage(facts, turn)
    if blockage.cause in groups:
        return Explanation(blockage.cause, [], [], 0)
    explanation = blockage.explain(with_rule=False)
    title = facts.title(verdict.op)
    within = verdict.enclosing_pass
    has_succeeded = within and within.outcome == "succeeded"
    quiet = "the pass succeeded" if has_succeeded else "the trace holds no error for it"
    explanation.sentences.insert(0, f"{title} was not lowered, though {quiet}")
    if verdict.outcome == "no-rule":
        explanation.sentences.append("the op is not marked illegal, so the driver let it stay")
    return explanation


def _unreplaced(facts: Facts, verdict: Step, attempt: Step) -> Explanation | None:
    explanation = explain_unreplaced(facts, attempt) if verdict.outcome == "illegal" else None
    if explanation:
        title = facts.title(verdict.op)
        explanation.sentences.insert(0, f"{title} is illegal in {pass_label(verdict)}, yet stayed")
        explanation.sentences.append("the driver takes a pattern's word, so there was no error")
    return explanation


def explain_unreplaced(facts: Facts, attempt: Step) -> Explanation | None:
    """If a pattern that reported success did nothing to its op."""
    trace, op = facts.trace, attempt.op
    reshaped = any(next(attempt.events(kind), None) for kind in (ev.Signature, ev.Move, ev.Modify))
    judged_again = any(each.op == op for each in attempt.children())
    if reshaped or judged_again or attempt.number in trace.undone or trace.replacements(op):
        return None
    # A C++ pattern may change attributes without notice, which shows only when the driver is done.
    if facts.entries(op, facts.before(attempt)) != facts.entries(op):
        return None
    text = f"{actor(attempt)} reported success, but neither replaced nor erased {attempt.op_name}"
    line = facts.shown(op, attempt.number)
    line.children = [Evidence(text, attempt.number)]
    cause = Cause("unreplaced", attempt.op_name)
    return Explanation(cause, [text], [line], attempt.number, [pass_name(attempt)])
