"""One step of a trace, and its place among the others."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from rewritedbg.trace import events as ev
from rewritedbg.trace.history import Trace

E = TypeVar("E")


class Step:
    """A light view: make one whenever it is needed."""

    __slots__ = (
        "_reason",
        "depth",
        "detail_number",
        "ground",
        "kind",
        "line",
        "number",
        "op",
        "outcome",
        "trace",
    )

    kind: ev.StepKind
    depth: int
    outcome: ev.StepOutcome
    detail_number: int
    """The number of its pattern; for other steps, of its text."""
    line: int
    """The line of the pattern's file that declined; 0 if none is known."""
    ground: ev.Ground | None
    """The kind of its reason; `None` if only the words say."""

    def __init__(self, trace: Trace, number: int) -> None:
        self.trace, self.number, self.op = trace, number, trace.op_at(number)
        form = trace.form(number)
        self.kind, self.depth, self.outcome, self.detail_number, self._reason = form[:5]
        self.line, self.ground = form.line, form.ground

    def __repr__(self) -> str:
        return f"Step({self.number}, {self.kind}, {self.op_name}, {self.outcome})"

    @property
    def op_name(self) -> str:
        return self.trace.op_name(self.op)

    @property
    def reason(self) -> str | None:
        return self.trace.texts[self._reason] if self._reason else None

    @property
    def pattern(self) -> ev.Pattern | None:
        return self.trace.patterns[self.detail_number] if self.kind == "pattern" else None

    @property
    def detail(self) -> str:
        """A pattern's or a pass's name, a verdict's rule, or a remark."""
        pattern = self.pattern
        return pattern.name if pattern else self.trace.texts[self.detail_number]

    @property
    def parent(self) -> Step | None:
        parent = self.trace.parent_of(self.number)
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
        return self.trace.last_within(self.number)

    @property
    def span(self) -> range:
        """This step and those inside it."""
        return range(self.number, self.last_nested + 1)

    @property
    def own(self) -> range:
        """This step alone, for the queries that take a range."""
        return range(self.number, self.number + 1)

    def children(self) -> Iterator[Step]:
        trace, number = self.trace, self.number + 1
        while number <= len(trace) and trace.parent_of(number) == self.number:
            yield Step(trace, number)
            number = trace.last_within(number) + 1

    @property
    def legalized(self) -> bool:
        """For a verdict: whether the op was legal, or a fold or a pattern dealt with it."""
        if self.outcome in ("legal", "ignored"):
            return True
        return any(child.outcome in ("applied", "folded") for child in self.children())

    @property
    def event_count(self) -> int:
        """Of its own events. A commit can have very many."""
        return len(self.trace._positions(self.own)) - 1

    def all_events(self) -> Iterator[ev.Event]:
        """The step's own events, without those of the steps inside it."""
        return islice(self.trace.events_in(self.own), 1, None)

    def events(self, kind: type[E]) -> Iterator[E]:
        """Those of one kind."""
        return (event for event in self.all_events() if isinstance(event, kind))


def steps(trace: Trace) -> Iterator[Step]:
    return (Step(trace, number) for number in range(1, len(trace) + 1))
