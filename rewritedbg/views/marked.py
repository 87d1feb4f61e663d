"""Some of a run's steps, which may be millions, at the cost of a byte for each step."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, chain, compress, count

from rewritedbg.trace.lazy import LazySequence

_BLOCK = 1 << 11


class Marked(LazySequence[int]):
    """In order, the steps from 1 whose byte is 1."""

    def __init__(self, marks: bytes | bytearray) -> None:
        self._marks, self._starts = marks, range(1, len(marks), _BLOCK)
        counts = (int.from_bytes(marks[at : at + _BLOCK]).bit_count() for at in self._starts)
        self._before = list(accumulate(counts, initial=0))
        self._kept = lru_cache(1 << 7)(self._block)

    @staticmethod
    def of(steps: Iterable[int], last: int) -> Marked:
        marks = bytearray(last + 1)
        for step in steps:
            marks[step] = 1
        return Marked(marks)

    def __and__(self, other: Marked) -> Marked:
        both = int.from_bytes(self._marks) & int.from_bytes(other._marks)
        return Marked(both.to_bytes(len(self._marks)))

    def __contains__(self, step: object) -> bool:
        return isinstance(step, int) and 0 < step < len(self._marks) and self._marks[step] == 1

    def after(self, step: int) -> int | None:
        found = self._marks.find(1, max(step, 0) + 1)
        return found if found > 0 else None

    def before(self, step: int) -> int | None:
        found = self._marks.rfind(1, 1, step)
        return found if found > 0 else None

    def within(self, steps: range) -> int:
        """How many of these steps are marked."""
        return self._up_to(steps.stop) - self._up_to(steps.start)

    def _up_to(self, stop: int) -> int:
        block = min(max(stop - 1, 0) // _BLOCK, len(self._starts))
        return self._before[block] + self._marks.count(1, 1 + block * _BLOCK, stop)

    def _block(self, start: int) -> list[int]:
        return list(compress(count(start), self._marks[start : start + _BLOCK]))

    def __len__(self) -> int:
        return self._before[-1]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(map(self._block, self._starts))

    def at(self, place: int) -> int:
        block = bisect_right(self._before, place) - 1
        return self._kept(self._starts[block])[place - self._before[block]]
