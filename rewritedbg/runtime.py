"""Interpreter settings for work on large graphs of objects."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

MAX_NESTING = 2000
"""How deep regions may nest. Deeper input is refused."""

_FRAMES_PER_LEVEL = 20


@contextmanager
def bulk_work() -> Iterator[None]:
    """Pause the cycle collector, and leave room on the stack for the deepest input allowed.

    IR and traces are millions of long-lived objects: collecting while they grow frees nothing
    and more than doubles the time.
    """
    sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_NESTING * _FRAMES_PER_LEVEL))
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
