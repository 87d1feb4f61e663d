"""What a pass or a driver's run cost, and what of that was in vain."""

from __future__ import annotations

from collections import Counter

from rewritedbg.trace import Form, Step, Trace
from rewritedbg.trace import events as ev


def measure_of(step: Step) -> ev.Measure | None:
    """Of a pass that was seen to end, if its producer measures passes."""
    last = step.last_nested
    ending = step.trace.each(ev.Measure, range(last, last + 1))
    return next((each for each in ending if each.depth == step.depth), None)


def duration(microseconds: int) -> str:
    if microseconds >= 1_000_000:
        return f"{microseconds / 1e6:,.2f} s"
    return f"{microseconds / 1e3:.{1 if microseconds >= 1000 else 2}f} ms"


def declines(trace: Trace, tally: dict[Form, int]) -> Counter[str]:
    """How often each pattern declined, by its name."""
    counts = Counter[str]()
    for form, count in tally.items():
        if form.outcome == "declined":
            counts[trace.patterns[form.detail].name] += count
    return counts
