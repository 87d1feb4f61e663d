"""Runs scans on the event loop, whenever it has nothing else to do."""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import Callable

from textual.dom import DOMNode

from rewritedbg.session.scanning import Scan

_SLICE, _PAUSE, _BETWEEN_REPORTS = 0.008, 0.001, 0.1


class Scanner:
    """A thread would slow each key down, and share the trace with the painting."""

    def __init__(self, owner: DOMNode, report: Callable[[str], object]) -> None:
        """Scans end with their `owner`. `report` hears how far one is that takes a while."""
        self._owner, self._report = owner, report
        self._scans: deque[Scan[None]] = deque()
        self._progress = ""

    def add(self, scan: Scan[None]) -> None:
        """A short one is done by the time this returns, unless it has to wait its turn."""
        self._scans.append(scan)
        if len(self._scans) == 1:
            self._advance()
            if self._scans:
                self._owner.run_worker(self._go_on(), group="scan", exclusive=True)

    def clear(self) -> None:
        self._scans.clear()

    def _advance(self) -> None:
        stop = time.thread_time() + _SLICE
        while self._scans:
            scan = self._scans[0]
            if progress := next(scan, None):
                self._progress = progress
            elif scan in self._scans:  # It may have cleared them.
                self._scans.remove(scan)
            if time.thread_time() >= stop:
                return

    async def _go_on(self) -> None:
        reported = 0.0
        while self._scans:
            if time.monotonic() - reported > _BETWEEN_REPORTS:
                reported = time.monotonic()
                self._report(self._progress)
            await _lull()
            self._advance()


async def _lull() -> None:
    """A key takes many turns of the loop, and must not wait for a slice at each."""
    while True:
        before = time.thread_time()
        await asyncio.sleep(_PAUSE)
        if time.thread_time() - before < _PAUSE / 2:
            return
