"""Where every op and block stood at every step.

Each stay of a node in one place is a slot with the steps of its birth and death. Slots are never
unlinked, so a region at any step is its ring of slots, less those not alive then. Nothing has to
be applied or undone to look at a step, and a jump costs no more than a single step.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence, Set

from msgspec.structs import astuple

from rewritedbg.trace import events as ev
from rewritedbg.trace.errors import Dangling
from rewritedbg.trace.storage.batch import Batch
from rewritedbg.trace.storage.columns import NEVER, pad
from rewritedbg.trace.storage.index import BLOCK, OP, REGION, Index

_SPARE = 1 << 10


class Layout:
    def __init__(self, index: Index, shapes: Sequence[ev.Shape]) -> None:
        self._nodes, self._slots, self._shapes = index.nodes, index.slots, shapes
        self._spare = self._ahead = 0

    def edit(self, batch: Batch) -> None:
        # Room for slots is made ahead and in bulk, since to set is quicker than to append.
        nodes, slots, shapes = self._nodes, self._slots, self._shapes
        kinds, latest, positions = nodes.kinds, nodes.slots, nodes.positions
        shapes_of, lines = nodes.shapes, nodes.lines
        regions, born, died = slots.regions, slots.born, slots.died
        holding, before, after = slots.nodes, slots.before, slots.after
        edits, id_limit, made = batch.edits, batch.id_limit, batch.of[ev.Create]
        erase_type, move_type, create_type = ev.Erase, ev.Move, ev.Create
        slot, size, position = len(holding), self._grow(0, 0), 0
        self._spare, self._ahead = 0, len(edits)
        self._make_room(0)
        try:
            for event, step, position in edits:
                kind = type(event)
                if kind is erase_type:
                    if not 0 < kinds[event.id] < REGION:
                        raise LookupError
                    if died[erased := latest[event.id]] == NEVER:
                        died[erased] = step
                    continue
                if kind is move_type:
                    slot = self._move(event, step, slot)
                    continue
                node, previous = event.id, latest[event.after]
                if node + 1 >= size:
                    size = self._grow(node, id_limit)
                if kinds[node] or not previous:
                    raise LookupError
                following = after[previous]
                holding[slot], regions[slot], born[slot] = node, regions[previous], step
                before[slot], after[slot] = previous, following
                after[previous] = before[following] = latest[node] = slot
                positions[node] = position
                slot += 1
                if kind is create_type:
                    kinds[node], shapes_of[node], lines[node] = OP, event.shape, event.line
                    made.append(event)
                    if count := shapes[event.shape].regions:
                        size = self._grow(node + count, id_limit)
                        slot = self._add_regions(node, count, slot)
                else:
                    kinds[node] = BLOCK
                    batch.placed[kind].append((event, step, position))
                    batch.of[kind].append(event)
        except (LookupError, OverflowError):
            raise Dangling(position) from None
        for column in astuple(slots):
            del column[slot:]

    def _make_room(self, count: int) -> None:
        """For `count` slots, beyond one for each edit of the batch."""
        self._spare -= count
        if self._spare <= 0:
            slots, more = self._slots, self._ahead + _SPARE - self._spare
            size = len(slots.nodes) + more
            for column in astuple(slots):
                pad(column, size, NEVER if column is slots.died else 0)
            self._spare, self._ahead = _SPARE, 0

    def _grow(self, node: int, id_limit: int) -> int:
        nodes = self._nodes
        if node > id_limit:
            raise LookupError
        if node + 1 >= len(nodes.slots):  # The id after an op tells if it has regions.
            for column in astuple(nodes):
                pad(column, node + _SPARE)
        return len(nodes.slots)

    def _add_regions(self, op: int, count: int, slot: int) -> int:
        nodes, slots = self._nodes, self._slots
        self._make_room(count)
        for region in range(op + 1, op + 1 + count):
            if nodes.kinds[region]:
                raise LookupError
            nodes.kinds[region], nodes.positions[region] = REGION, nodes.positions[op]
            slots.nodes[slot], slots.regions[slot] = op, region
            slots.before[slot] = slots.after[slot] = nodes.slots[region] = slot
            slot += 1
        return slot

    def _move(self, move: ev.Move, step: int, slot: int) -> int:
        slots, latest = self._slots, self._nodes.slots
        holding, died, before, after = slots.nodes, slots.died, slots.before, slots.after
        old, end, previous = latest[move.first], latest[move.last], latest[move.after]
        anchor, moving = latest[slots.regions[old]], [old]
        if not (old and end and previous) or old == anchor:
            raise LookupError
        while old != end and old != anchor:
            old = after[old]
            if died[old] == NEVER:
                moving.append(old)
        if old == anchor or self._lies_within(move.after, set(moving)):
            raise LookupError
        self._make_room(len(moving))
        following, new = after[previous], slice(slot, slot + len(moving))
        for old in moving:
            if died[old] == NEVER:
                died[old], slots.moved[old] = step, True
            holding[slot] = node = holding[old]
            before[slot] = previous
            after[previous] = latest[node] = previous = slot
            slot += 1
        after[previous], before[following] = following, previous
        slots.earlier[new] = array("I", moving)
        slots.born[new] = array("I", [step]) * len(moving)
        slots.regions[new] = array("I", [slots.regions[before[new.start]]]) * len(moving)
        return slot

    def _lies_within(self, node: int, some: Set[int]) -> bool:
        """Whether a node is one of those in these slots, or is held by one."""
        slots, latest = self._slots, self._nodes.slots
        while node:
            if (slot := latest[node]) in some:
                return True
            node = slots.nodes[latest[slots.regions[slot]]]
        return False


def contents(index: Index, region: int, step: int) -> Iterator[int]:
    """A region's block labels and ops, in order."""
    slots = index.slots
    nodes, born, died, after = slots.nodes, slots.born, slots.died, slots.after
    slot = anchor = index.nodes.slots[region]
    while (slot := after[slot]) != anchor:
        if born[slot] <= step < died[slot]:
            yield nodes[slot]


def regions_of(index: Index, op: int) -> range:
    kinds, stop = index.nodes.kinds, op + 1
    while stop < len(kinds) and kinds[stop] == REGION:
        stop += 1
    return range(op + 1, stop)


def walk(index: Index, op: int, step: int) -> Iterator[int]:
    """An op and all the ops inside it, in printed order."""
    kinds, pending = index.nodes.kinds, [iter((op,))]
    while pending:
        for node in pending[-1]:
            if kinds[node] == OP:
                yield node
                if kinds[node + 1] == REGION:
                    pending += (contents(index, n, step) for n in reversed(regions_of(index, node)))
                    break
        else:
            pending.pop()
