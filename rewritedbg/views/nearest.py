"""Looking up a step in a sorted list of steps."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence


def following(steps: Sequence[int], step: int) -> int | None:
    at = bisect_right(steps, step)
    return steps[at] if at < len(steps) else None


def preceding(steps: Sequence[int], step: int) -> int | None:
    at = bisect_left(steps, step)
    return steps[at - 1] if at else None


def among(steps: Sequence[int], step: int) -> bool:
    return following(steps, step - 1) == step


def place_among(steps: Sequence[int], step: int) -> str:
    return f"{bisect_right(steps, step)} of {len(steps)}"
