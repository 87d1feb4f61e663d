"""Times a run, so that it can be stopped at a limit, and a stopped one tells if it had stalled."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rewritedbg import stopping
from rewritedbg.trace import events as ev

TIMED_OUT = 124
"""The exit status, which is also that of `timeout`."""

_RETRY_SECONDS = 0.01
_UNWINDING_SECONDS = 1.0


class Stopwatch:
    def __init__(self, limit: float | None = None) -> None:
        self._limit = limit
        self._started = monotonic()
        self._last_step: float | None = None

    def note_step(self) -> None:
        self._last_step = monotonic()

    def is_over(self) -> bool:
        return self._limit is not None and monotonic() - self._started >= self._limit

    def timed_out(self) -> ev.End:
        return self._end(TIMED_OUT)

    def interrupted(self) -> ev.End:
        return self._end(128 + (stopping.terminated_by or signal.SIGINT))

    def _end(self, status: int) -> ev.End:
        now = monotonic()
        return ev.End(
            "cancelled",
            status,
            timed_out=status == TIMED_OUT,
            seconds=round(now - self._started, 2),
            stalled_seconds=round(now - (self._last_step or now), 2),
        )


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raises `OutOfTime` in the block's own Python code, but never while a signal would be held."""
    if seconds is None:
        yield
        return
    thread, done = threading.get_ident(), threading.Event()

    def watch(interrupt: Callable[[], object]) -> None:
        wait = min(seconds, threading.TIMEOUT_MAX)
        while not done.wait(wait):
            wait = _RETRY_SECONDS
            if not stopping.is_holding(thread):
                interrupt()
                wait = _UNWINDING_SECONDS  # A pattern may catch it, and go on.

    is_main = threading.current_thread() is threading.main_thread()
    with (_by_signal if is_main and hasattr(signal, "SIGALRM") else _by_force)(thread) as interrupt:
        watcher = threading.Thread(target=watch, args=[interrupt], daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()


@contextmanager
def _by_signal(thread: int) -> Iterator[Callable[[], object]]:
    """This also wakes a thread that sleeps, but only the main one hears signals."""

    def ring(*_: object) -> None:
        raise stopping.OutOfTime

    earlier = signal.signal(signal.SIGALRM, ring)
    try:
        yield lambda: signal.pthread_kill(thread, signal.SIGALRM)
    finally:
        signal.signal(signal.SIGALRM, earlier)


@contextmanager
def _by_force(thread: int) -> Iterator[Callable[[], object]]:
    from ctypes import c_ulong, py_object, pythonapi

    yield lambda: pythonapi.PyThreadState_SetAsyncExc(
        c_ulong(thread), py_object(stopping.OutOfTime)
    )
