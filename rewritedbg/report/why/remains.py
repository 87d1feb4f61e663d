"""What is known of the ops that are still there after a run that succeeded."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property

from rewritedbg.report.why.facts import Facts, dialect_of
from rewritedbg.report.why.finding import Cause, Kind
from rewritedbg.report.why.groups import Group, Groups
from rewritedbg.report.why.untouched import explain_untouched
from rewritedbg.report.why.wording import pass_name

RECONCILE = "reconcile-unrealized-casts"

# What mlir-translate takes to LLVM IR: whole dialects, and single ops.
_TRANSLATED = {
    *("llvm", "nvvm", "rocdl", "xevm", "omp", "acc", "ptr", "vcix", "amx", "x86", "x86vector"),
    *("arm_neon", "arm_sme", "arm_sve"),
    *("builtin.module", "gpu.module", "gpu.binary", "gpu.launch_func"),
}


def translates(name: str) -> bool:
    return name in _TRANSLATED or dialect_of(name) in _TRANSLATED


class Remains:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.groups = facts, Groups(facts)
        self.reconciles = [
            each for each in facts.passes if pass_name(facts.step(each)) == RECONCILE
        ]
        self._causes: dict[tuple[str, int], Cause] = {}

    @cached_property
    def last_reconciled(self) -> dict[int, int]:
        """For each op that reconciliation ran over, the step of the last time."""
        facts, root = self.facts, self.facts.end.root
        anchors = {facts.step_events[number].op or root: number for number in self.reconciles}
        found: dict[int, int] = {}
        for anchor, number in sorted(anchors.items(), key=lambda item: item[1]):
            inside = facts.survivors if anchor == root else facts.end.walk(anchor)
            found |= dict.fromkeys(inside, number)
        return found

    def was_reconciled(self, op: int) -> bool:
        return self.last_reconciled.get(op, -1) >= self.facts.birth(op)

    def group_unconverted(self, kind: Kind, op: int) -> tuple[Group, bool]:
        """Put an op under the cause for which no pass converted it. Says if that cause is new."""
        if group := self.groups.by_op.get(op) or self.groups.follow_leader(op):
            return group, False
        key = (self.facts.survivors[op], bisect_right(self.facts.passes, self.facts.birth(op)))
        if key in self._causes:
            return self.groups.join(self._causes[key], op), False
        explanation = explain_untouched(self.facts, op)
        self._causes[key] = explanation.cause
        group = self.groups.add(kind, op, explanation)
        return group, group.op == op
