"""Patterns that converted an op, and not the arguments of its blocks."""

from __future__ import annotations

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.misuse.conversions import changed_types
from rewritedbg.report.why.misuse.deeds import Deed, doer, frame_of_edit
from rewritedbg.report.why.misuse.edits import before_and_after
from rewritedbg.report.why.turning import turning_point
from rewritedbg.report.why.wording import brief
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev


def unconverted_block(facts: Facts, block: int, step: int) -> Deed | None:
    """The pattern that last gave a block to another op, or changed the op that holds it."""
    trace, now = facts.trace, Snapshot(facts.trace, step)
    holder = now.parent(block)
    moved = turning_point(trace, step, lambda at: at.exists(block) and at.region_of(block))
    changed = [each for each in trace.changing_steps(holder) if trace.op_at(each) == holder]
    for number in sorted({moved, *changed}, reverse=True):
        run = trace.conversion_at(number)
        if not (run and trace.stands(number, step) and trace.is_converting(number)):
            continue
        attempt, types = facts.step(number), changed_types(facts, run)
        for position, old in enumerate(map(now.type_of, now.arguments(block))):
            if old in types:
                subject, name = facts.title(attempt.op), trace.op_name(holder)
                did = f"changed {subject} in place"
                if number == moved:
                    did = f"gave the region of {subject} to {name}"
                return Deed(
                    attempt,
                    holder,
                    frame_of_edit(attempt, [block if _is_moved(attempt, block) else holder]),
                    f"{doer(attempt)} {did}, and did not convert its block arguments",
                    [
                        f"Argument #{position} is still {brief(old)}, and not {types[old]}",
                        "Have the rewriter convert the region's types",
                    ],
                    before_and_after(facts, holder, attempt),
                )
    return None


def _is_moved(attempt: Step, block: int) -> bool:
    return any(each.first == block for each in attempt.events(ev.Move))
