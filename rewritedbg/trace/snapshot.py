"""The IR as the driver held it once a step's own events were done."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from rewritedbg.trace import events as ev
from rewritedbg.trace.census import Census
from rewritedbg.trace.history import Trace
from rewritedbg.trace.storage import layout
from rewritedbg.trace.storage.columns import Numbers
from rewritedbg.trace.storage.index import BLOCK, REGION


class Location(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class OpState(NamedTuple):
    id: int
    name: str
    operands: ev.Ids
    results: ev.Ids
    successors: ev.Ids
    regions: range
    result_types: tuple[str, ...]
    properties: dict[str, str]
    attributes: dict[str, str]
    location: Location | None


def _position(value: int, values: ev.Ids) -> int:
    """-1 if it is not there. Values that are made together mostly have consecutive ids."""
    if values and 0 <= (guess := value - values[0]) < len(values) and values[guess] == value:
        return guess
    return values.index(value) if value in values else -1


class Snapshot:
    """Free to make, and each question costs only what it looks at."""

    def __init__(self, trace: Trace, step: int) -> None:
        self.trace, self.step = trace, step
        self._index, self._nodes, self._slots = trace._index, trace._nodes, trace._slots

    @property
    def root(self) -> int:
        """The module in view; 0 if the trace has no IR yet."""
        return self.trace.root_at(self.step)

    def version(self, node: int) -> int:
        """A number that is the same at two steps if a node has not changed in place between."""
        if not self._nodes.eventful[node]:
            return 0
        changes = self.trace._changes(node)
        chains = changes.keys["id"]
        row = chains.last(node)
        while changes.steps[row] > self.step:
            row = chains.earlier[row]
        return row

    def state(self, node: int) -> Any:
        """The event that last gave an op or a block its state."""
        trace = self.trace
        if self._nodes.eventful[node] and (row := self.version(node)):
            return trace._listed(trace._changes(node), row)
        return trace.node(node)

    def is_block(self, node: int) -> bool:
        return self._nodes.kinds[node] == BLOCK

    def regions(self, op: int) -> range:
        return layout.regions_of(self._index, op)

    def is_simple(self, node: int) -> bool:
        """Whether a node is an op with no regions."""
        return self._nodes.kinds[node] != BLOCK and self._nodes.kinds[node + 1] != REGION

    def op(self, op: int) -> OpState:
        """An op's state. One that is erased keeps its last, and one not yet made has its first."""
        state, texts = self.state(op), self.trace.texts.at
        made: Any = state if type(state) is ev.Create else self.trace.node(op)
        shape = self.trace.shapes.at(state.shape)
        return OpState(
            op,
            shape.name,
            self.operands_of(state),
            made.results,
            state.successors,
            range(op + 1, op + 1 + shape.regions),
            tuple(texts(each) for each in shape.result_types),
            {name: texts(each) for name, each in shape.properties.items()},
            {name: texts(each) for name, each in shape.attributes.items()},
            self._location(made),
        )

    def _location(self, made: ev.Create) -> Location | None:
        at: ev.Create | ev.Locate = made
        if self._nodes.eventful[made.id]:
            for step, moved in self.trace.about(ev.Locate, "id", made.id):
                if step <= self.step:
                    at = moved
        return Location(self.trace.texts.at(at.file), at.line, at.column) if at.line else None

    def printed(self, op: int) -> str:
        """The op's text, if the producer had that and not its parts."""
        shape: ev.Shape = self.trace.shapes[self.state(op).shape]
        return self.trace.texts[shape.text]

    def operands(self, op: int) -> ev.Ids:
        return self.operands_of(self.state(op))

    def operands_of(self, state: ev.Create | ev.Modify) -> ev.Ids:
        """A subclass may show others than those that the driver held."""
        return state.operands

    def arguments(self, block: int) -> ev.Ids:
        return self.state(block).arguments  # type: ignore[no-any-return]

    def type_of(self, value: int) -> str:
        trace, types = self.trace, self._index.values.types
        if value < len(types) and (lasting := types[value]):
            return trace.texts.at(lasting)
        owner = trace.owner(value)
        made, state = trace.node(owner), self.state(owner)
        if isinstance(made, ev.Create):
            shape: ev.Shape = trace.shapes[state.shape]
            return trace.texts[shape.result_types[_position(value, made.results)]]
        if (position := _position(value, state.arguments)) < 0:  # It comes later, or was removed.
            state = next(each for each in trace.states(owner) if value in each.arguments)
            position = _position(value, state.arguments)
        return trace.texts[state.types[position]]  # type: ignore[no-any-return]

    def _shows(self, slot: int) -> bool:
        return self._slots.born[slot] <= self.step < self._slots.died[slot]

    def _slot(self, node: int) -> int:
        """Where a node stands; failing that, where it last stood or will first stand."""
        slots, slot = self._slots, self._nodes.slots[node]
        while slots.born[slot] > self.step and slots.earlier[slot]:
            slot = slots.earlier[slot]
        return slot

    def region_of(self, node: int) -> int:
        """The region that holds an op or a block; 0 if it is detached."""
        return self._slots.regions[self._slot(node)]

    def parent(self, node: int) -> int:
        """The op that holds an op or a block; 0 if none does."""
        return self._slots.nodes[self._nodes.slots[self.region_of(node)]]

    def ancestors(self, node: int) -> Iterator[int]:
        """The ops around a node, innermost first."""
        while node := self.parent(node):
            yield node

    def block_of(self, op: int) -> int:
        node = op
        while (node := self.previous(node)) and not self.is_block(node):
            pass
        return node

    def exists(self, node: int) -> bool:
        """Whether a node has been made, and neither it nor an op around it is erased."""
        return all(self._shows(self._slot(each)) for each in (node, *self.ancestors(node)))

    def next(self, node: int) -> int:
        """The op or label after a node, or the first in a region; 0 at the region's end."""
        return self._neighbour(node, self._slots.after)

    def previous(self, node: int) -> int:
        """The op or label before a node, or the last in a region; 0 at the region's start."""
        return self._neighbour(node, self._slots.before)

    def _neighbour(self, node: int, links: Numbers) -> int:
        slot = self._slot(node)
        anchor = self._nodes.slots[self._slots.regions[slot]]
        while (slot := links[slot]) != anchor:
            if self._shows(slot):
                return self._slots.nodes[slot]
        return 0

    def contents(self, region: int) -> Iterator[int]:
        """A region's block labels and ops, in order."""
        return layout.contents(self._index, region, self.step)

    def block_count(self, op: int) -> int:
        return sum(self.is_block(e) for region in self.regions(op) for e in self.contents(region))

    def walk(self, op: int) -> Iterator[int]:
        """An op and all the ops inside it, in printed order."""
        return layout.walk(self._index, op, self.step)

    def ever_inside(self, op: int) -> Iterator[int]:
        """The ops and blocks inside an op, with those that last stood or will first stand there."""
        slots, pending = self._slots, list(self.regions(op))
        while pending:
            slot = anchor = self._nodes.slots[pending.pop()]
            while (slot := slots.after[slot]) != anchor:
                if self._slot(node := slots.nodes[slot]) == slot:
                    yield node
                    pending += self.regions(node)

    def census(self) -> Census:
        """All the ops of the module. At a trace's last step, that needs no walk."""
        if self.step == len(self.trace):
            return Census(self.trace, self.trace._summary.census)
        return Census.of(self.trace, self.walk(self.root) if self.root else ())

    def users(self, value: int) -> Iterator[int]:
        """The ops that use a value, those that wait for the commit included."""
        for op in self.trace.ever_used_by(value):
            if self.exists(op) and value in self.operands(op):
                yield op

    def replaced_at(self, op: int) -> int | None:
        """The step that replaced this very op, if that has happened and was not undone."""
        for step in self.trace.replacing_steps(op) if self._nodes.eventful[op] else ():
            if self.trace.stands(step, self.step):
                return step
        return None

    def is_doomed(self, op: int) -> bool:
        """Whether the commit will erase an op: it is replaced, or lies in one that is."""
        return any(self.replaced_at(each) is not None for each in (op, *self.ancestors(op)))
