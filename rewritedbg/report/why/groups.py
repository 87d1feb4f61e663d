"""Gathers what was left behind under its cause, so that one cause is one finding."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation, Finding, Kind
from rewritedbg.report.why.known import dialect_of
from rewritedbg.report.why.wording import first_few, listed
from rewritedbg.text import counted


@dataclass
class Group:
    kind: Kind
    op: int
    explanation: Explanation
    others: list[int] = field(default_factory=list)
    casts: dict[int, None] = field(default_factory=dict)


class Groups:
    """In the order in which their causes were first seen."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._by_cause: dict[Cause, Group] = {}
        self.by_op: dict[int, Group] = {}

    def __contains__(self, cause: Cause) -> bool:
        return cause in self._by_cause

    def of(self, cause: Cause) -> Group:
        return self._by_cause[cause]

    def add(self, kind: Kind, op: int, explanation: Explanation) -> Group:
        """Open a group with this op, unless its cause has one."""
        if explanation.cause in self:
            return self.join(explanation.cause, op)
        group = self.by_op[op] = self._by_cause[explanation.cause] = Group(kind, op, explanation)
        return group

    def join(self, cause: Cause, op: int) -> Group:
        group = self._by_cause[cause]
        if op not in self.by_op:
            self.by_op[op] = group
            group.others.append(op)
        return group

    def follow_leader(self, op: int) -> Group | None:
        """A terminator shares the fate of the op of its dialect that holds it."""
        at, names = self._facts.end, self._facts.survivors
        group = self.by_op.get(parent := at.parent(op))
        if group is None or dialect_of(names[op]) != dialect_of(names.get(parent, "")):
            return None
        if (following := at.next(op)) and not at.is_block(following):
            return None
        return self.join(group.explanation.cause, op)

    def merge_symbol_users(self) -> None:
        """Ops that are stuck with the symbol that they name are no finding of their own."""
        if len(self._by_cause) < 2:
            return
        entries = {op: self._facts.entries(op) for op in self.by_op}
        symbols = {
            "@" + own["sym_name"].strip('"'): op for op, own in entries.items() if "sym_name" in own
        }
        for cause, group in list(self._by_cause.items()):
            members = [group.op, *group.others]
            named = [
                next(filter(None, map(symbols.get, entries[op].values())), 0) for op in members
            ]
            if all(symbol and self.by_op[symbol] is not group for symbol in named):
                del self._by_cause[cause]
                for op, symbol in zip(members, named, strict=True):
                    self.by_op[op] = self.by_op[symbol]
                    self.by_op[op].others.append(op)

    def findings(self) -> list[Finding]:
        return [self._finding(group) for group in self._by_cause.values()]

    def _finding(self, group: Group) -> Finding:
        facts, explanation, end = self._facts, group.explanation, self._facts.last
        names = Counter(facts.trace.op_name(op) for op in group.others)
        also = []
        if group.others:
            also.append(f"{counted(len(group.others), 'more op')} ({listed(names)})")
            lines = first_few((facts.shown(op, end) for op in group.others), len(group.others))
            explanation.evidence.append(Evidence("left with it", end, lines))
        if group.casts:
            if group.kind == "leftover-op" or len(group.casts) > 1:
                also.append(
                    counted(len(group.casts), "cast") + " in all" * (group.kind != "leftover-op")
                )
            lines = first_few((facts.shown(op, end) for op in group.casts), len(group.casts))
            explanation.evidence.append(Evidence("casts that stay", end, lines))
        if also:
            explanation.sentences.append(f"This finding covers {' and '.join(also)}")
        return facts.finding(group.kind, group.op, explanation, list(names))
