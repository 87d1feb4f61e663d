"""Reads what the probe writes, while it runs and after it has died.

The `events` file has counters, then a buffer, and then what was flushed and not yet taken. The
probe maps the first two into its memory, so they are up to date however it ends. The `sightings`
file has a line for each pattern, pass and function that Python should know of.
"""

from __future__ import annotations

import os
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

import msgspec

from rewritedbg.errors import UserError

_COUNTERS = struct.Struct("=15Q8x")
_FLUSHED_START = _COUNTERS.size + (1 << 16)
_CHUNK_BYTES = 120_000  # Below the size at which each piece would get new pages from the system.


class Counters(NamedTuple):
    """`Spool::Shared` in spool.h."""

    written: int
    flushed: int
    writer: int
    """The process that is inside a pass manager or a conversion, if any is."""
    error: int
    texts: int
    shapes: int
    patterns: int
    nodes: int
    values: int
    steps: int
    root: int
    errors: int
    """How many of the tool's own diagnostics are errors."""
    taken: int
    base: int
    """How many bytes had been flushed when the probe last went back to the file's start."""
    processes: int


_TAKEN_START = 8 * Counters._fields.index("taken")


class Sighting(msgspec.Struct, array_like=True):
    kind: Literal["pattern", "pass", "function", "thread", "process", "lines"]
    name: str
    root: str
    benefit: int
    offset: int
    """How many bytes of events came before it."""


_decoder = msgspec.json.Decoder(Sighting)


class Spool:
    def __init__(self, events: BinaryIO, sightings: BinaryIO) -> None:
        self._events, self._sightings = events.fileno(), sightings
        self._read = 0
        self._unfinished = b""

    @staticmethod
    @contextmanager
    def made_in(folder: Path) -> Iterator[Spool]:
        with ExitStack() as stack:
            events = stack.enter_context((folder / "events").open("w+b"))
            events.write(bytes(_FLUSHED_START))
            events.flush()
            yield Spool(events, stack.enter_context((folder / "sightings").open("w+b")))

    def counters(self) -> Counters:
        counters = Counters(*_COUNTERS.unpack(os.pread(self._events, _COUNTERS.size, 0)))
        if counters.error:
            why = os.strerror(counters.error)
            raise UserError(f"the probe cannot write its events: {why}; set TMPDIR")
        return counters

    def sightings(self) -> list[Sighting]:
        """The new ones. Those that an event refers to are here before the event is."""
        data = self._sightings.read()
        end = data.rfind(b"\n") + 1
        self._sightings.seek(end - len(data), os.SEEK_CUR)
        return _decoder.decode_lines(data[:end])

    def lines(self, counters: Counters, has_ended: bool) -> Iterator[bytes]:
        """The new events, in pieces that end with a line."""
        for data in self._pieces(counters, has_ended):
            if end := data.rfind(b"\n") + 1:
                yield self._unfinished + data[:end]
                self._unfinished = b""
            self._unfinished += data[end:]

    def _pieces(self, counters: Counters, has_ended: bool) -> Iterator[bytes]:
        # Asked after `flushed`, since it stays as it is only while something is left to take.
        start = _FLUSHED_START - self.counters().base
        while self._read < counters.flushed:
            size = min(counters.flushed - self._read, _CHUNK_BYTES)
            yield os.pread(self._events, size, start + self._read)
            self._read += size
        os.pwrite(self._events, struct.pack("=Q", self._read), _TAKEN_START)
        if has_ended and counters.written > counters.flushed:
            yield os.pread(self._events, counters.written - counters.flushed, _COUNTERS.size)
