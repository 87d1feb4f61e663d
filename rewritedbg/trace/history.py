"""A whole trace, and what can be asked of it that is the same at every step."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from rewritedbg.runtime import bulk_work
from rewritedbg.trace import events as ev
from rewritedbg.trace.errors import TraceError
from rewritedbg.trace.indexing import ByKind, ConversionRun, IndexedEvents
from rewritedbg.trace.layout import NEVER

E = TypeVar("E")
_NAME_PREFIXES = ("", "v", "n", "t", "new", "new_")


class Trace(IndexedEvents):
    """Steps count from 1. Step 0 stands for the input, before anything ran.

    Read steps through `Step` and the IR through `Snapshot`. Ask the rest in step numbers, of the
    methods here: positions, and the tables of `IndexedEvents`, are the storage's own.
    """

    def __init__(self, header: ev.Header, events: Sequence[ev.Event] = ()) -> None:
        super().__init__()
        self.header = header
        self.extend(events)

    def extend(self, events: Sequence[ev.Event]) -> ByKind:
        by_kind = super().extend(events)
        for revised in by_kind.get(ev.Revised, ()):
            self.header = revised.header
        return by_kind

    @property
    def end(self) -> ev.End | None:
        """How the run ended; `None` if the trace was cut."""
        last = self.events[-1] if self.events else None
        return last if isinstance(last, ev.End) else None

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

    def _within(self, kind: type, steps: range | None) -> Sequence[int]:
        positions = self._positions[kind]
        if steps is None:
            return positions
        steps = range(len(self) + 1)[steps.start : steps.stop]
        if not steps:
            return ()
        ends = self.starts[steps.start], self.end_of(steps[-1])
        return positions[slice(*(bisect_left(positions, each) for each in ends))]

    def each(self, kind: type[E], steps: range | None = None) -> Iterator[E]:
        """The events of a kind that `positions` knows, in some steps or in all."""
        events: list[Any] = self.events
        return map(events.__getitem__, self._within(kind, steps))

    def all(self, kind: type[E], steps: range | None = None) -> Iterator[tuple[int, E]]:
        """As `each`, with their steps."""
        numbers = map(self.step_at, self._within(kind, steps))
        return zip(numbers, self.each(kind, steps), strict=True)

    def count(self, kind: type[ev.Event], steps: range | None = None) -> int:
        """How many `each` would give."""
        return len(self._within(kind, steps))

    def find(
        self,
        kind: ev.StepKind,
        steps: range | None = None,
        *,
        outcome: ev.StepOutcome | None = None,
        detail: int | None = None,
    ) -> Iterator[int]:
        """The steps of a kind, in order. `detail` is the number of a pattern or a text."""
        numbers = range(1, len(self) + 1)
        if steps is not None:
            numbers = range(max(steps.start, 1), min(steps.stop, numbers.stop))
        listed = self.steps_of_kind.get(kind)
        for number in numbers if listed is None else filter(numbers.__contains__, listed):
            event = self.step_event(number)
            fits = event.kind == kind and detail in (None, event.detail)
            if fits and outcome in (None, self.outcomes.get(number, event).outcome):
                yield number

    def op_at(self, step: int) -> int:
        """The op that a step is about; 0 if there is none, as at step 0."""
        return self.step_event(step).op if step else 0

    def steps_on(self, op: int) -> list[int]:
        """The steps that are about an op, in order."""
        return self._steps_by_op.get(op, [])

    def undone_at(self, step: int) -> int | None:
        """The step by which a step's work was undone, if it was."""
        return self.undone.get(step)

    def changing_steps(self, node: int) -> list[int]:
        """The step of each change in place to an op or to a block's arguments."""
        return list(map(self.step_at, self.changes.get(node, ())))

    def replacing_steps(self, op: int) -> list[int]:
        """The steps that replaced an op, those that were undone included."""
        return list(map(self.step_at, self.replacements(op)))

    def cast_event(self, op: int) -> ev.Cast | None:
        """What the driver said of an op, if it is one of its own casts."""
        return self._casts.get(op)

    def is_named(self, value: int) -> bool:
        """Whether a value's name is the source's own."""
        return value in self._value_names[0]

    def conversions_in(self, steps: range) -> Sequence[ConversionRun]:
        """The runs of the driver that begin in these steps."""
        runs, ends = self.conversions, (steps.start, steps.stop)
        return runs[slice(*(bisect_left(runs, each, key=lambda run: run.first) for each in ends))]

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

    def values_used_more_than(self, times: int) -> list[int]:
        return [value for value, users in self._users.items() if len(users) > times]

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
        """Every event that gives an op's state, and those that change a block's."""
        yield from self.ops
        yield from (self.events[at] for changes in self.changes.values() for at in changes)

    @cached_property
    def _steps_by_op(self) -> dict[int, list[int]]:
        found: defaultdict[int, list[int]] = defaultdict(list)
        for number in range(1, len(self) + 1):
            found[self.step_event(number).op].append(number)
        return found

    @cached_property
    def _casts(self) -> dict[int, ev.Cast]:
        return {event.op: event for event in self.each(ev.Cast)}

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
        tables = [each.values for each in self.each(ev.Names)]
        names = tables[0] if len(tables) == 1 else {k: v for t in tables for k, v in t.items()}
        return names, _free_prefix(names, _NAME_PREFIXES)

    @cached_property
    def _block_names(self) -> defaultdict[int, str]:
        names = {key: name for each in self.each(ev.Names) for key, name in each.blocks.items()}
        prefix = _free_prefix(names, ("bb", "b", "block", "new"))
        unnamed = (block.id for block in self.each(ev.Block) if block.id not in names)
        made_up = {block: f"{prefix}{number}" for number, block in enumerate(unnamed)}
        return defaultdict(lambda: "?", names | made_up)


def _free_prefix(names: dict[int, str], choices: tuple[str, ...]) -> str:
    """A prefix for numbered names that cannot be mistaken for the source's own."""
    listing = "\n".join(names.values())
    free = (each for each in choices if not re.search(rf"(?m)^{each}\d+$", listing))
    return next(free, "_" + choices[-1])
