"""Counts a trace in one walk over its steps and one over its casts."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from heapq import nlargest
from typing import Literal, TypeVar

from msgspec import Struct, field

from rewritedbg.report.stats.pipeline import Stage, pipeline
from rewritedbg.trace import Form, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.mapping import Mapping

_COUNTED_FROM: tuple[ev.Capability, ...] = ("outcomes", "casts")
_MOST_IN_VAIN = 10
_LONGEST_STRETCH = 1 << 18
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


class WastedPattern(Counts, kw_only=True):
    pattern: str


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
    in_vain: list[WastedPattern]
    """The patterns that declined most often in the whole run, the most first."""
    pipeline: list[Stage]
    never_fired: list[IdlePattern]
    missing: dict[ev.Capability, str]
    """What would have been counted had the trace held it."""


C = TypeVar("C", bound=Counts)


def stats(trace: Trace, progress: Callable[[str], object] = lambda _: None) -> Stats:
    walk = _Walk(trace, progress)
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
        in_vain=_most_in_vain(walk.by_pattern),
        pipeline=pipeline(trace),
        never_fired=[] if "outcomes" in missing else list(dict(walk.idle_patterns()).values()),
        missing=missing,
    )


def _most_in_vain(by_pattern: dict[_Key, Counter[str]]) -> list[WastedPattern]:
    by_name: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (_, name, _), tally in by_pattern.items():
        by_name[name] += tally
    every = (_counted(WastedPattern(pattern=name), tally) for name, tally in by_name.items())
    return nlargest(_MOST_IN_VAIN, (e for e in every if e.declines), lambda each: each.declines)


def _counted(counts: C, tally: Counter[str]) -> C:
    counts.successes, counts.declines = tally["applied"], tally["declined"]
    counts.rollbacks, counts.unknown = tally["rolled-back"], tally["unknown"]
    counts.attempts = counts.successes + counts.declines + counts.rollbacks + counts.unknown
    counts.casts = tally["cast"]
    return counts


def _stretches(trace: Trace) -> Iterator[tuple[str, range]]:
    """The run in parts, each with the name of the innermost pass around it."""
    around, start = [("", len(trace) + 1)], 0
    for number in [*trace.find("pass"), len(trace) + 1]:
        while around and start < number:
            name, end = around[-1]
            stop = min(end, number, start + _LONGEST_STRETCH)
            yield name, range(start, stop)
            start = stop
            while around and around[-1][1] <= start:
                around.pop()
        if number <= len(trace):
            step = Step(trace, number)
            around.append((step.detail, step.last_nested + 1))


def _is_judged(form: Form) -> bool:
    return form.kind == "verdict" and form.outcome not in ("legal", "ignored")


class _Walk:
    def __init__(self, trace: Trace, progress: Callable[[str], object]) -> None:
        self.trace = trace
        self.by_pass: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.by_pattern: defaultdict[_Key, Counter[str]] = defaultdict(Counter)
        self._judged: defaultdict[str, set[int]] = defaultdict(set)
        """For each pass, the shapes of the ops that it did not find legal."""
        self._stretches = list(_stretches(trace))
        for within, steps in self._stretches:
            progress(f"counting: step {steps.start:,} of {len(trace):,}")
            self._count_steps(within, steps)
            self._count_casts(within, steps)

    def _count_steps(self, within: str, steps: range) -> None:
        tally = self.trace.tally(steps)
        if any(map(_is_judged, tally)):
            self._judged[within] |= self.trace.shapes_in(steps, _is_judged)
        for form, count in tally.items():
            if form.kind == "pass":
                self.by_pass[within]["pass"] += count
            elif form.kind == "pattern":
                self.by_pass[within][form.outcome] += count
                self.by_pattern[self._key(within, form.detail)][form.outcome] += count
            elif form.outcome == "folded":
                self.by_pass[within][form.outcome] += count

    def _pass_of(self, step: int) -> str:
        before = bisect_right(self._stretches, step, key=lambda each: each[1].start)
        return self._stretches[before - 1][0]

    def _key(self, within: str, pattern: int) -> _Key:
        return within, self.trace.patterns[pattern].name, self.trace.patterns[pattern].root

    def _count_casts(self, within: str, steps: range) -> None:
        trace = self.trace
        for step, count in Counter(trace.steps_with(ev.Cast, steps)).items():
            self.by_pass[within]["cast"] += count
            makers = [step] * count
            if trace.form(step).kind == "commit":
                casts = trace.each(ev.Cast, range(step, step + 1))
                # They come in hash order, and values that lie together are quicker to read.
                originals = sorted(each.original for each in casts if each.original)
                makers = [self._replacer(each, step) for each in originals]
            for form in map(trace.form, makers):
                if form.kind == "pattern":
                    self.by_pattern[self._key(within, form.detail)]["cast"] += 1

    def _replacer(self, value: int, commit: int) -> int:
        """The step that replaced a value, for which the commit then made a cast."""
        entries = reversed(Mapping(self.trace).history((value,)))
        replacing = (each.step for each in entries if each.step < commit and not each.is_cast)
        return next((each for each in replacing if self.trace.stands(each, commit)), commit)

    def idle_patterns(self) -> Iterator[tuple[_Key, IdlePattern]]:
        trace = self.trace
        fired = {key[1:] for key, tally in self.by_pattern.items() if tally["applied"]}
        judged = {
            within: {trace.shapes[each].name for each in shapes}
            for within, shapes in self._judged.items()
        }
        begun = (run for run in trace.conversions if run.first <= len(trace))
        given = dict.fromkeys((self._pass_of(run.first), run.event.patterns) for run in begun)
        for key in (self._key(within, each) for within, patterns in given for each in patterns):
            within, name, root = key
            if (name, root) not in fired:
                idle = IdlePattern(pattern=name, op=root, pass_name=within, why="no-such-op")
                if key in self.by_pattern:
                    idle.why = "never-succeeded"
                elif not root or root in judged.get(within, ()):
                    idle.why = "not-tried"
                yield key, idle
