"""What is known of the ops that are still there after a run that succeeded."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable
from functools import cached_property

from rewritedbg.pass_options import name_and_options
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Kind
from rewritedbg.report.why.groups import Group, Groups
from rewritedbg.report.why.known import RECONCILE
from rewritedbg.report.why.untouched import explain_untouched
from rewritedbg.trace import Step


def reconciles_casts(step: Step) -> bool:
    """Whether a pass went through the casts outside any conversion.

    Only one that was seen to do nothing at all is judged by its name.
    """
    trace, inside = step.trace, range(step.number + 1, step.last_nested + 1)
    if not inside or "casts" in trace.header.missing:
        return name_and_options(step.detail)[0] == RECONCILE
    runs = trace.conversions_in(inside)
    starts = [inside.start, *(each.last + 1 for each in runs)]
    gaps = map(range, starts, [*(each.first for each in runs), inside.stop])
    casts = (number for numbers in gaps for number in trace.find("cast", numbers))
    return any(trace.form(each).depth == step.depth + 1 for each in casts)


class Remains:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.groups = facts, Groups(facts)
        self.reconciles = [each for each in facts.passes if reconciles_casts(facts.step(each))]
        self._causes: dict[Hashable, Cause] = {}

    @cached_property
    def _anchors(self) -> dict[int, int]:
        """For each op that reconciliation was run on, the step of the last time."""
        facts, root = self.facts, self.facts.end.root
        return {facts.last_self(facts.step(each).op) or root: each for each in self.reconciles}

    def last_reconciled(self, op: int) -> int:
        """The step at which reconciliation last ran over a survivor; 0 if it never did."""
        at = self.facts.end
        return max(self._anchors.get(each, 0) for each in (op, *at.ancestors(op), at.root))

    def was_reconciled(self, op: int) -> bool:
        return self.last_reconciled(op) >= max(self.facts.birth(op), 1)

    def group_unconverted(self, kind: Kind, op: int) -> tuple[Group, bool]:
        """Put an op under the cause for which no pass converted it. Says if that cause is new."""
        if group := self.groups.by_op.get(op) or self.groups.follow_leader(op):
            return group, False
        facts = self.facts
        verdicts = (each.outcome for each in facts.steps_on(op, "verdict"))
        key = (facts.survivors[op], bisect_right(facts.passes, facts.birth(op)), *verdicts)
        if key in self._causes:
            return self.groups.join(self._causes[key], op), False
        explanation = explain_untouched(facts, op)
        self._causes[key] = explanation.cause
        group = self.groups.add(kind, op, explanation)
        return group, group.op == op
