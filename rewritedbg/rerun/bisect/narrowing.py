"""Binary search over how many rewrites are let through, where some counts cannot be judged."""

from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NamedTuple

Verdict = Literal["good", "bad", "skip"]

_INNER_TRIES = 8


class Bounds(NamedTuple):
    good: int | None
    """The most rewrites that are known to give a good run."""
    bad: int
    """The fewest, above `good`, that are known to give a bad one."""

    @property
    def is_exact(self) -> bool:
        return self.good == self.bad - 1


def narrow(judge: Callable[[int], Verdict], total: int) -> Bounds:
    """The run with all `total` rewrites is bad. None is tried twice.

    A stretch of skips may be long, so its two ends are searched for, and only a few counts inside.
    """
    good, bad, skipped, inner_tries = -1, total, set[int](), _INNER_TRIES
    count = 0
    while count < bad:
        verdict = judge(count)
        if verdict == "skip":
            skipped.add(count)
        else:
            good, bad = (count, bad) if verdict == "good" else (good, count)
        known = [good, *sorted(each for each in skipped if good < each < bad), bad]
        gaps = [(high - low, low) for low, high in pairwise(known)]
        width, low = max(gaps[0], gaps[-1])
        if width == 1 and inner_tries:
            width, low = max(gaps)
            inner_tries -= 1
        count = low + width // 2 if width > 1 else bad
    return Bounds(good if good >= 0 else None, bad)
