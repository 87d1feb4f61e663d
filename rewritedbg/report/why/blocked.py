"""Why the driver could not legalize an op, followed down to the deepest op at fault."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.report.why.bodies import declined_body
from rewritedbg.report.why.code import code_lines
from rewritedbg.report.why.contrast import contrast, particulars
from rewritedbg.report.why.environment import environment
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation, Kind
from rewritedbg.report.why.known import dialect_of
from rewritedbg.report.why.misuse import slip_in_verdict
from rewritedbg.report.why.origins import origin_of
from rewritedbg.report.why.producers import producers
from rewritedbg.report.why.reasons import ending_of, got_further, is_offer, reason_of
from rewritedbg.report.why.types import TypeFailure, answers, type_failure
from rewritedbg.report.why.wording import (
    actor,
    brief,
    first_few,
    gist,
    listed,
    pass_label,
    pass_name,
    rule_of,
)
from rewritedbg.text import counted
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import asks_callback, ground_of
from rewritedbg.trace.messages import disowns, speaks_of_producers
from rewritedbg.views.sites import pattern_name

_ENDS_SHOWN = 3
"""Of a long chain of rewrites, this many are shown at each end."""
_ALIKE = 4
"""Of the attempts that ended in one way, this many get a line each."""


class Turn(NamedTuple):
    """An op's turn in the driver, which ended with the op as it was."""

    step: Step
    """Its verdict; in a trace without verdicts, its first attempt."""
    attempts: list[Step]

    @staticmethod
    def of(verdict: Step) -> Turn:
        return Turn(verdict, [each for each in verdict.children() if each.kind == "pattern"])

    @property
    def telling(self) -> list[Step]:
        """The attempts made for this op in particular, those that say the most first."""
        own = [each for each in self.attempts if not is_offer(each)]
        is_rooted = any(each.pattern and each.pattern.root for each in own)

        def rank(attempt: Step) -> tuple[bool, bool]:
            is_general = not (attempt.pattern and attempt.pattern.root)
            return not (reason := reason_of(attempt)) or disowns(reason), is_general

        # A log does not say how a pattern for any op ended.
        return sorted((e for e in own if not is_rooted or rank(e) != (True, True)), key=rank)

    def rollbacks(self) -> Iterator[tuple[Step, Turn]]:
        """Each attempt that applied, with the turn of the op it made that stayed illegal."""
        for attempt in self.attempts:
            products = [each for each in attempt.children() if each.kind == "verdict"]
            if attempt.outcome != "declined" and products and not products[-1].legalized:
                yield attempt, Turn.of(products[-1])


def last_failed_turn(facts: Facts, op: int) -> Turn | None:
    """The latest turn in which patterns were tried on an op in vain."""
    verdicts = reversed(facts.steps_on(op, "verdict"))
    turns = (Turn.of(each) for each in verdicts if not each.legalized)
    return next((each for each in turns if each.telling), None)


class Blockage:
    def __init__(self, facts: Facts, turn: Turn) -> None:
        self._facts, self._first = facts, turn
        self._chain: list[tuple[Turn, Step]] = []
        """Each op that was rewritten in vain, with the attempt that did it."""
        while found := next(turn.rollbacks(), None):
            self._chain.append((turn, found[0]))
            turn = found[1]
        self._last = turn
        declined = (each for each in turn.telling if each.outcome == "declined")
        failures = ((each, type_failure(facts, each)) for each in declined)
        self._type = next(((step, failure) for step, failure in failures if failure), None)

    @property
    def kind(self) -> Kind:
        if self._chain or any(map(got_further, self._last.attempts)):
            return "illegal-result"
        if self._type:
            return "unconvertible-type"
        return "declined" if self._last.telling else "no-pattern"

    @property
    def cause(self) -> Cause:
        name, attempts = self._last.step.op_name, self._last.telling
        if self._type:
            return Cause("type", self._type[1].family, gist(self._type[1].reason))
        if not attempts:
            return Cause("no-pattern", name)
        reasons = sorted({gist(reason_of(each) or "") for each in attempts})
        # Ops of one dialect that are declined for one stated reason have one cause.
        subject = dialect_of(name) if all(reasons) and not self._chain else name
        return Cause("declined", subject, "; ".join(reasons))

    def explain(self, with_rule: bool = True) -> Explanation:
        """`with_rule` also says why the first op may not stay as it is."""
        facts, first, last = self._facts, self._first.step, self._last
        sentences = [self._rewrites()] if self._chain else []
        evidence, location = [self._tree()], None
        if self._type:
            sentences += self._unconvertible(*self._type)
        elif last.telling:
            sentences += self._declined()
            if body := declined_body(facts, last.telling):
                sentences += body.sentences
                evidence += body.evidence
                location = None if self._chain else body.location
            is_silent = not all(map(reason_of, last.telling))
            sentences += filter(None, [particulars(facts, last.telling[0], is_silent)])
            if speaks_of_producers(reason_of(last.telling[0]) or ""):
                fed = producers(facts, last.step.op, facts.before(last.telling[0]))
                sentences += (each.text for each in fed)
                evidence += fed
            if other := contrast(facts, last.telling[0]):
                sentences.append(other.text)
                evidence.append(other)
        else:
            sentences += self._no_pattern()
        if self._chain or (with_rule and not last.telling):
            sentences[1:1] = self._rule(last.step)
        sentences += self._other_rollbacks()
        passes = [pass_name(first)]
        if origin := origin_of(facts, first.op, first):
            sentences.append(origin.text)
            evidence.append(origin)
            passes.append(pass_name(facts.step(facts.birth(first.op))))
        root = self._type[0] if self._type else last.telling[0] if last.telling else last.step
        found = Explanation(self.cause, sentences, evidence, root.number, passes, location=location)
        if slip := slip_in_verdict(facts, last.step):
            slip.add_to(found)
        return found

    # Sentences

    def _rewrites(self) -> str:
        products = [turn.step for turn, _ in self._chain[1:]] + [self._last.step]
        links = [
            self._rewrite(attempt, product)
            for (_, attempt), product in zip(self._chain, products, strict=True)
        ]
        if len(links) > _ENDS_SHOWN:
            links[1:-1] = [f"{len(links) - 2} more patterns rewrote that in turn"]
        return (
            f"In {pass_label(self._first.step)}, {'; then '.join(links)}, which could not be "
            f"legalized, so {'all this' if len(links) > 1 else 'the rewrite'} was rolled back"
        )

    def _other_rollbacks(self) -> Iterator[str]:
        for turn, _ in self._chain[:_ENDS_SHOWN]:
            for attempt, product in islice(turn.rollbacks(), 1, None):
                rewrite = self._rewrite(attempt, product.step)
                yield f"Likewise, {rewrite}, which could not be legalized either"

    def _rewrite(self, attempt: Step, product: Step) -> str:
        subject = self._facts.title(attempt.op)
        if product.op == attempt.op:
            return f"{actor(attempt)} changed {subject} in place"
        is_older = self._facts.trace.birth(product.op) < attempt.number
        did = "changed" if is_older or ground_of(attempt) == "changed" else "made"
        return f"{actor(attempt)} rewrote {subject} and {did} {product.op_name}"

    def _rule(self, verdict: Step) -> list[str]:
        name, rule = verdict.op_name, f" ({rule_of(verdict)})" if verdict.detail else ""
        if verdict.kind != "verdict" or verdict.outcome == "unknown":
            return [f"the target does not accept {name}"]
        if verdict.outcome == "illegal":
            is_destination = dialect_of(name) != dialect_of(self._first.step.op_name)
            depends = environment(self._facts, verdict) if is_destination else []
            return [f"the target rejects {name}{rule}", *depends]
        run, must = self._facts.trace.conversion_at(verdict.number), ""
        if self._chain:
            must = ", and whatever a pattern makes must end up legal"
        elif run and run.event.mode == "full":
            must = ", and in a full conversion every op must end up legal"
        return [f"the target has no rule that makes {name} legal{must}"]

    def _no_pattern(self) -> list[str]:
        verdict = self._last.step
        name = verdict.op_name
        # The pass may have others: in another driver, or dropped for what they would make.
        where = "" if self._chain else f"In {pass_label(verdict)}, "
        offers = self._last.attempts
        rest = f" in particular, and {_declined_offers(offers)}" if offers else ""
        sentences = [f"{where}the driver had no pattern for {self._facts.title(verdict.op)}{rest}"]
        if asks_callback(verdict.detail) and verdict.outcome == "illegal":
            sentences += filter(None, [particulars(self._facts, verdict, with_attributes=False)])
            if failure := type_failure(self._facts, verdict):
                sentences.append(f"the type converter has no conversion for {brief(failure.inner)}")
        sentences += (
            f"It folds to a constant that could not be legalized either ({fold.reason})"
            for fold in verdict.children()
            if fold.kind == "fold" and fold.outcome == "rolled-back"
        )
        if run := self._facts.trace.conversion_at(verdict.number):
            trace = self._facts.trace
            own = (trace.patterns[each] for each in run.event.patterns)
            roots = {each.root for each in own if _is_users(each)}
            unused = roots - set(trace.op_names)
            for root in get_close_matches(name, unused, n=1, cutoff=0.85):
                sentences.append(
                    f"One pattern is rooted on '{root}', which no op of this run is called"
                )
        return sentences

    def _declined(self) -> list[str]:
        facts, attempts = self._facts, self._last.telling
        subject = facts.title(self._last.step.op)
        where = "" if self._chain else f"In {pass_label(attempts[0])}, "
        if len(attempts) == 1:
            name = pattern_name(attempts[0])
            # Only a verdict shows where an op's turn begins and ends.
            is_only = len(self._last.attempts) == 1 and self._last.step.kind == "verdict"
            who = (
                f"the only pattern for {subject}, {name},"
                if is_only
                else f"pattern {name}, tried on {subject},"
            )
            sentences = [f"{where}{who} {ending_of(attempts[0])}"]
        else:
            sentences = [f"{where}{len(attempts)} patterns were tried on {subject}, and none held"]
            for ending, group in islice(_by_ending(attempts).items(), 4):
                sentences.append(f"{listed(map(pattern_name, group), 3)} {ending}")
        return sentences

    def _unconvertible(self, attempt: Step, failure: TypeFailure) -> list[str]:
        subject, inner = self._facts.title(attempt.op), brief(failure.inner)
        if not failure.role:
            where = f"which {subject} needs"
        elif failure.outer == failure.inner:
            where = f"that of {failure.role} of {subject}"
        else:
            where = f"which is inside {brief(failure.outer)} in {failure.role} of {subject}"
        because = f": {failure.reason}" if failure.reason else ""
        reason = reason_of(attempt)
        # A pattern may ask for a type, do without, and decline for something else.
        link = "So" if ground_of(attempt) in ("operand-type", "type") else "Then"
        said = f', saying "{brief(reason)}"' if reason and failure.inner not in reason else ""
        return [
            f"the type converter of {pass_label(attempt)} was unable to convert type {inner}, "
            f"{where}{because}",
            f"{link} {actor(attempt)} declined{said}",
        ]

    # Evidence

    def _tree(self) -> Evidence:
        tree = self._turn(self._last, None, None)
        for position, (turn, attempt) in reversed(list(enumerate(self._chain))):
            if position < _ENDS_SHOWN or position >= len(self._chain) - _ENDS_SHOWN:
                tree = self._turn(turn, attempt, tree)
            elif position == _ENDS_SHOWN:
                skipped = len(self._chain) - 2 * _ENDS_SHOWN
                tree = Evidence(f"… {skipped} more rewrites", turn.step.number, [tree])
        return tree

    def _turn(self, turn: Turn, undone: Step | None, product: Evidence | None) -> Evidence:
        facts, step = self._facts, turn.step
        lines = [Evidence(verdict_line(step), step.number)] if step.kind == "verdict" else []
        lines += (
            Evidence(f"its fold was rolled back: {fold.reason}", fold.number)
            for fold in step.children()
            if fold.kind == "fold" and fold.outcome == "rolled-back"
        )
        telling = turn.telling
        for attempt in (each for group in _by_ending(telling).values() for each in group[:_ALIKE]):
            line = Evidence(f"{actor(attempt)} {ending_of(attempt)}", attempt.number)
            line.children = [*code_lines(attempt), *answers(facts, attempt)]
            if undone and product and attempt.number == undone.number:
                line.text = f"{actor(attempt)} applied, and was rolled back"
                line.children = [*code_lines(attempt), *self._built(attempt), product]
            lines.append(line)
        for ending, group in _by_ending(telling).items():
            if rest := group[_ALIKE:]:
                lines.append(
                    Evidence(f"{counted(len(rest), 'more pattern')} {ending}", rest[0].number)
                )
        if offers := _offers(turn):
            lines.append(Evidence(_declined_offers(offers), offers[0].number))
        if not turn.attempts:
            lines.append(Evidence(f"the driver had no pattern for {step.op_name}", step.number))
        return Evidence(facts.line(step.op, facts.before(step)), step.number, lines)

    def _built(self, attempt: Step) -> list[Evidence]:
        facts, at = self._facts, self._facts.at(attempt)
        ops = [
            each.id for each in attempt.events(ev.Create) if facts.trace.op_name(each.id) != CAST
        ]
        lines = (Evidence(facts.line(op, at), attempt.number) for op in ops)
        return [Evidence("it built", attempt.number, first_few(lines, len(ops)))] if ops else []


def verdict_line(verdict: Step) -> str:
    said = {"no-rule": "has no rule", "unknown": "is not legal"}
    rule = f": {rule_of(verdict)}" if verdict.detail and verdict.outcome != "no-rule" else ""
    state = said.get(verdict.outcome, f"is {verdict.outcome}")
    return f"{verdict.op_name} {state} in {pass_label(verdict)}{rule}"


def _is_users(pattern: ev.Pattern) -> bool:
    return bool(pattern.code) and not pattern.file.startswith("rewritedbg/")


def _by_ending(attempts: list[Step]) -> dict[str, list[Step]]:
    groups: dict[str, list[Step]] = {}
    for each in attempts:
        groups.setdefault(ending_of(each), []).append(each)
    return groups


def _offers(turn: Turn) -> list[Step]:
    telling = {each.number for each in turn.telling}
    return [each for each in turn.attempts if each.number not in telling]


def _declined_offers(offers: list[Step]) -> str:
    return f"{listed(map(pattern_name, offers), 3)}, for any op, declined"
