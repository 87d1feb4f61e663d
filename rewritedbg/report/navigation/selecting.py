"""From entries of a trace's tables to the ops and steps that use them."""

from collections.abc import Set

from rewritedbg.report.views.index import Index
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev


def ops_of_shapes(trace: Trace, shapes: Set[int]) -> set[int]:
    """The ops that have one of these shapes at some step."""
    if not shapes:
        return set()
    states: list[ev.Event] = [slot.node for slot in trace.layout.slots.values()]
    states += [trace.events[at] for changes in trace.changes.values() for at in changes]
    ops = {
        each.id
        for each in states
        if (type(each) is ev.Create or type(each) is ev.Modify) and each.shape in shapes
    }
    return ops - {0}


def steps_of_patterns(index: Index, patterns: Set[int]) -> list[int]:
    events = enumerate(index.outline.events if patterns else ())
    return [number for number, each in events if each.detail in patterns and each.kind == "pattern"]
