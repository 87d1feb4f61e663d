"""A snapshot for drawing: it can keep erased nodes in view, and it leaps over hidden ones."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace.layout import NEVER, Slot

Move = Callable[[Slot], Slot]
_NEXT: Move = attrgetter("next")
_PREVIOUS: Move = attrgetter("prev")
_SHORT_GAP = 64


class Gap(NamedTuple):
    """A long run of hidden slots, such as a function's body leaves behind when it is moved."""

    end: Slot
    steps: range
    """Those at which nothing in it is alive."""
    last_erasure: int


Gaps = dict[tuple[Slot, Move], Gap]


class Overlay(Snapshot):
    """Nodes that were erased after the step `since` still stand. `gaps` is shared by all steps."""

    def __init__(self, trace: Trace, step: int, since: int, gaps: Gaps) -> None:
        super().__init__(trace, step)
        self._since, self._gaps = since, gaps

    def _shows(self, slot: Slot) -> bool:
        if slot.born <= self.step < slot.died:
            return True
        is_ghost = slot.erased and self._since < slot.died <= self.step
        return is_ghost and self._slot(slot.node.id) is slot

    def stands(self, node: int) -> bool:
        """Whether the node itself is there, whatever became of the ops around it."""
        return self._shows(self._slot(node))

    def is_ghost(self, node: int) -> bool:
        return self._slot(node).died <= self.step

    def next(self, node: int) -> int:
        return self._neighbour(node, _NEXT)

    def previous(self, node: int) -> int:
        return self._neighbour(node, _PREVIOUS)

    def _neighbour(self, node: int, move: Move) -> int:
        slot = self._slot(node)
        anchor, hidden = self.trace.layout.slots[slot.region], 0
        while (slot := move(slot)) is not anchor:
            if self._shows(slot):
                return slot.node.id
            hidden += 1
            if hidden % _SHORT_GAP == 0:
                slot = self._gap(slot, move, anchor).end
        return 0

    def _gap(self, start: Slot, move: Move, anchor: Slot) -> Gap:
        step, since, gap = self.step, self._since, self._gaps.get((start, move))
        if gap and step in gap.steps and gap.last_erasure <= since:
            return gap
        end, first, stop, last_erasure = start, 0, NEVER, 0
        while (slot := move(end)) is not anchor:
            if slot.born > step:
                stop = min(stop, slot.born)
            elif slot.died > (since if slot.erased else step):
                break
            elif slot.erased and slot.died > last_erasure:
                last_erasure = slot.died
            elif slot.died > first:
                first = slot.died
            end = slot
        gap = self._gaps[start, move] = Gap(end, range(first, stop), last_erasure)
        return gap
