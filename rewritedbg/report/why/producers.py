"""Where an op's operands come from, for a complaint that is about that and names none."""

from __future__ import annotations

from rewritedbg.report.why.casts import Casts
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.trace import Snapshot

_NAMED = 4


def fed_by(op: int, at: Snapshot) -> list[int]:
    """Its operands, seen through casts, less those from ops that take nothing, as constants do."""
    trace, values = at.trace, dict[int, None]()
    for value in filter(None, at.operands(op)):
        seen = set[int]()
        while trace.is_cast(owner := trace.owner(value)) and owner not in seen:
            seen.add(owner)
            value = next(filter(None, at.operands(owner)), value)
        if at.is_block(owner) or at.operands(owner) or at.regions(owner):
            values[value] = None
    return list(values)


def producers(facts: Facts, op: int, at: Snapshot) -> list[Evidence]:
    if "ir" in facts.trace.header.missing or not (values := fed_by(op, at)):
        return []
    # The later operands are the sizes, axes and indices, which such complaints are mostly about.
    named = "; and by ".join(Casts(facts).describe(each, at) for each in values[-_NAMED:])
    return [Evidence(f"That {facts.trace.op_name(op)} is fed by {named}", at.step or None)]
