"""Names an attempt in a way that holds in a rerun, and checks that the rerun came the same way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

from rewritedbg.record.source import Stop
from rewritedbg.report.ir_text import comparable_text
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.pattern_names import UNNAMED


class _Mark(NamedTuple):
    """A pass or an attempt."""

    step: int
    name: str
    full_name: str
    op: str

    def __str__(self) -> str:
        return f"{self.name} on {self.op}"


class _Way:
    """The steps of one process, up to and with the last."""

    def __init__(self, last: Step) -> None:
        self.last, trace = last, last.trace
        turns = list(_turns(trace))
        process = next((number for number, steps in turns if last.number in steps), 0)
        own = (steps for number, steps in turns if number == process)
        self._parts = [range(each.start, min(each.stop, last.number + 1)) for each in own]
        self.passes = list(chain.from_iterable(trace.find("pass", each) for each in self._parts))

    def marks(self, since: int = 0) -> Iterator[_Mark]:
        trace = self.last.trace
        for part in self._parts:
            for step, form, op, _ in trace.outline(range(max(part.start, since), part.stop)):
                if form.kind == "pattern":
                    pattern = trace.patterns[form.detail]
                    yield _Mark(step, pattern.name, _full_name(pattern), trace.op_name(op))
                elif form.kind == "pass":
                    name = f"the pass {trace.texts[form.detail].partition('{')[0]}"
                    yield _Mark(step, name, name, trace.op_name(op))

    def last_leg(self) -> Iterator[_Mark]:
        """From the start of the latest pass."""
        return self.marks(self.passes[-1] if self.passes else 0)

    def ir_before_last_leg(self) -> str:
        """Of the op that the last step's pass runs on; empty outside a pass."""
        if not (around := self.last.enclosing_pass):
            return ""
        return comparable_text(Snapshot(self.last.trace, self.passes[-1] - 1), around.op)


def stop_for(attempt: Step) -> Stop:
    """A step's number would not do: other processes and earlier passes may take more or fewer."""
    assert attempt.pattern
    way, name = _Way(attempt), _full_name(attempt.pattern)
    return Stop(name, len(way.passes), sum(each.full_name == name for each in way.last_leg()))


def departure(attempt: Step, again: Trace, has_stopped: bool, is_input_same: bool) -> str:
    """Where a rerun left the way to an attempt; empty if it has stopped there all the same."""
    old, new = _Way(attempt), _Way(Step(again, len(again))) if len(again) else None
    if not new:
        return _difference(old.marks(), ())
    if strayed := _difference(old.marks(), new.marks()):
        if not 0 < len(old.passes) <= len(new.passes):
            return strayed
        if lately := _difference(old.last_leg(), new.marks(new.passes[len(old.passes) - 1])):
            return lately
        # Some passes work in the order of addresses, and come to the same IR by another way.
        if not (
            has_stopped and (ir := old.ir_before_last_leg()) and ir == new.ir_before_last_leg()
        ):
            return strayed
    if not has_stopped:
        return f"it did not stop at step {attempt.number}"
    if is_input_same and (now := _position(new.last)) != (before := _position(attempt)):
        had = f"the {new.last.op_name} of {now}"
        return f"at step {attempt.number} it had {had}, not that of {before}"
    return ""


def _difference(expected: Iterable[_Mark], found: Iterable[_Mark]) -> str:
    for old, new in zip_longest(expected, found):
        if not old:
            break
        if not new:
            return f"it ended before step {old.step}, {old}"
        if (old.full_name, old.op) != (new.full_name, new.op):
            return f"at step {old.step} it tried {new}, not {old}"
    return ""


def _turns(trace: Trace) -> Iterator[tuple[int, range]]:
    starts = [(before + 1, each.number) for before, each in trace.all(ev.Process)]
    for (start, number), (stop, _) in pairwise([*starts, (len(trace) + 1, 0)]):
        yield number, range(start, stop)


def _full_name(pattern: ev.Pattern) -> str:
    return pattern.full_name or pattern.name.replace(UNNAMED, "")


def _position(step: Step) -> str:
    made = step.trace.node(step.op)
    return f"line {made.line}, column {made.column}" if isinstance(made, ev.Create) else ""
