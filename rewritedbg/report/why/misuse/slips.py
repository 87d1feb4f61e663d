"""Looks around the op on which a run failed for the usual slips of a conversion."""

from __future__ import annotations

from collections.abc import Iterator

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.misuse.callbacks import lax_callback
from rewritedbg.report.why.misuse.deeds import Deed
from rewritedbg.report.why.misuse.operands import old_operand
from rewritedbg.report.why.misuse.regions import unconverted_block
from rewritedbg.report.why.symbols import symbols_named_by
from rewritedbg.report.why.types import holds
from rewritedbg.trace import Snapshot


def slip_around(facts: Facts, op: int, step: int, complaint: str) -> Deed | None:
    """`complaint` is an error's message, or the types of a cast. It tells which types matter."""
    if not op or "ir" in facts.trace.header.missing:
        return None
    return next(filter(None, _slips(facts, op, Snapshot(facts.trace, step), complaint)), None)


def _slips(facts: Facts, op: int, at: Snapshot, complaint: str) -> Iterator[Deed | None]:
    trace = facts.trace
    yield old_operand(facts, op, at.step, complaint)
    owners = list(map(trace.owner, at.operands(op)))
    # Other blocks than the first are left to the patterns of branches, often in another pass.
    blocks = [entry for region in at.regions(op) if (entry := at.next(region))]
    blocks += (each for each in owners if at.is_block(each) and not at.previous(each))
    if at.state(op).successors and facts.birth(op):
        blocks += at.state(op).successors
    for block in blocks:
        if any(holds(complaint, at.type_of(each)) for each in at.arguments(block)):
            yield unconverted_block(facts, block, at.step)
    held = (each for region in at.regions(op) if (each := at.previous(region)))
    near = [op, at.parent(op), *symbols_named_by(facts, op, at), *owners, *held]
    for each in near:
        if each and not at.is_block(each):
            yield lax_callback(facts, each, at.step, complaint)
