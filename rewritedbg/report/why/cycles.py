"""Finds rewrites that keep undoing or repeating each other, by following an op back in time."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from heapq import merge
from itertools import islice

from rewritedbg.report.why.facts import Facts
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev

MAX_LINEAGE = 4000
"""How many rewrites an op is followed back through. A producer stores fewer of any one loop."""

_MAX_PERIOD = 200
_CANDIDATES = 40
_WINDOW, _MAX_STEPS_BACK = 4096, 2_000_000
_REWRITES: tuple[tuple[ev.StepKind, ev.StepOutcome], ...] = (
    ("pattern", "applied"),
    ("pattern", "unknown"),
    ("fold", "folded"),
    ("fold", "unknown"),
)


@dataclass
class Cycle:
    turn: list[Step]
    """The last whole one, oldest first. Each rewrites what the one before it left."""
    turns: int
    start: Step
    """The first rewrite of the first turn."""
    is_exact: bool
    """Whether a turn leaves its op as it found it, but for the names of values."""
    is_idle: bool
    """Whether the trace shows no change to the IR in a turn."""
    lead_in: Counter[tuple[str, str, str]]
    """The `likeness` of the rewrites that led to it, nearest first."""


def likeness(step: Step) -> tuple[str, str, str]:
    return step.kind, step.detail, step.op_name


def is_idle(step: Step) -> bool:
    return step.outcome != "unknown" and not step.trace.changes_ir(step.span)


def _is_rewrite(step: Step) -> bool:
    return (step.kind, step.outcome) in _REWRITES


def cycle_at_end(facts: Facts, steps: range) -> Cycle | None:
    """The clearest cycle among the last rewrites of these steps."""
    lineages, seen, found = _Lineages(facts, steps), set[int](), list[Cycle]()
    for last in islice(last_rewrites(facts, steps), _CANDIDATES):
        if last.number not in seen:
            lineage = list(islice(lineages.back_from(last), MAX_LINEAGE))
            seen.update(each.number for each in lineage)
            found += filter(None, [_cycle_of(facts, lineage)])
    return max(found, key=lambda each: (each.is_exact, each.turns), default=None)


def last_rewrites(facts: Facts, steps: range) -> Iterator[Step]:
    """Newest first, from near the end of these steps. Those that never ended count too."""
    near = steps[-_MAX_STEPS_BACK:]
    for stop in range(near.stop, near.start, -_WINDOW):
        window = range(max(stop - _WINDOW, near.start), stop)
        yield from map(facts.step, reversed(list(rewrites_in(facts.trace, window))))


def rewrites_in(trace: Trace, steps: range | None) -> Iterator[int]:
    """The folds and attempts that held, or never ended, in order."""
    return merge(*(trace.find(kind, steps, outcome=outcome) for kind, outcome in _REWRITES))


class _Lineages:
    def __init__(self, facts: Facts, steps: range) -> None:
        self._facts, self._steps = facts, steps
        self._own, self._changes = cache(self._rewrites_of), cache(facts.trace.changing_steps)

    def back_from(self, last: Step) -> Iterator[Step]:
        step: Step | None = last
        while step and step.number in self._steps:
            yield step
            step = self._before(step)

    def _rewrites_of(self, op: int) -> list[int]:
        numbers = filter(self._steps.__contains__, self._facts.trace.steps_on(op))
        return [each for each in numbers if _is_rewrite(self._facts.step(each))]

    def _before(self, step: Step) -> Step | None:
        """The rewrite that left a step's op as the step found it.

        A new operand alone is no link: that is how a healthy run works its way down a chain.
        """
        latest = _last_below(self._own(step.op), step.number)
        if latest:
            changed = _last_below(self._changes(step.op), step.number)
            other = self._facts.rewrite_around(changed) if changed > latest else None
            return other or self._facts.step(latest)
        born = self._facts.trace.birth(step.op)
        return self._facts.rewrite_around(born) if born < step.number else None


def _last_below(numbers: list[int], limit: int) -> int:
    at = bisect_left(numbers, limit)
    return numbers[at - 1] if at else 0


def _cycle_of(facts: Facts, lineage: list[Step]) -> Cycle | None:
    """`lineage` is newest first. The period that reaches furthest back is taken."""
    keys = list(map(likeness, lineage))
    period = reach = 0
    for each in range(1, min(len(keys) // 2, _MAX_PERIOD) + 1):
        stop = next((at for at in range(each, len(keys)) if keys[at] != keys[at - each]), len(keys))
        if stop >= 2 * each and stop > reach:
            period, reach = each, stop
        if reach == len(keys):
            break
    if not period:
        return None
    # Every turn is cut at the same place as the first, so the last may be left unfinished.
    skipped = reach % period
    if lineage[skipped].outcome == "unknown" and reach - skipped >= 2 * period:
        skipped += period
    turn = lineage[skipped : skipped + period][::-1]
    states = {_state(facts, each) for each in lineage[:reach:period][:3]}
    return Cycle(
        turn,
        reach // period,
        lineage[reach - 1],
        is_exact=len(states) < min(3, len(lineage[:reach:period])),
        is_idle=all(map(is_idle, turn)),
        lead_in=Counter(keys[reach:]),
    )


def _state(facts: Facts, step: Step) -> object:
    """A step's op and all inside it. A constant that is made anew each turn counts as the same."""
    at = facts.before(step)
    ops = list(islice(at.walk(step.op), _MAX_PERIOD))
    places = {op: place for place, op in enumerate(ops)}
    return tuple(
        (at.state(op).shape, *(_value(at, each, places) for each in at.operands(op))) for op in ops
    )


def _value(at: Snapshot, value: int, places: dict[int, int]) -> object:
    if not value:
        return None
    owner = at.trace.owner(value)
    if at.is_block(owner):
        return ("argument", places[at.parent(owner)]) if at.parent(owner) in places else value
    if owner in places:
        return "result", places[owner]
    return ("leaf", at.state(owner).shape) if not at.operands(owner) else value
