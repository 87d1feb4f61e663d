"""Ctrl-C, SIGTERM and SIGHUP all mean the same: stop, and finish what is being written.

Each becomes a `KeyboardInterrupt`. A signal that we were told to ignore, as by nohup, stays so.
"""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_SECONDS_TO_FINISH = 10

terminated_by = 0
"""SIGTERM or SIGHUP, once one has come."""
_holding: set["Request"] = set()


class OutOfTime(KeyboardInterrupt):
    """A run has reached its time limit."""


class Request:
    """A request to stop, for work that chooses its own moment."""

    signal = 0
    """The one that asked for it; 0 if none has."""

    def __init__(self) -> None:
        self.thread = threading.get_ident()


def listen() -> None:
    """For the program's start."""
    for each in _SIGNALS:
        if signal.getsignal(each) == signal.SIG_DFL:
            signal.signal(each, _interrupt)


def _interrupt(number: int, _: object) -> None:
    if _is_news(number):
        raise KeyboardInterrupt


def _is_news(number: int) -> bool:
    """`timeout` and a closing terminal send theirs twice, and the second must not cut us short."""
    global terminated_by
    if terminated_by:
        return False
    terminated_by = 0 if number == signal.SIGINT else number
    return True


@contextmanager
def held() -> Iterator[Request]:
    """In the block, a signal is only noted, so that it never cuts a write short."""
    request = Request()

    def note(number: int, _: object) -> None:
        if _is_news(number):
            request.signal = number

    is_main = threading.current_thread() is threading.main_thread()
    heard = [each for each in _SIGNALS if is_main and signal.getsignal(each) != signal.SIG_IGN]
    earlier = {each: signal.signal(each, note) for each in heard}
    _holding.add(request)
    try:
        yield request
    finally:
        _holding.discard(request)
        for each, handler in earlier.items():
            signal.signal(each, handler)


def is_holding(thread: int) -> bool:
    return any(each.thread == thread for each in set(_holding))


def stop_other_threads() -> None:
    """For the program's end: a tool that another thread runs must not outlive us."""
    with held() as own:
        deadline = time.monotonic() + _SECONDS_TO_FINISH
        while (others := _holding - {own}) and time.monotonic() < deadline:
            for each in others:
                each.signal = each.signal or terminated_by or signal.SIGINT
            time.sleep(0.01)
