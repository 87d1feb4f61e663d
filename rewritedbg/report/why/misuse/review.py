"""Gathers a run's misuses of the rewriter, and puts them among its other findings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import itemgetter

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation, Finding
from rewritedbg.report.why.misuse.deeds import Deed, doer, events_of
from rewritedbg.report.why.misuse.drivers import driver_around
from rewritedbg.report.why.misuse.erasures import dropped_in_use, erased_in_use
from rewritedbg.report.why.misuse.outcomes import failure_after_change, success_without_change
from rewritedbg.report.why.misuse.untold import untold_change, untold_erasure
from rewritedbg.report.why.wording import pass_name
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev

_FAILURE, _SUCCESS = "failure after a change", "success with no change"
_IN_USE, _ERASURE, _CHANGE = "erased in use", "untold erasure", "untold change"
_MOST_DEEDS = 200
"""Of one piece of code against one rule. No finding needs more."""
_MAY_FOLLOW = ("crash", "error", "hang", "live-cast")

_Check = tuple[str, Step, Callable[[], Deed | None]]


@dataclass
class _Misuse:
    """All that one piece of code did against one rule."""

    rule: str
    deeds: list[Deed]

    @property
    def first(self) -> Deed:
        return self.deeds[0]

    def led_to(self, finding: Finding) -> bool:
        """A crash, or a run that had to be stopped, stays a finding of its own."""
        end = self.first.step.trace.end
        if finding.kind == "hang" and not (end and end.status != "cancelled"):
            return False
        if finding.cause.what == "unreplaced" and self.rule == _SUCCESS:
            return any(finding.cause.subject == each.step.op_name for each in self.deeds)
        if self._gave_up_with(finding):
            return False
        steps = (each for deed in self.deeds for each in (deed.step.number, *deed.sequels))
        return finding.kind != "crash" and finding.step in steps

    def _gave_up_with(self, finding: Finding) -> bool:
        """Whether the finding is of an error that the code itself gave, before it did this."""
        step = self.first.step
        own = (each for each in events_of(step) if isinstance(each, ev.Diagnostic))
        is_its = finding.kind == "error" and step.kind == "pattern" and finding.step == step.number
        return is_its and any(each.severity == "error" for each in own)

    def may_be_behind(self, finding: Finding) -> bool:
        """Freed memory may do harm in any later pass, and other misuses in their own."""
        if self._gave_up_with(finding):
            return False
        within = self.first.step.enclosing_pass
        if finding.kind == "crash" and self.rule in (_IN_USE, _ERASURE):
            return True
        if self.rule == _SUCCESS and finding.kind == "error":  # It does no more than leave its op.
            return any(each.step.op_name in finding.summary for each in self.deeds)
        return finding.kind in _MAY_FOLLOW and (not within or finding.step in within.span)

    @property
    def is_latent(self) -> bool:
        """It did no harm that shows, and is in code that came with no line to mend.

        A greedy driver has taken the op in hand off its list, so mostly survives its erasure.
        """
        step, frame = self.first.step, self.first.frame
        within = step.enclosing_pass
        is_survived = within is not None and within.outcome == "succeeded"
        is_mild = self.rule == _ERASURE and self.first.op == step.op and driver_around(step)
        return bool(is_mild) and is_survived and not (frame and frame.file)


def with_misuses(stages: list[Facts], others: list[Finding]) -> list[Finding]:
    """A misuse takes the place of what it led to, or goes before what it may be behind."""
    placed: list[tuple[float, Finding]] = []
    rest = dict(enumerate(others))
    for facts in stages:
        for misuse in (each for each in _misuses(facts) if not each.is_latent):
            effects = {n: rest.pop(n) for n in list(rest) if misuse.led_to(rest[n])}
            near = (n - 0.25 for n, each in enumerate(others) if misuse.may_be_behind(each))
            rank = min(effects) - 0.5 if effects else next(near, len(others))
            placed.append((rank, _finding(facts, misuse, effects.values())))
    return [each for _, each in sorted([*placed, *rest.items()], key=itemgetter(0))]


def latent_misuses(facts: Facts) -> list[str]:
    """A sentence for each that is no finding."""
    return [
        f"{each.first.sentences[0]} (step {each.first.step.number}), to no harm that shows."
        for each in _misuses(facts)
        if each.is_latent
    ]


def _misuses(facts: Facts) -> list[_Misuse]:
    """In the order of their steps. An attempt answers for the first rule that it broke."""
    if "ir" in facts.trace.header.missing or "outcomes" in facts.trace.header.missing:
        return []
    found: dict[tuple[str, str, ev.Frame | None], _Misuse] = {}
    counts = Counter[tuple[str, str]]()
    guilty: set[int] = set()
    for rule, step, check in _checks(facts):
        name = _name(step)
        if step.number not in guilty and counts[rule, name] < _MOST_DEEDS and (deed := check()):
            counts[rule, name] += 1
            guilty.add(step.number)
            found.setdefault((rule, name, deed.frame), _Misuse(rule, [])).deeds.append(deed)
    return sorted(found.values(), key=lambda each: each.first.step.number)


def _checks(facts: Facts) -> Iterator[_Check]:
    """The gravest rule first."""
    hazards = [(facts.step(number), each) for number, each in facts.all(ev.Hazard)]
    suspects = list(map(facts.step, facts.trace.suspects_in(facts.span)))

    def of_hazards(rule: str, kind: str, check: Callable[..., Deed | None]) -> Iterator[_Check]:
        return ((rule, s, partial(check, facts, s, e.op)) for s, e in hazards if e.kind == kind)

    def of_suspects(rule: str, check: Callable[[Facts, Step], Deed | None]) -> Iterator[_Check]:
        return ((rule, each, partial(check, facts, each)) for each in suspects)

    yield from of_hazards(_IN_USE, "erased-in-use", erased_in_use)
    yield from of_hazards(_ERASURE, "erased-untold", untold_erasure)
    yield from of_suspects(_FAILURE, failure_after_change)
    yield from of_hazards(_CHANGE, "changed-untold", untold_change)
    yield from of_suspects(_IN_USE, dropped_in_use)
    yield from of_suspects(_SUCCESS, success_without_change)


def _name(step: Step) -> str:
    return step.detail if step.pattern else pass_name(step)


def _finding(facts: Facts, misuse: _Misuse, effects: Iterable[Finding]) -> Finding:
    deed, count = misuse.first, len(misuse.deeds)
    explanation = Explanation(Cause("misuse", _name(deed.step), misuse.rule), [], [], 0)
    deed.add_to(explanation)
    if count > 1:
        times = f"{'at least ' * (count >= _MOST_DEEDS)}{count} times"
        explanation.sentences.append(f"{doer(deed.step)} did so {times}")
    for headline, effect in {each.headline: each for each in effects}.items():
        errors = effect.evidence[: effect.kind == "error"]
        explanation.sentences += (f"it led to the {each.text}" for each in errors)
        explanation.evidence.append(Evidence(f"it led to {headline}", None, errors))
    ops = [facts.trace.op_name(each.op) for each in misuse.deeds]
    return facts.finding("misuse", deed.op, explanation, ops)
