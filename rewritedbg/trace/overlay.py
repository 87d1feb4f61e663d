"""A snapshot for drawing: it can keep erased nodes in view, and it leaps over hidden ones."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rewritedbg.trace.history import Trace
from rewritedbg.trace.snapshot import Snapshot
from rewritedbg.trace.storage.columns import NEVER, Numbers

_SHORT_GAP = 64


class Gap(NamedTuple):
    """A long run of hidden slots, such as a function's body leaves behind when it is moved."""

    end: int
    steps: range
    """Those at which nothing in it is alive."""
    last_erasure: int


Gaps = dict[tuple[int, bool], Gap]
"""By the slot at which each begins, and whether it leads forwards."""


class Overlay(Snapshot):
    """Nodes that were erased after the step `since` still stand. `gaps` is shared by all steps."""

    def __init__(self, trace: Trace, step: int, since: int, gaps: Gaps) -> None:
        super().__init__(trace, step)
        self._since, self._gaps = since, gaps

    def _shows(self, slot: int) -> bool:
        slots, died = self._slots, self._slots.died[slot]
        if died > self.step:
            return slots.born[slot] <= self.step
        is_ghost = died > self._since and not slots.moved[slot]
        return is_ghost and self._slot(slots.nodes[slot]) == slot

    def stands(self, node: int) -> bool:
        """Whether the node itself is there, whatever became of the ops around it."""
        return self._shows(self._slot(node))

    def is_ghost(self, node: int) -> bool:
        return self._slots.died[self._slot(node)] <= self.step

    def contents(self, region: int) -> Iterator[int]:
        slots, shows = self._slots, self._shows
        slot = anchor = self._nodes.slots[region]
        while (slot := slots.after[slot]) != anchor:
            if shows(slot):
                yield slots.nodes[slot]

    def _neighbour(self, node: int, links: Numbers) -> int:
        slot = self._slot(node)
        anchor, hidden = self._nodes.slots[self._slots.regions[slot]], 0
        while (slot := links[slot]) != anchor:
            if self._shows(slot):
                return self._slots.nodes[slot]
            hidden += 1
            if hidden % _SHORT_GAP == 0:
                slot = self._gap(slot, links, anchor).end
        return 0

    def _gap(self, start: int, links: Numbers, anchor: int) -> Gap:
        key = start, links is self._slots.after
        step, since, gap = self.step, self._since, self._gaps.get(key)
        if gap and step in gap.steps and gap.last_erasure <= since:
            return gap
        births, deaths, moved = self._slots.born, self._slots.died, self._slots.moved
        end, first, stop, last_erasure = start, 0, NEVER, 0
        while (slot := links[end]) != anchor:
            if (born := births[slot]) > step:
                stop = born if born < stop else stop
            elif (died := deaths[slot]) > (step if moved[slot] else since):
                break
            elif died > last_erasure and not moved[slot]:
                last_erasure = died
            elif died > first:
                first = died
            end = slot
        gap = self._gaps[key] = Gap(end, range(first, stop), last_erasure)
        return gap
