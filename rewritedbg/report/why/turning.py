"""Finds the step since which something has been as it is, without looking at each step."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable

from rewritedbg.trace import Snapshot, Trace


def turning_point(trace: Trace, step: int, view: Callable[[Snapshot], object]) -> int:
    """The latest step found to have given `view` the answer that it has at `step`; else 0.

    Work that was undone by then is passed over.
    """
    wanted = view(Snapshot(trace, step))

    def is_so(number: int) -> bool:
        while number and 0 < (trace.undone_at(number) or 0) <= step:
            number -= 1
        return view(Snapshot(trace, number)) == wanted

    late, reach = step, 1
    while late and is_so(early := max(late - reach, 0)):
        late, reach = early, reach * 2
    return early + bisect_left(range(early, late), True, key=is_so) if late else 0
