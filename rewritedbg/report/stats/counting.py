"""Counts a trace in one walk over its steps and one over its casts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, Literal, TypeVar

from msgspec import Struct, field

from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.mapping import Mapping

_COUNTED_FROM: tuple[ev.Capability, ...] = ("outcomes", "casts")
_Key = tuple[str, str, str]
"""A pass, a pattern and its root."""


class Counts(Struct, kw_only=True):
    attempts: int = 0
    successes: int = 0
    declines: int = 0
    rollbacks: int = 0
    unknown: int = 0
    """Attempts whose end the trace does not hold."""
    casts: int = 0
    """Made by the driver: for a pattern's operands, and for users of what it replaced."""


class PatternCounts(Counts, kw_only=True):
    pattern: str
    op: str
    """Its root; empty if it takes any op."""
    pass_name: str = field(name="pass")


class PassCounts(Counts, kw_only=True):
    pass_name: str = field(name="pass")
    runs: int = 0
    folds: int = 0


class IdlePattern(Struct, kw_only=True):
    """One that a conversion was given, and that succeeded nowhere in the run."""

    pattern: str
    op: str
    pass_name: str = field(name="pass")
    why: Literal["never-succeeded", "not-tried", "no-such-op"]


class Stats(Struct, kw_only=True):
    total: Counts
    passes: list[PassCounts]
    patterns: list[PatternCounts]
    """By pass, the most tried first."""
    never_fired: list[IdlePattern]
    missing: dict[ev.Capability, str]
    """What would have been counted had the trace held it."""


C = TypeVar("C", bound=Counts)


def stats(trace: Trace) -> Stats:
    walk = _Walk(trace)
    patterns = [
        _counted(PatternCounts(pass_name=within, pattern=name, op=root), tally)
        for (within, name, root), tally in walk.by_pattern.items()
    ]
    place = {name: at for at, name in enumerate(walk.by_pass)}
    patterns.sort(key=lambda each: (place[each.pass_name], -each.attempts, each.pattern))
    passes = [
        _counted(PassCounts(pass_name=name, runs=tally["pass"], folds=tally["folded"]), tally)
        for name, tally in walk.by_pass.items()
    ]
    missing = {key: how for key, how in trace.header.missing.items() if key in _COUNTED_FROM}
    return Stats(
        total=_counted(Counts(), sum(walk.by_pass.values(), Counter[str]())),
        passes=passes,
        patterns=patterns,
        never_fired=[] if "outcomes" in missing else list(dict(walk.idle_patterns()).values()),
        missing=missing,
    )


def _counted(counts: C, tally: Counter[str]) -> C:
    counts.successes, counts.declines = tally["applied"], tally["declined"]
    counts.rollbacks, counts.unknown = tally["rolled-back"], tally["unknown"]
    counts.attempts = counts.successes + counts.declines + counts.rollbacks + counts.unknown
    counts.casts = tally["cast"]
    return counts


class _Walk:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.by_pass: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.by_pattern: defaultdict[_Key, Counter[str]] = defaultdict(Counter)
        self._pass_of = [""]
        """For each step, the name of the innermost pass around it."""
        self._judged: defaultdict[str, set[int]] = defaultdict(set)
        """For each pass, the ops that it did not find legal."""
        self._count_steps()
        self._count_casts()

    def _count_steps(self) -> None:
        trace, pass_of = self.trace, self._pass_of
        events: list[Any] = trace.events
        for number in range(1, len(trace) + 1):
            event, within = events[trace.starts[number]], pass_of[trace.parents[number]]
            if event.kind == "verdict":
                if event.outcome not in ("legal", "ignored"):
                    self._judged[within].add(event.op)
            elif event.kind == "pass":
                within = trace.texts[event.detail]
                self.by_pass[within]["pass"] += 1
            elif event.kind in ("pattern", "fold"):
                outcome = trace.outcomes.get(number, event).outcome
                if event.kind == "pattern":
                    self.by_pass[within][outcome] += 1
                    self.by_pattern[self._key(within, event.detail)][outcome] += 1
                elif outcome == "folded":
                    self.by_pass[within][outcome] += 1
            pass_of.append(within)

    def _key(self, within: str, pattern: int) -> _Key:
        return within, self.trace.patterns[pattern].name, self.trace.patterns[pattern].root

    def _count_casts(self) -> None:
        trace, mapping = self.trace, Mapping(self.trace)
        for step, cast in trace.all(ev.Cast):
            within = self._pass_of[step]
            self.by_pass[within]["cast"] += 1
            if step and trace.step_event(step).kind == "commit" and cast.original:
                entries = reversed(mapping.history((cast.original,)))
                replacing = (each.step for each in entries if each.step < step and not each.is_cast)
                step = next((each for each in replacing if trace.stands(each, step)), step)
            if step and (event := trace.step_event(step)).kind == "pattern":
                self.by_pattern[self._key(within, event.detail)]["cast"] += 1

    def idle_patterns(self) -> Iterator[tuple[_Key, IdlePattern]]:
        trace = self.trace
        fired = {key[1:] for key, tally in self.by_pattern.items() if tally["applied"]}
        judged = {within: set(map(trace.op_name, ops)) for within, ops in self._judged.items()}
        begun = (run for run in trace.conversions if run.first <= len(trace))
        given = dict.fromkeys((self._pass_of[run.first], run.event.patterns) for run in begun)
        for key in (self._key(within, each) for within, patterns in given for each in patterns):
            within, name, root = key
            if (name, root) not in fired:
                idle = IdlePattern(pattern=name, op=root, pass_name=within, why="no-such-op")
                if key in self.by_pattern:
                    idle.why = "never-succeeded"
                elif not root or root in judged.get(within, ()):
                    idle.why = "not-tried"
                yield key, idle
