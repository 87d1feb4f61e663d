"""Where an op's operands come from, for a complaint that is about that and names none."""

from __future__ import annotations

from functools import partial

from rewritedbg.report.why.casts import Casts, behind_casts
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.known import is_constant
from rewritedbg.report.why.origins import pedigree
from rewritedbg.text import counted
from rewritedbg.trace import Snapshot

_NAMED = 4


def fed_by(op: int, at: Snapshot) -> list[int]:
    """Its operands, seen through casts, less the constants."""
    trace = at.trace
    values = dict.fromkeys(behind_casts(each, at) for each in at.operands(op) if each)
    return [each for each in values if not is_constant(trace.op_name(trace.owner(each)))]


def producers(facts: Facts, op: int, at: Snapshot) -> list[Evidence]:
    if "ir" in facts.trace.header.missing or not (values := fed_by(op, at)):
        return []
    # The later operands are the sizes, axes and indices, which such complaints are mostly about.
    named = [Casts(facts).describe(each, at, partial(pedigree, facts)) for each in values[-_NAMED:]]
    if earlier := len(values) - len(named):
        named.insert(0, counted(earlier, "earlier operand"))
    text = f"That {facts.trace.op_name(op)} is fed by {'; and by '.join(named)}"
    return [Evidence(text, at.step or None)]
