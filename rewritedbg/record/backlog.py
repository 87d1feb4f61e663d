"""Holds a run's events until it is over. As objects, those of a long run would fill the memory."""

import zlib
from collections import deque
from collections.abc import Iterator, Sequence

from rewritedbg.trace import events as ev
from rewritedbg.trace.file import decode, encode

UNPACKED_EVENTS = 500_000
"""These come first, and are kept as they are: most runs have no more."""


class Backlog:
    def __init__(self) -> None:
        self._first: list[ev.Event] = []
        self._packed: deque[bytes] = deque()

    def _is_full(self) -> bool:
        return len(self._first) >= UNPACKED_EVENTS

    def add(self, events: Sequence[ev.Event]) -> None:
        if self._is_full():
            self.add_lines(encode(events))
        else:
            self._first += events

    def add_lines(self, lines: bytes) -> None:
        """Events that are encoded already."""
        if self._is_full():
            self._packed.append(zlib.compress(lines, 1))
        else:
            self._first += decode(lines)

    def drain(self) -> Iterator[ev.Event]:
        yield from self._first
        self._first.clear()
        while self._packed:
            yield from decode(zlib.decompress(self._packed.popleft()))
