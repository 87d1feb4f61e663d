"""Ops that patterns were tried on, and that are still there when the run has succeeded."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.report.why.blocked import Blockage, Turn
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation
from rewritedbg.report.why.groups import Groups
from rewritedbg.report.why.misuse import leaves_its_op
from rewritedbg.report.why.wording import actor, pass_label, pass_name
from rewritedbg.trace import Step


def group_stuck_ops(facts: Facts, groups: Groups) -> None:
    causes: dict[Hashable, Cause] = {}
    for op, attempts in _last_turns(facts):
        if groups.follow_leader(op):
            continue
        key = (facts.trace.shape_of(op), *((each.detail_number, each.reason) for each in attempts))
        verdict = facts.step(facts.trace.parent_of(attempts[0].number))
        if key in causes:
            groups.join(causes[key], op)
        elif explanation := _explain(facts, verdict, groups):
            causes[key] = explanation.cause
            groups.add("leftover-op", op, explanation)
    groups.merge_symbol_users()


def _last_turns(facts: Facts) -> Iterator[tuple[int, list[Step]]]:
    """For each surviving op, the attempts of the latest verdict that had any which count."""
    trace = facts.trace

    def counts(attempt: Step) -> bool:
        verdict = trace.parent_of(attempt.number)
        # A pattern for any op is offered many that it was never meant for.
        is_offer = attempt.outcome == "declined" and not (attempt.pattern and attempt.pattern.root)
        return trace.form(verdict).kind == "verdict" and facts.is_listed(verdict) and not is_offer

    ops = (op for op in facts.maybe_tried() if trace.op_name(op) != CAST)
    tried = {op: own for op in ops if (own := list(filter(counts, facts.steps_on(op, "pattern"))))}
    for op in sorted(tried, key=lambda op: tried[op][0].number):
        verdict = trace.parent_of(tried[op][-1].number)
        yield op, [each for each in tried[op] if trace.parent_of(each.number) == verdict]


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
    op = attempt.op
    if facts.trace.undone_at(attempt.number) or not leaves_its_op(facts, attempt):
        return None
    text = f"{actor(attempt)} reported success, but neither replaced nor erased {attempt.op_name}"
    line = facts.shown(op, attempt.number)
    line.children = [Evidence(text, attempt.number)]
    cause = Cause("unreplaced", attempt.op_name)
    return Explanation(cause, [text], [line], attempt.number, [pass_name(attempt)])
