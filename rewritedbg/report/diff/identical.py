"""Two runs of one compiler write the same events until they part, which is quick to see."""

from rewritedbg.trace import Step, Trace
from rewritedbg.trace import events as ev


def identical_steps(a: Trace, b: Trace) -> int:
    """How many steps both begin with, in whole turns, that are the same event for event."""
    position = _first_difference(a, b)
    if position is None:
        return len(a)
    first = a.step_at(position - 1) if position else 0
    step = Step(a, first) if first else None
    while step:  # How a step ends is told after the steps inside it.
        first, step = first if step.kind == "pass" else step.number, step.parent
    return max(first - 1, 0)


def _first_difference(a: Trace, b: Trace) -> int | None:
    for position in a.events.differences(b.events):
        if not (_is_incidental(a, position) and _is_incidental(b, position)):
            return position
    return None if len(a.events) == len(b.events) else min(len(a.events), len(b.events))


def _is_incidental(trace: Trace, position: int) -> bool:
    """The input's name, or the time that a pass took, is no difference."""
    event = trace.events[position]
    is_file = isinstance(event, ev.Text) and event.text in trace.header.sources
    return is_file or isinstance(event, ev.Measure)
