"""Some of a run's steps, which may be millions, at the cost of a byte for each step."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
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

    def _block(self, start: int) -> list[int]:
        return list(compress(count(start), self._marks[start : start + _BLOCK]))

    def __len__(self) -> int:
        return self._before[-1]

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(map(self._block, self._starts))

    def at(self, place: int) -> int:
        block = bisect_right(self._before, place) - 1
        return self._kept(self._starts[block])[place - self._before[block]]
