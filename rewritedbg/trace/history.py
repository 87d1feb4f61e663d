"""A whole trace, indexed in one pass so that any step can be looked at directly."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from rewritedbg.runtime import bulk_work
from rewritedbg.trace import events as ev
from rewritedbg.trace.errors import TraceError, dangling
from rewritedbg.trace.layout import NEVER, Layout

E = TypeVar("E")
ByKind = defaultdict[type, list[Any]]
_MOST_SHARED = 1 << 15
_NAME_PREFIXES = ("", "v", "n", "t", "new", "new_")


@dataclass
class ConversionRun:
    """One run of the driver, and the steps that it spans."""

    event: ev.Conversion
    first: int
    last: int = NEVER
    succeeded: bool | None = None


class Trace:
    """Steps count from 1. Step 0 stands for the input, before anything ran.

    A *position* is an index into `events`. Read steps through `Step` and the IR through `Snapshot`.
    """

    def __init__(self, header: ev.Header, events: Sequence[ev.Event] = ()) -> None:
        self.header = header
        self.events: list[ev.Event] = []
        self.texts = [""]
        self.shapes = [ev.Shape("")]
        self.patterns = [ev.Pattern("")]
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
        self._open_steps, self._depth = {-1: 0}, -1
        self._numbers = [0]
        """One object for each number of a text or a pattern."""
        self._shared: dict[Any, Any] = {}
        self.owners: dict[int, int] = {}
        """The op or block that defines each value."""
        self.extend(events)

    def extend(self, events: Sequence[ev.Event]) -> ByKind:
        """Take in more events. Look at the trace only once it has them all.

        Steps and the places of nodes are checked here. Returns the events with more to check.
        """
        first = len(self.events)
        self.events += events
        with bulk_work():
            unchecked = self._index(events, first)
        if len(self._shared) > _MOST_SHARED:  # Repeats come close together.
            self._shared.clear()
        return unchecked

    def _index(self, events: Sequence[ev.Event], first: int) -> ByKind:
        # This loop sees millions of events, so the common ones come first and names are local.
        # Assignments that seem idle swap a decoded object for an equal one that is already held,
        # which saves a fifth of the memory.
        unchecked: ByKind = defaultdict(list)
        shared, shapes, starts, parents = (
            self._shared.setdefault,
            self.shapes,
            self.starts,
            self.parents,
        )
        place, slots, open_steps = self.layout.place, self.layout.slots, self._open_steps
        positions, outcomes, owners = self._positions, self.outcomes, self.owners
        texts, patterns, numbers = self.texts, self.patterns, self._numbers
        listed = self.steps_of_kind
        step_type, create_type, creates = ev.Step, ev.Create, unchecked[ev.Create]
        step, position, depth = len(self), first, self._depth
        event: Any
        try:
            for position, event in enumerate(events, first):
                kind = type(event)
                if kind is step_type:
                    step += 1
                    op, detail = slots[event.op].node, event.detail
                    table = patterns if event.kind == "pattern" else texts
                    if (
                        event.depth > depth + 1
                        or type(op) is not create_type
                        or detail >= len(table)
                    ):
                        raise LookupError
                    event.op, event.detail, depth = op.id, numbers[detail], event.depth
                    starts.append(position)
                    parents.append(open_steps[depth - 1])
                    open_steps[depth] = step
                    if event.kind in listed:
                        listed[event.kind].append(step)
                    if not depth:
                        self.top_steps.append(step)
                elif kind is create_type:
                    if event.id in slots:
                        raise LookupError
                    creates.append(event)
                    before = place(event, event.after, step).prev.node.id
                    event.after = before if before == event.after else event.after
                    event.shape = shared(event.shape, event.shape)
                    event.line = shared(event.line, event.line)
                    event.operands = shared(event.operands, event.operands)
                    for result in shared(event.results, event.results):
                        owners[result] = event.id
                    if regions := shapes[event.shape].regions:
                        for region in range(event.id + 1, event.id + 1 + regions):
                            self.layout.add_region(region, event)
                elif kind is ev.ConvertType or kind is ev.Outcome:
                    held = self.events[position] = shared(event, event)
                    if held is event:
                        unchecked[kind].append(event)
                    if kind is ev.Outcome:
                        outcomes[ended := open_steps[event.depth]] = held
                        if event.outcome in ("declined", "rolled-back"):
                            self._mark_undone(ended, step)
                elif kind is ev.Erase:
                    event.id = self.layout.erase(event.id, step).node.id
                else:
                    unchecked[kind].append(event)
                    if kind is ev.Replace:
                        positions[kind].append(position)
                        event.op = slots[event.op].node.id
                        event.values = tuple(map(shared, event.values, event.values))
                    elif kind is ev.Remap:
                        event.operands = tuple(map(shared, event.operands, event.operands))
                    elif kind is ev.Modify or kind is ev.Arguments:
                        self.changes[event.id].append(position)
                        if kind is ev.Arguments:
                            owners.update(dict.fromkeys(event.arguments, event.id))
                    else:
                        positions[kind].append(position)
                        if kind is not ev.Map and kind is not ev.Cast:
                            self._index_rare(event, step)
        except LookupError:
            raise dangling(position) from None
        self._depth = depth
        return unchecked

    def _index_rare(self, event: ev.Event, step: int) -> None:
        match event:
            case ev.Block():
                if event.id in self.layout.slots:
                    raise LookupError
                self.layout.place(event, event.after, step)
                for argument in event.arguments:
                    self.owners[argument] = event.id
            case ev.Move():
                self.layout.move(event.first, event.last, event.after, step)
            case ev.Text():
                self.texts.append(event.text)
                self._numbers.append(len(self._numbers))
            case ev.Shape():
                self.shapes.append(event)
            case ev.Pattern():
                self.patterns.append(event)
                self._numbers.append(len(self._numbers))
            case ev.Conversion():
                self.conversions.append(ConversionRun(event, step + 1))
            case ev.ConversionEnd():
                run = next((run for run in reversed(self.conversions) if run.last == NEVER), None)
                if run is None:
                    raise LookupError
                run.last, run.succeeded = step, event.succeeded
                if step and self.step_event(step).kind == "rollback" and not event.succeeded:
                    self._mark_undone(run.first, step)

    def _mark_undone(self, first: int, last: int) -> None:
        for step in range(first, last + 1):
            self.undone.setdefault(step, last)

    def __len__(self) -> int:
        """The number of steps."""
        return len(self.starts) - 1

    @property
    def end(self) -> ev.End | None:
        """How the run ended; `None` if the trace was cut."""
        last = self.events[-1] if self.events else None
        return last if isinstance(last, ev.End) else None

    def step_event(self, step: int) -> ev.Step:
        event = self.events[self.starts[step]]
        assert isinstance(event, ev.Step)
        return event

    def step_at(self, position: int) -> int:
        """The step that an event belongs to."""
        return bisect_right(self.starts, position) - 1

    def end_of(self, step: int) -> int:
        """The position just past a step's own events."""
        return self.starts[step + 1] if step < len(self) else len(self.events)

    def positions(self, kind: type[ev.Event]) -> Sequence[int]:
        """Where the events of one kind are.

        Not for `Step`, `Outcome`, `Create`, `Erase`, `Modify`, `Arguments`, `Remap` and
        `ConvertType`, which are reached through their step or node.
        """
        return self._positions[kind]

    def all(self, kind: type[E]) -> Iterator[tuple[int, E]]:
        """Each event of a kind that `positions` knows, with its step."""
        for position in self._positions[kind]:
            event = self.events[position]
            assert isinstance(event, kind)
            yield self.step_at(position), event

    def conversion_at(self, step: int) -> ConversionRun | None:
        """The innermost run of the driver that a step lies in."""
        begun = bisect_right(self.conversions, step, key=lambda run: run.first)
        runs = (self.conversions[index] for index in reversed(range(begun)))
        return next((run for run in runs if step <= run.last), None)

    def stands(self, step: int, at: int) -> bool:
        """Whether what `step` did has been done, and not undone, by the step `at`."""
        return step <= at < self.undone.get(step, NEVER)

    def node(self, node: int) -> ev.Create | ev.Block:
        """The event that made an op or a block; for a region, the one that made its op."""
        try:
            return self.layout.slots[node].node
        except KeyError:
            raise TraceError(f"the trace is damaged: it never defines node {node}") from None

    def birth(self, node: int) -> int:
        """The step that made an op or a block."""
        slot = self.layout.slots[self.node(node).id]
        while slot.earlier:
            slot = slot.earlier
        return slot.born

    def death(self, node: int) -> int | None:
        """The step that erased this very node for good, if any did."""
        slot = self.layout.slots[self.node(node).id]
        return slot.died if slot.erased else None

    def op_name(self, op: int) -> str:
        event = self.node(op)
        return self.shapes[event.shape].name if isinstance(event, ev.Create) else ""

    def owner(self, value: int) -> int:
        """The op or block that defines a value."""
        try:
            return self.owners[value]
        except KeyError:
            raise TraceError(f"the trace is damaged: it never defines value {value}") from None

    def value_name(self, value: int) -> str:
        """The one name that a value has from its birth to the end."""
        names, prefix = self._value_names
        return "%" + (names.get(value) or f"{prefix}{value}")

    def block_name(self, block: int) -> str:
        return "^" + self._block_names[block]

    def ever_used_by(self, value: int) -> list[int]:
        """The ops that have the value as an operand at some step, oldest first."""
        return list(dict.fromkeys(self._users.get(value, ())))

    def replacements(self, op: int) -> list[int]:
        """The positions of an op's `Replace` events."""
        positions, position = [], self._replacements[0].get(op)
        while position is not None:
            positions.append(position)
            position = self._replacements[1].get(position)
        return positions[::-1]

    def prepare(self) -> None:
        """Build now the indexes that are otherwise built on first use."""
        with bulk_work():
            _ = self._users, self._replacements, self._value_names, self._block_names

    def _states(self) -> Iterator[Any]:
        """Every event that gives a node's state."""
        yield from (slot.node for slot in self.layout.slots.values())
        yield from (self.events[at] for changes in self.changes.values() for at in changes)

    @cached_property
    def _users(self) -> dict[int, list[int]]:
        users: defaultdict[int, list[int]] = defaultdict(list)
        for event in self._states():
            for value in getattr(event, "operands", ()):
                users[value].append(event.id)
        return users

    @cached_property
    def _replacements(self) -> tuple[dict[int, int], dict[int, int]]:
        """Each op's last `Replace`, and for the few that follow an undone one, the one before."""
        last: dict[int, int] = {}
        earlier: dict[int, int] = {}
        events: list[Any] = self.events
        for position in self._positions[ev.Replace]:
            if (op := events[position].op) in last:
                earlier[position] = last[op]
            last[op] = position
        return last, earlier

    @cached_property
    def _value_names(self) -> tuple[dict[int, str], str]:
        tables = [each.values for _, each in self.all(ev.Names)]
        names = tables[0] if len(tables) == 1 else {k: v for t in tables for k, v in t.items()}
        return names, _free_prefix(names, _NAME_PREFIXES)

    @cached_property
    def _block_names(self) -> defaultdict[int, str]:
        names = {key: name for _, each in self.all(ev.Names) for key, name in each.blocks.items()}
        prefix = _free_prefix(names, ("bb", "b", "block", "new"))
        unnamed = (block.id for _, block in self.all(ev.Block) if block.id not in names)
        made_up = {block: f"{prefix}{number}" for number, block in enumerate(unnamed)}
        return defaultdict(lambda: "?", names | made_up)


def _free_prefix(names: dict[int, str], choices: tuple[str, ...]) -> str:
    """A prefix for numbered names that cannot be mistaken for the source's own."""
    listing = "\n".join(names.values())
    free = (each for each in choices if not re.search(rf"(?m)^{each}\d+$", listing))
    return next(free, "_" + choices[-1])
