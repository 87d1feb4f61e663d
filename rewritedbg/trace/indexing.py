"""The one pass over a trace's events, after which any step can be looked at directly."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from sys import intern
from typing import Any, get_args

from rewritedbg.runtime import bulk_work
from rewritedbg.trace import events as ev
from rewritedbg.trace.errors import Dangling
from rewritedbg.trace.layout import NEVER, Layout

ByKind = defaultdict[type, list[Any]]


@dataclass
class ConversionRun:
    """One run of the driver, and the steps that it spans."""

    event: ev.Conversion
    first: int
    last: int = NEVER
    succeeded: bool | None = None
    answers: dict[ev.ConvertType, int] = field(default_factory=dict)
    """The type converter's, each with the step that first got it."""


class IndexedEvents:
    """A *position* is an index into `events`."""

    def __init__(self) -> None:
        self.events: list[ev.Event] = []
        self.texts = [""]
        self.shapes = [ev.Shape("")]
        self.patterns = [ev.Pattern("")]
        self.ops: list[ev.Create] = []
        """The event that made each op."""
        self.layout = Layout()
        self.starts = array("i", [-1])
        """The position of each step's first event."""
        self.parents = array("i", [0])
        self.top_steps: list[int] = []
        """The steps that are nested in no other."""
        self.steps_of_kind: dict[str, list[int]] = {"pass": [], "commit": [], "cast": []}
        """The numbers of the steps of the kinds that every view needs."""
        self.outcomes: dict[int, ev.Outcome] = {}
        self.undone: dict[int, int] = {}
        """For a step whose work was undone, the step at which that happened."""
        self.conversions: list[ConversionRun] = []
        self.changes: defaultdict[int, list[int]] = defaultdict(list)
        """For a node, the positions of its `Modify` or `Arguments` events."""
        self._positions: defaultdict[type, array[int]] = defaultdict(lambda: array("i"))
        self._running: list[ConversionRun] = []
        self._open_steps, self._depth = {-1: 0}, -1
        # One object for each number of a table's entry.
        self._text_numbers, self._shape_numbers, self._pattern_numbers = [0], [0], [0]
        self._details = {
            kind: self._pattern_numbers if kind == "pattern" else self._text_numbers
            for kind in get_args(ev.StepKind)
        }
        self._shared: dict[Any, Any] = {}
        self.owners: dict[int, int] = {}
        """The op or block that defines each value."""

    def extend(self, events: Sequence[ev.Event]) -> ByKind:
        """Take in more events. Look at the trace only once it has them all.

        Steps, the places of nodes and the counts of results are checked here. Returns the events
        with more to check.
        """
        first = len(self.events)
        self.events += events
        with bulk_work():
            unchecked = self._index(events, first)
        self.ops += unchecked[ev.Create]
        return unchecked

    def _index(self, events: Sequence[ev.Event], first: int) -> ByKind:
        # This loop sees millions of events, so the common ones come first and names are local.
        # Assignments that seem idle swap a decoded object for an equal one that is already held,
        # to save memory.
        unchecked: ByKind = defaultdict(list)
        creates, remaps, replaces = unchecked[ev.Create], unchecked[ev.Remap], unchecked[ev.Replace]
        shared, details, open_steps = self._shared.setdefault, self._details, self._open_steps
        layout, slots, owners, shapes = self.layout, self.layout.slots, self.owners, self.shapes
        starts, parents, listed = self.starts, self.parents, self.steps_of_kind
        shape_numbers, replaced = self._shape_numbers, self._positions[ev.Replace]
        step_type, create_type, outcome_type = ev.Step, ev.Create, ev.Outcome
        step, position, depth = len(self), first, self._depth
        event: Any
        op: Any = slots[0].node
        try:
            for position, event in enumerate(events, first):
                kind = type(event)
                if kind is step_type:
                    step += 1
                    op = slots[event.op].node
                    if event.depth > depth + 1 or type(op) is not create_type:
                        raise LookupError
                    depth, event.op = event.depth, op.id
                    event.detail = details[event.kind][event.detail]
                    starts.append(position)
                    parents.append(open_steps[depth - 1])
                    open_steps[depth] = step
                    if event.kind in listed:
                        listed[event.kind].append(step)
                    if not depth:
                        self.top_steps.append(step)
                elif kind is create_type:
                    node, results, shape = event.id, event.results, shapes[event.shape]
                    if node in slots or len(results) != len(shape.result_types):
                        raise LookupError
                    creates.append(event)
                    before = layout.place(event, event.after, step).prev
                    if before.region != event.after:
                        event.after = before.node.id
                    event.shape = shape_numbers[event.shape]
                    if event.line == op.line:
                        event.line = op.line
                    for result in results:
                        owners[result] = node
                    if shape.regions:
                        layout.add_regions(event, shape.regions)
                elif kind is ev.ConvertType or kind is outcome_type:
                    held = self.events[position] = shared(event, event)
                    if held is event:
                        unchecked[kind].append(event)
                    if kind is outcome_type:
                        self.outcomes[ended := open_steps[event.depth]] = held
                        if event.outcome in ev.UNDOING:
                            self._mark_undone(ended, step)
                    elif self._running:
                        self._running[-1].answers.setdefault(held, step)
                elif kind is ev.Erase:
                    event.id = layout.erase(event.id, step).node.id
                elif kind is ev.Replace:
                    op, count = slots[event.op].node, len(event.packed)
                    if type(op) is not create_type or (count and count != len(op.results)):
                        raise LookupError
                    event.op = op.id
                    replaces.append(event)
                    replaced.append(position)
                elif kind is ev.Remap:
                    remaps.append(event)
                else:
                    unchecked[kind].append(event)
                    self._index_rare(event, position, step)
        except LookupError:
            raise Dangling(position) from None
        self._depth = depth
        return unchecked

    def _index_rare(self, event: Any, position: int, step: int) -> None:
        kind = type(event)
        is_change = kind is ev.Modify or kind is ev.Arguments
        (self.changes[event.id] if is_change else self._positions[kind]).append(position)
        if kind is ev.Move:
            self.layout.move(event.first, event.last, event.after, step)
        elif kind is ev.Block or kind is ev.Arguments:
            if kind is ev.Block:
                if event.id in self.layout.slots:
                    raise LookupError
                self.layout.place(event, event.after, step)
            for argument in event.arguments:
                self.owners[argument] = event.id
        elif kind is ev.Names:
            event.values.update(zip(event.values, map(intern, event.values.values()), strict=True))
        elif kind is ev.Shape:
            self._shape_numbers.append(len(self.shapes))
            self.shapes.append(event)
        elif kind is ev.Text:
            self._text_numbers.append(len(self.texts))
            self.texts.append(event.text)
        elif kind is ev.Pattern:
            self._pattern_numbers.append(len(self.patterns))
            self.patterns.append(event)
        elif kind is ev.Conversion:
            self.conversions.append(run := ConversionRun(event, step + 1))
            self._running.append(run)
        elif kind is ev.ConversionEnd:
            self._end_conversion(event.succeeded, step)

    def _end_conversion(self, succeeded: bool, step: int) -> None:
        run = self._running.pop()
        run.last, run.succeeded = step, succeeded
        if step and self.step_event(step).kind == "rollback" and not succeeded:
            self._mark_undone(run.first, step)

    def _mark_undone(self, first: int, last: int) -> None:
        for step in range(first, last + 1):
            self.undone.setdefault(step, last)

    def __len__(self) -> int:
        """The number of steps."""
        return len(self.starts) - 1

    def step_event(self, step: int) -> ev.Step:
        event = self.events[self.starts[step]]
        assert isinstance(event, ev.Step)
        return event
