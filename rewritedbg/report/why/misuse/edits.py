"""What is different in the IR once an attempt is over."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.misuse.deeds import events_of
from rewritedbg.report.why.wording import listed
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev


class Edit(NamedTuple):
    node: int
    text: str
    """Such as `built arith.addi`."""


def lasting_edits(facts: Facts, attempt: Step) -> Iterator[Edit]:
    """The driver's own casts do not count."""
    trace = facts.trace
    before, after = facts.before(attempt), Snapshot(trace, attempt.last_nested)
    moved, nodes = set[int](), dict[int, None]()
    for event in events_of(attempt):
        if isinstance(event, ev.Create | ev.Block | ev.Erase | ev.Modify | ev.Arguments):
            nodes[event.id] = None
        elif isinstance(event, ev.Move):
            nodes[event.first] = None
            moved.add(event.first)
    for node in nodes:
        was_there, is_there = (_stands(node, at) for at in (before, after))
        name = trace.op_name(node) or "a block"
        if trace.cast_event(node) or not (was_there or is_there):
            continue
        if was_there != is_there:
            yield Edit(node, f"{'built' if is_there else 'erased'} {name}")
        elif parts := changed_parts(node, before, after):
            yield Edit(node, f"changed the {parts} of {name}")
        elif node in moved and _place(node, before) != _place(node, after):
            yield Edit(node, f"moved {name}")


def changed_parts(node: int, before: Snapshot, after: Snapshot) -> str:
    """Such as `operands and attributes`; empty if an op or a block is as it was."""
    if before.is_block(node):
        old_types, new_types = (list(map(at.type_of, at.arguments(node))) for at in (before, after))
        return "arguments" * (old_types != new_types)
    old, new = before.op(node), after.op(node)
    differing = {
        "operands": old.operands != new.operands,
        "result types": old.result_types != new.result_types,
        "successors": old.successors != new.successors,
        "attributes": old.properties | old.attributes != new.properties | new.attributes,
    }
    return listed(part for part, differs in differing.items() if differs)


def before_and_after(facts: Facts, node: int, step: Step) -> list[Evidence]:
    """An op as it stood on each side of a step."""
    sides = {"before": facts.before(step), "after": Snapshot(facts.trace, step.last_nested)}
    there = {side: at for side, at in sides.items() if not at.is_block(node) and at.exists(node)}
    lines = {facts.line(node, at): side for side, at in there.items()}
    return [
        Evidence(f"{side}: {line}" if len(lines) > 1 else line, there[side].step or None)
        for line, side in lines.items()
    ]


def _stands(node: int, at: Snapshot) -> bool:
    return at.exists(node) and bool(at.parent(node))


def _place(node: int, at: Snapshot) -> tuple[int, int]:
    previous = at.previous(node)
    while previous and at.trace.cast_event(previous):
        previous = at.previous(previous)
    return at.region_of(node), previous
