"""A trace's events as a sequence, of which only the chunks lately looked at are in memory."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, compress, count
from operator import ne
from typing import Any

from rewritedbg.trace.errors import TraceError
from rewritedbg.trace.events import Event
from rewritedbg.trace.lazy import LazySequence
from rewritedbg.trace.storage.frames import ZstdError, expand
from rewritedbg.trace.storage.index import Chunks
from rewritedbg.trace.storage.lines import decode, decode_one

ReadAt = Callable[[int, int], bytes]
"""Takes an offset in the trace's file, and a size."""
_KEPT = 384
"""A chunk takes about 60 kB as lines, and twice that once all are decoded."""


class Events(LazySequence[Event]):
    def __init__(self, chunks: Chunks, read_at: ReadAt | None, path: object) -> None:
        self._chunks, self._firsts = chunks, chunks.firsts

        def lines(chunk: int) -> bytes:
            offset, size = chunks.offsets[chunk], chunks.sizes[chunk]
            if chunks.is_own[chunk] or not read_at:
                return expand(chunks.own[offset : offset + size])
            try:
                return expand(read_at(offset, size))
            except (ZstdError, OSError):
                raise TraceError(f"{path} has changed or is damaged at byte {offset}") from None

        def decoded(chunk: int) -> list[Any]:
            first, stop = chunks.firsts[chunk : chunk + 2]
            if len(events := decode(lines(chunk), path, first + 2)) != stop - first:
                raise TraceError(f"{path} has changed since it was opened")
            return events

        def undecoded(chunk: int) -> list[Any]:
            """Most questions need few of a chunk's events, so each is decoded when it is read."""
            split = lines(chunk).split(b"\n")[:-1]
            is_regular = len(split) == chunks.firsts[chunk + 1] - chunks.firsts[chunk]
            return split if is_regular else decoded(chunk)

        self._lines, self._decoded, self._kept = lines, decoded, lru_cache(_KEPT)(undecoded)
        self._path = path
        self._latest: tuple[int, int, list[Any]] = 0, 0, []
        """The chunk last looked at, after the positions that it spans."""

    def __len__(self) -> int:
        return self._firsts[-1]

    def __iter__(self) -> Iterator[Event]:
        return chain.from_iterable(map(self._decoded, range(len(self._firsts) - 1)))

    def _chunk_around(self, position: int) -> tuple[int, int, list[Any]]:
        chunk = bisect_right(self._firsts, position) - 1
        self._latest = found = self._firsts[chunk], self._firsts[chunk + 1], self._kept(chunk)
        return found

    def at(self, position: int) -> Any:
        first, stop, events = self._latest
        if not first <= position < stop:
            first, stop, events = self._chunk_around(position)
        if type(event := events[position - first]) is bytes:
            try:
                event = events[position - first] = decode_one(event)
            except ValueError as error:
                raise self._damaged(error) from None
        return event

    def _read(self, events: list[Any], start: int, stop: int) -> list[Any]:
        try:
            some = [decode_one(e) if type(e) is bytes else e for e in events[start:stop]]
        except ValueError as error:
            raise self._damaged(error) from None
        events[start:stop] = some
        return some

    def _damaged(self, error: ValueError) -> TraceError:
        return TraceError(f"{self._path} has changed or is damaged: {error}")

    def between(self, start: int, stop: int) -> Iterator[Any]:
        first, end, events = self._latest
        if first <= start and stop <= end:
            return iter(self._read(events, start - first, max(stop - first, 0)))
        return chain.from_iterable(self._slices(start, stop))

    def _slices(self, start: int, stop: int) -> Iterator[list[Any]]:
        while start < stop:
            first, end, events = self._chunk_around(start)
            yield self._read(events, start - first, stop - first)
            start = end

    def lines(self) -> Iterator[bytes]:
        """All of them as they were written, a chunk at a time."""
        return map(self._lines, range(len(self._firsts) - 1))

    def differences(self, other: Events) -> Iterator[int]:
        """The positions at which both have an event, and not the same one.

        A chunk whose very bytes the other has in that place is not decoded.
        """
        theirs, ahead = other.lines(), b""
        for chunk, lines in enumerate(self.lines()):
            first, stop = self._firsts[chunk], min(self._firsts[chunk + 1], len(other))
            while len(ahead) < len(lines) and (more := next(theirs, b"")):
                ahead += more
            if ahead.startswith(lines):
                ahead = ahead[len(lines) :]
                continue
            unlike = map(ne, self.between(first, stop), other.between(first, stop))
            yield from compress(count(first), unlike)
            while ahead.count(b"\n") < stop - first and (more := next(theirs, b"")):
                ahead += more
            ahead = ahead.split(b"\n", max(stop - first, 0))[-1]
