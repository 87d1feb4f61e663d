"""Reads what the probe writes, while it runs and after it has died.

A spool is a file with counters, then a buffer, and then what was flushed and not yet taken. The
probe maps the first two into its memory, so they are up to date however it ends.
"""

from __future__ import annotations

import os
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

_COUNTERS = struct.Struct("=5Q2IQ11I4x")
EMPTY_BYTES = _COUNTERS.size + (1 << 16)
_CHUNK_BYTES = 120_000  # Below the size at which each piece would get new pages from the system.


class Counters(NamedTuple):
    """`Spool::Shared` in cpp/trace/spool.h."""

    committed: int
    flushed: int
    taken: int
    base: int
    """How many bytes had been flushed when the probe last went back to the file's start."""
    large_bytes: int
    writer: int
    """The process that is inside a pass manager or a conversion, if any is."""
    error: int
    is_at_work: int
    """Whether the probe's own code is running."""
    texts: int
    shapes: int
    patterns: int
    nodes: int
    values: int
    sites: int
    steps: int
    root: int
    errors: int
    """How many of the tool's own diagnostics are errors."""
    rewrites: int
    """While rewrites are held back, how many were let through."""
    steps_before_rewrite: int
    """How many steps came before the last of those."""


_TAKEN_START = 8 * Counters._fields.index("taken")


class Spool:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file.fileno()
        self._read = 0
        self._unfinished: list[bytes] = []

    def counters(self) -> Counters:
        return Counters(*_COUNTERS.unpack(os.pread(self._file, _COUNTERS.size, 0)))

    def lines(self, has_ended: bool) -> Iterator[bytes]:
        """What is new, in pieces that end with a line."""
        for data in self._pieces(has_ended):
            if end := data.rfind(b"\n") + 1:
                yield b"".join([*self._unfinished, memoryview(data)[:end]])
                self._unfinished.clear()
            self._unfinished.append(data[end:])

    def _pieces(self, has_ended: bool) -> Iterator[bytes]:
        counters = self.counters()
        # Asked after `flushed`, since it stays as it is only while something is left to take.
        start = EMPTY_BYTES - self.counters().base
        while (size := min(counters.flushed, counters.committed) - self._read) > 0:
            yield os.pread(self._file, size := min(size, _CHUNK_BYTES), start + self._read)
            self._read += size
        os.pwrite(self._file, struct.pack("=Q", self._read), _TAKEN_START)
        if has_ended and counters.committed > counters.flushed:
            yield os.pread(self._file, counters.committed - counters.flushed, _COUNTERS.size)
