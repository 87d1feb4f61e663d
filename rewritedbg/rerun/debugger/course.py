"""Names an attempt in a way that holds in a rerun, and checks that the rerun came the same way."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from rewritedbg.record.source import Stop
from rewritedbg.trace import Step, Trace
from rewritedbg.trace import events as ev


class _Attempt(NamedTuple):
    step: int
    pattern: ev.Pattern
    op: str

    def __str__(self) -> str:
        return f"{self.pattern.name} on {self.op}"


def stop_for(attempt: Step) -> Stop:
    """A step's number would not do: it also counts the steps of a command's other processes."""
    assert attempt.pattern
    name = _full_name(attempt.pattern)
    return Stop(name, sum(_full_name(each.pattern) == name for each in _leading_to(attempt)))


def departure(attempt: Step, again: Trace, has_stopped: bool, is_input_same: bool) -> str:
    """Where a rerun left the way to an attempt; empty if it did not, and has stopped there."""
    last = Step(again, len(again)) if len(again) else None
    for old, new in zip_longest(_leading_to(attempt), _leading_to(last) if last else ()):
        if not old:
            break
        if not new:
            return f"it ended before step {old.step}, {old}"
        if (_full_name(old.pattern), old.op) != (_full_name(new.pattern), new.op):
            return f"at step {old.step} it tried {new}, not {old}"
    if not (has_stopped and last):
        return f"it did not stop at step {attempt.number}"
    if is_input_same and (now := _position(last)) != (before := _position(attempt)):
        return f"at step {attempt.number} it had the {last.op_name} of {now}, not that of {before}"
    return ""


def _turns(trace: Trace) -> Iterator[tuple[int, range]]:
    starts = [(before + 1, each.number) for before, each in trace.all(ev.Process)]
    for (start, number), (stop, _) in pairwise([*starts, (len(trace) + 1, 0)]):
        yield number, range(start, stop)


def _leading_to(last: Step) -> Iterator[_Attempt]:
    """The attempts of a step's process, up to and with that step."""
    trace, turns = last.trace, list(_turns(last.trace))
    process = next((number for number, steps in turns if last.number in steps), 0)
    for number, steps in turns:
        own = range(steps.start, min(steps.stop, last.number + 1) if number == process else 0)
        for step, form, op, _ in trace.outline(own):
            if form.kind == "pattern":
                yield _Attempt(step, trace.patterns[form.detail], trace.op_name(op))


def _full_name(pattern: ev.Pattern) -> str:
    return pattern.full_name or pattern.name.replace("(unnamed)", "")


def _position(step: Step) -> str:
    made = step.trace.node(step.op)
    return f"line {made.line}, column {made.column}" if isinstance(made, ev.Create) else ""
