"""One step of a trace, and its place among the others."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import TypeVar

from rewritedbg.trace import events as ev
from rewritedbg.trace.history import Trace

E = TypeVar("E")


class Step:
    """A light view: make one whenever it is needed."""

    __slots__ = ("_event", "depth", "kind", "number", "op", "trace")

    def __init__(self, trace: Trace, number: int) -> None:
        self.trace, self.number = trace, number
        self._event = event = trace.step_event(number)
        self.kind, self.depth, self.op = event.kind, event.depth, event.op

    def __repr__(self) -> str:
        return f"Step({self.number}, {self.kind}, {self.op_name}, {self.outcome})"

    @property
    def op_name(self) -> str:
        return self.trace.op_name(self.op)

    @property
    def outcome(self) -> ev.StepOutcome:
        return self.trace.outcomes.get(self.number, self._event).outcome

    @property
    def reason(self) -> str | None:
        ending = self.trace.outcomes.get(self.number)
        return self.trace.texts[ending.reason] if ending and ending.reason else None

    @property
    def line(self) -> int:
        """The line of the pattern's file that declined; 0 if none is known."""
        ending = self.trace.outcomes.get(self.number)
        return ending.line if ending else 0

    @property
    def detail_number(self) -> int:
        """The number of its pattern; for other steps, of its text."""
        return self._event.detail

    @property
    def pattern(self) -> ev.Pattern | None:
        return self.trace.patterns[self._event.detail] if self.kind == "pattern" else None

    @property
    def detail(self) -> str:
        """A pattern's or a pass's name, a verdict's rule, or a remark."""
        pattern = self.pattern
        return pattern.name if pattern else self.trace.texts[self._event.detail]

    @property
    def parent(self) -> Step | None:
        parent = self.trace.parents[self.number]
        return Step(self.trace, parent) if parent else None

    @property
    def enclosing_pass(self) -> Step | None:
        """The innermost pass that holds this step, or is it."""
        step: Step | None = self
        while step and step.kind != "pass":
            step = step.parent
        return step

    @property
    def last_nested(self) -> int:
        """The number of the last step inside this one; its own if there is none."""
        trace, count = self.trace, len(self.trace)
        if not self.depth:
            following = bisect_right(trace.top_steps, self.number)
            return trace.top_steps[following] - 1 if following < len(trace.top_steps) else count
        last = self.number
        while last < count and trace.parents[last + 1] >= self.number:
            last += 1
        return last

    def children(self) -> Iterator[Step]:
        trace = self.trace
        for number in range(self.number + 1, len(trace) + 1):
            if trace.parents[number] < self.number:
                return
            if trace.parents[number] == self.number:
                yield Step(trace, number)

    @property
    def legalized(self) -> bool:
        """For a verdict: whether the op was legal, or a fold or a pattern dealt with it."""
        if self.outcome in ("legal", "ignored"):
            return True
        return any(child.outcome in ("applied", "folded") for child in self.children())

    @property
    def positions(self) -> range:
        """Where the step's own events are. A commit can have very many."""
        return range(self.trace.starts[self.number] + 1, self.trace.end_of(self.number))

    def events(self, kind: type[E]) -> Iterator[E]:
        """The step's own events of one kind, without those of the steps inside it."""
        events = self.trace.events
        return (event for at in self.positions if isinstance(event := events[at], kind))


def steps(trace: Trace) -> Iterator[Step]:
    return (Step(trace, number) for number in range(1, len(trace) + 1))
