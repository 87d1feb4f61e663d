"""Chooses which rewrites to hold back, so that those which the pipeline needs can go through."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from rewritedbg.errors import UserError
from rewritedbg.record.source import Holding
from rewritedbg.report.why import findings
from rewritedbg.report.why.cycles import rewrites_in
from rewritedbg.report.why.wording import listed, pass_name
from rewritedbg.rerun.bisect.narrowing import Bounds, Verdict, narrow
from rewritedbg.rerun.bisect.subjects import subjects
from rewritedbg.rerun.bisect.trials import ALL, Scope, Trial, Trials
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.runs import Unrepeatable
from rewritedbg.rerun.shell_test import BadTest
from rewritedbg.trace import Step, Trace
from rewritedbg.trace.pattern_names import UNNAMED

_LEAST_SECONDS = 60
_TIMES_SLOWER = 10
"""With no time limit given, a rerun may take this many times as long as the first run."""


class Answer(NamedTuple):
    suspects: list[Step]
    """One rewrite; or several, between which no run could be judged."""
    is_partial: bool
    """Whether some later folds or patterns of its kind had to be let through."""


class _Found(NamedTuple):
    scope: Scope
    bounds: Bounds


def bisect(first: FirstRun, test: str | None, tell: Callable[[str], object]) -> Answer:
    """Raises `UserError` if no rewrite can be blamed."""
    end = first.trace.end
    if end and end.timed_out and not any(e.cause.what == "stall" for e in findings(first.trace)):
        raise UserError(
            "the run was still making rewrites at its time limit, so no one of them is to blame\n"
            f"note: to see whether they loop: rewritedbg why {first.source}"
        )
    trials = _trials(first, test, tell)
    assert trials.whole
    if trials.whole.verdict == "good":
        raise UserError(
            "the test passes with every rewrite, so there is nothing to look for; it must exit 0 "
            "only when the output is good"
            if test
            else "the command succeeds, so there is nothing to look for; give a --test that "
            "fails on its output"
        )
    if trials.whole.verdict == "skip":
        raise UserError("the test exits 125, which means that it cannot tell, for the whole run")
    try:
        answer = _Search(trials, first.trace, bool(first.source.disabled)).answer(bool(test))
    except UserError:
        trials.leave_as_typed()
        raise
    trials.leave_as_typed()
    return answer


def _trials(first: FirstRun, test: str | None, tell: Callable[[str], object]) -> Trials:
    """On the first subject that gets as far as the first run did, or else the furthest."""
    taken = time.time() - first.recording.started
    limit = first.source.time_limit or max(_LEAST_SECONDS, _TIMES_SLOWER * taken)
    tried: list[tuple[int, Trials]] = []
    problem: UserError = Unrepeatable("the tool's input cannot be read again; give it as a file")
    for subject in subjects(first):
        try:
            trials = Trials(subject, test, limit, tell)
        except BadTest:
            raise
        except UserError as error:
            problem = Unrepeatable(f"the tool cannot be run again by itself: {error}")
            continue
        assert trials.whole
        if trials.whole.steps >= len(first.trace) or not trials.whole.failure:
            return trials
        tried.append((trials.whole.steps, trials))
    if not tried:
        raise problem
    return max(tried, key=lambda each: each[0])[1]


def rewrites(trace: Trace, steps: range | None = None) -> Iterator[Step]:
    """Those that the probe counts: one that lies inside another is part of it."""
    inside = 0
    for step in (Step(trace, number) for number in rewrites_in(trace, steps)):
        if step.number > inside and not trace.undone_at(step.number):
            inside = step.last_nested
            yield step


def _is_conversions(step: Step) -> bool:
    return step.parent is not None and step.parent.kind == "verdict"


class _Search:
    def __init__(self, trials: Trials, trace: Trace, disables: bool) -> None:
        self._trials, self._disables = trials, disables
        self._rewrites = list(rewrites(trace))
        self._needed: dict[str, Scope] = {}
        """Passes without whose rewrites no run could be judged."""
        self._last_bad: Trial | None = None

    def answer(self, has_test: bool) -> Answer:
        answer = self._of_kind("") or self._of_kind("all") or self._answer(self._within_needed())
        if not answer:
            raise UserError(self._why_none(has_test))
        return answer

    def _of_kind(self, kinds: Literal["", "all"]) -> Answer | None:
        own = [each for each in self._rewrites if bool(kinds) == _is_conversions(each)]
        answer = self._answer(self._among_passes(kinds, own)) if own else None
        if answer and len(answer.suspects) == 1:
            return answer
        is_blocked = any(each.holding.scope == kinds for each in self._needed.values())
        if self._disables or not (answer or is_blocked):  # The probe takes one list of patterns.
            return answer
        named = self._among_patterns(answer.suspects if answer else own)
        return self._answer(named) if named and (named.bounds.is_exact or not answer) else answer

    def _answer(self, found: _Found | None) -> Answer | None:
        if not found:
            return None
        return Answer(
            self._suspects(found), bool(found.scope.patterns or found.scope.holding.spared)
        )

    def _among_passes(self, kinds: Literal["", "all"], own: list[Step]) -> _Found | None:
        every = {pass_name(each) for each in self._rewrites if kinds or not _is_conversions(each)}
        around = {pass_name(each): set(_passes_around(each)) for each in own}

        def scope(names: Sequence[str]) -> Scope:
            # To spare a pass is to spare those that it runs.
            spared = every.difference(names, *(around[name] for name in names))
            return Scope(Holding(0, kinds, tuple(sorted(spared - {""}))))

        whole, label = (
            Scope(Holding(0, kinds)),
            "rewrites" + ", conversions included" * bool(kinds),
        )
        found = self._narrowed(whole, label)
        if found or self._trials.run(whole, 0, label).verdict != "skip":
            return found
        needed: list[str] = []
        found = self._among(_by_count(map(pass_name, own)), scope, needed)
        self._needed |= {name: scope([name]) for name in needed}
        # Several passes may each do the bad rewrite, so that no group of them mends the run.
        if not found and (rest := sorted(around.keys() - needed)):
            found = self._narrowed(scope(rest), "rewrites that the pipeline can do without")
        return found

    def _within_needed(self) -> _Found | None:
        """A pass may need its first rewrites, and not the last."""
        each = (self._narrowed(s, f"rewrites of {name}") for name, s in self._needed.items())
        return next(filter(None, each), None)

    def _among_patterns(self, likely: Sequence[Step]) -> _Found | None:
        names = _by_count(e.detail for e in likely if e.pattern and e.detail != UNNAMED)
        return self._among(names, lambda some: Scope(Holding(0, "named"), tuple(some)), [])

    def _among(
        self, names: list[str], scope: Callable[[Sequence[str]], Scope], needed: list[str]
    ) -> _Found | None:
        """Halves a group until the run can do without it. If that mends the run, searches it."""
        pending, best = [names] * bool(names), None
        while pending:
            group = pending.pop()
            label = f"rewrites of {listed(group, 3)}"
            verdict = self._trials.run(scope(group), 0, f"no {label}").verdict
            if verdict == "good":
                best = self._narrowed(scope(group), label)
                if best and best.bounds.is_exact:
                    break
                pending.clear()
            if verdict != "bad" and len(group) > 1:
                pending += group[len(group) // 2 :], group[: len(group) // 2]
            elif verdict == "skip":
                needed += group
        return best

    def _narrowed(self, scope: Scope, label: str) -> _Found | None:
        """`None` if no run was good."""
        none = self._trials.run(scope, 0, f"no {label}")
        if none.verdict == "bad":
            self._last_bad = none
            return None
        whole = self._trials.run(scope, ALL, f"all {label}")
        total = whole.rewrites + whole.was_cut_short  # One that never returned is not counted.

        def judge(count: int) -> Verdict:
            return self._trials.run(scope, count, f"{count:,} of {total:,} {label}").verdict

        bounds = narrow(judge, total)
        return None if bounds.good is None else _Found(scope, bounds)

    def _suspects(self, found: _Found) -> list[Step]:
        scope, (good, bad) = found
        assert good is not None
        trace, counters = self._trials.traced(scope, bad)
        later = rewrites(trace, range(counters.steps_before_rewrite + 1, len(trace) + 1))
        has_returned = counters.rewrites == bad
        last = next((each for each in later if has_returned or each.outcome == "unknown"), None)
        if last is None:
            raise UserError(f"rewrite {bad:,} turns the run bad, but its step was not recorded")
        if found.bounds.is_exact:
            return [last]
        counted = [each for each in rewrites(trace, range(last.number + 1)) if _counts(scope, each)]
        return counted[good - bad :]

    def _why_none(self, has_test: bool) -> str:
        who = "the test" if has_test else "the command"
        assert self._trials.whole
        remark = (self._last_bad or self._trials.whole).remark
        if not self._rewrites:
            text = "the run has no fold or pattern that applied, so there is nothing to hold back"
        elif self._needed:
            text = (
                f"{who} fails in every run that could be judged: either it always fails, or the "
                f"fault is in what the pipeline cannot do without: {listed(self._needed, 12)}"
            )
        else:
            text = (
                f"{who} fails even with every rewrite held back: either it always fails, or the "
                "fault is in the input, or in a pass that uses no patterns"
            )
        notes = [f"{who} said: {remark}"] * bool(remark)
        notes += ["the test gets the tool's output on its standard input"] * has_test
        return "\nnote: ".join([text, *notes])


def _by_count(names: Iterable[str]) -> list[str]:
    return [name for name, _ in Counter(names).most_common()]


def _passes_around(step: Step) -> Iterator[str]:
    around = step.enclosing_pass
    while around:
        yield pass_name(around)
        around = around.parent.enclosing_pass if around.parent else None


def _counts(scope: Scope, step: Step) -> bool:
    if scope.patterns:
        return step.detail in scope.patterns
    is_spared = not set(scope.holding.spared).isdisjoint(_passes_around(step))
    return not is_spared and (scope.holding.scope == "all" or not _is_conversions(step))
