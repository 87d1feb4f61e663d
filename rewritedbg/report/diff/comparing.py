"""Walks two runs' decisions side by side, up to the first pair that differs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import takewhile
from operator import eq
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rewritedbg.pass_options import name_and_options
from rewritedbg.report.diff.decisions import (
    Decision,
    Detail,
    cast_fate,
    decisions_after,
    kept_instead,
    paired_decisions,
)
from rewritedbg.report.diff.detours import rejoining
from rewritedbg.report.diff.drops import Drops
from rewritedbg.report.diff.identical import identical_steps
from rewritedbg.report.diff.results import Built
from rewritedbg.report.diff.shapes import Shapes, spelled
from rewritedbg.report.diff.sides import Side, side_of_decision, side_of_op
from rewritedbg.runtime import bulk_work
from rewritedbg.trace import Snapshot, Step, Trace

Kind = Literal["op", "action", "pattern", "result", "dropped", "casts", "end", "ir"]
_DECISIONS_PER_REPORT = 1 << 13
_Unlike = tuple[Kind, str]


class Parting(Struct):
    kind: Kind
    summary: str
    a: Side
    b: Side


class Comparison(Struct):
    same: bool
    agreed: int
    """How many decisions are alike, up to the parting."""
    parting: Parting | None
    notes: list[str]


@bulk_work()
def compare(a: Trace, b: Trace, progress: Callable[[str], object] = lambda _: None) -> Comparison:
    judge = _Judge(a, b)
    agreed, last, parting = 0, (0, 0), None
    pairs = paired_decisions(a, b, judge.detail, judge.identical)
    while pair := next(pairs, None):
        ours, theirs = pair
        if ours is not theirs and (unlike := judge.unlike(ours, theirs)):
            if not (passes := judge.detour(ours, theirs, unlike[0])):
                parting = judge.parting(ours, theirs, last)
                break
            pairs = zip(*(decisions_after(each, judge.detail) for each in passes), strict=False)
            last = passes[0].last_nested, passes[1].last_nested
            continue
        agreed, last = agreed + (ours.action != "ends"), (ours.step, theirs.step)
        if not agreed % _DECISIONS_PER_REPORT:
            progress(f"comparing: step {ours.step:,} of {len(a):,}")
    parting = parting or judge.final_difference()
    return Comparison(parting is None, agreed, parting, list(judge.notes(parting)))


class _Judge:
    def __init__(self, a: Trace, b: Trace) -> None:
        self.a, self.b, self.detail = a, b, Detail.shared_by(a, b)
        self._lenient, self._strict = Shapes(a, b, strict=False), Shapes(a, b, strict=True)
        self._drops = Drops(a, b)
        self.identical = identical_steps(a, b)
        self._are_rivals = cache(self._rivals)
        self._reordered: dict[str, None] = {}

    def detour(self, ours: Decision, theirs: Decision, kind: Kind) -> tuple[Step, Step] | None:
        """The passes to go on after, if two decisions differ only by the order of work."""
        if not self.detail.rewrites or kind in ("end", "dropped"):
            return None
        passes = rejoining(Step(self.a, ours.step), Step(self.b, theirs.step), self._strict)
        if passes:
            self._reordered[name_and_options(passes[0].detail)[0]] = None
        return passes

    def parting(self, ours: Decision, theirs: Decision, last: tuple[int, int]) -> Parting:
        """`last` holds the steps of the last decision that was alike."""
        a, b = self.a, self.b
        if (ours.op, ours.namesakes) != (theirs.op, theirs.namesakes):
            in_b = kept_instead(a, last[0], ours, b, _gap(last[1], theirs))
            in_a = kept_instead(b, last[1], theirs, a, _gap(last[0], ours))
            ours, theirs = (ours, in_b) if in_b else (in_a or ours, theirs)
        elif ours.action == theirs.action == "settles":
            ours, theirs = _odd_cast(a, ours, theirs), _odd_cast(b, theirs, ours)
        unlike, (at, what) = self.unlike(ours, theirs), self._unlike_built(ours, theirs)
        assert unlike
        place = at if what and ours.built and theirs.built else None
        loss = self._drops.one_sided(ours, theirs) if unlike[0] == "dropped" else None
        places = loss.places if loss else (place, place)
        located = bool(loss and loss.is_location)
        sides = map(side_of_decision, (a, b), (ours, theirs), places, (located, located))
        return Parting(*unlike, *sides)

    def unlike(self, ours: Decision, theirs: Decision) -> _Unlike | None:
        op = ours.op
        if "ends" in (ours.action, theirs.action):
            if ours.action != theirs.action:
                return (
                    "end",
                    f"{'A' if ours.action == 'ends' else 'B'} ends where the other goes on",
                )
            differs = self.detail.outcomes and ours.effect != theirs.effect
            return ("end", "they end differently") if differs else None
        if op != theirs.op:
            return "op", "they come to different ops"
        one, other = self.a.form(ours.step), self.b.form(theirs.step)
        if ours.action != theirs.action or (one.kind == "rewrite") != (other.kind == "rewrite"):
            return "action", f"they deal with {op} in different ways"
        if ours.namesakes != theirs.namesakes:
            return "op", "they come to different ops"
        if one.kind == other.kind == "pattern" and self._are_rivals(one.detail, other.detail):
            return "pattern", f"different patterns take {op}"
        if (ours.built or theirs.built) and (what := self._unlike_built(ours, theirs)[1]):
            return "result", f"they rewrite {op} {what}"
        if ours.built and self.detail.ir and (loss := self._drops.one_sided(ours, theirs)):
            return "dropped", f"they rewrite {op} to the same ops, but {loss.words}"
        if ours.effect == theirs.effect:
            return None
        if ours.action == "settles":
            return "casts", "different casts survive"
        if one.kind == "rewrite":
            return "result", f"they erase or replace different things as they rewrite {op}"
        return "result", f"they put different values or arguments in the place of {op}'s"

    def _unlike_built(self, ours: Decision, theirs: Decision) -> tuple[int, str]:
        """The place of the first op that two attempts built differently, and how."""
        at, what = self._first_unlike(ours.built, theirs.built)
        if what:  # The order in which a pattern makes its ops is no decision.
            in_order = _in_fixed_order(self.a, ours.built), _in_fixed_order(self.b, theirs.built)
            return at, what if self._first_unlike(*in_order)[1] else ""
        return at, what

    def _is_alike(self, one: Built, other: Built) -> bool:
        is_wired_alike = one.operands == other.operands
        return is_wired_alike and not self._lenient.difference(one.shape, other.shape)

    def _first_unlike(self, ours: Sequence[Built], theirs: Sequence[Built]) -> tuple[int, str]:
        if len(ours) == len(theirs) and all(map(self._is_alike, ours, theirs)):
            return 0, ""
        names = [self.a.shapes[each.shape].name for each in ours]
        others = [self.b.shapes[each.shape].name for each in theirs]
        if names != others:
            return sum(takewhile(bool, map(eq, names, others))), "to different ops"
        is_told = self.detail.ir or self.detail.assembly
        for at, (one, other) in enumerate(zip(ours, theirs, strict=True)):
            what = self._lenient.difference(one.shape, other.shape) if is_told else ""
            if what or one.operands != other.operands:
                return at, f"to the same ops, but {names[at]} differs in its {what or 'operands'}"
        return 0, ""

    def _rivals(self, in_a: int, in_b: int) -> bool:
        """Two names are two patterns, and not two spellings, if one run has both for the op."""
        one, other = self.a.patterns[in_a], self.b.patterns[in_b]
        if any(re.search(r"#\d+$", each.name) for each in (one, other)):
            return False  # A log numbers its unnamed patterns in the order in which it saw them.
        return one.name != other.name and any(
            {one.name, other.name} <= {each.name for each in trace.patterns if each.root in roots}
            for trace, roots in ((self.a, (one.root, "")), (self.b, (other.root, "")))
        )

    def final_difference(self) -> Parting | None:
        """What no decision shows: the input, attributes, and work outside the driver."""
        a, b = self.a, self.b
        ends = Snapshot(a, len(a)), Snapshot(b, len(b))
        may_differ = self.detail.ir and not 0 < self.identical == len(a)
        if may_differ and (ops := self._strict.first_unlike(*ends)):
            summary = "every decision is the same, but the IR at the end differs"
            return Parting("ir", summary, side_of_op(a, ops[0]), side_of_op(b, ops[1]))
        return None

    def notes(self, parting: Parting | None) -> Iterator[str]:
        a, b, detail = self.a, self.b, self.detail
        if not detail.outcomes:
            yield "A trace holds no outcomes, so only the ops that patterns were tried on count."
            return  # An action log also names passes after their classes.
        if not (detail.ir or detail.assembly):
            yield "A trace holds no full IR, so ops are compared by name, and casts not at all."
        may_differ = parting and detail.ir and not self.identical
        if may_differ and (ops := self._lenient.first_unlike(Snapshot(a, 0), Snapshot(b, 0))):
            places = [side_of_op(trace, op).place for trace, op in zip((a, b), ops, strict=True)]
            yield f"The inputs differ already, at {places[0]} in A and {places[1]} in B."
        if self._reordered:
            yield f"The rewrites of {', '.join(self._reordered)} differ, but leave the same IR."
        yield from _pipeline_notes(_passes(a), _passes(b))
        may_differ = not parting and self.identical < max(len(a), len(b))
        if may_differ and (counts := (_declines(a), _declines(b)))[0] != counts[1]:
            yield f"Attempts that declined changed nothing: {counts[0]} in A, {counts[1]} in B."


def _gap(last: int, decision: Decision) -> range:
    """The steps between two decisions."""
    return range(last + 1, decision.step + (decision.action == "ends"))


def _in_fixed_order(trace: Trace, built: Sequence[Built]) -> list[Built]:
    def key(each: Built) -> tuple[object, ...]:
        name, types, entries = spelled(trace, each.shape)
        return name, each.operands, types, sorted(entries.items())

    return sorted(built, key=key)


def _odd_cast(trace: Trace, ours: Decision, theirs: Decision) -> Decision:
    """The decision, moved to its first cast that the other run has fewer of."""
    assert isinstance(theirs.effect, Counter)
    left = theirs.effect.copy()
    for number in range(ours.step, len(trace) + 1):
        step = Step(trace, number)
        if step.kind != "cast":
            break
        if step.outcome in ("materialized", "stayed"):
            left[fate := cast_fate(step)] -= 1
            if left[fate] < 0:
                return replace(ours, step=number)
    return ours


def _passes(trace: Trace) -> dict[str, set[str]]:
    """Each pass, with the options that it ran with."""
    found: dict[str, set[str]] = {}
    for form in map(trace.form, trace.find("pass")):
        if not form.depth:
            spelling = trace.texts[form.detail]
            name = name_and_options(spelling)[0].partition("=")[0]
            found.setdefault(name, set()).add(spelling.removeprefix(name))
    return found


def _pipeline_notes(ours: dict[str, set[str]], theirs: dict[str, set[str]]) -> Iterator[str]:
    if ours and theirs:
        for side, one, other in (("A", ours, theirs), ("B", theirs, ours)):
            if only := [name for name in one if name not in other]:
                yield f"Only {side} runs {', '.join(only)}."
    if changed := [name for name, options in ours.items() if theirs.get(name, options) != options]:
        yield f"The options differ for {', '.join(changed)}."


def _declines(trace: Trace) -> int:
    return sum(count for form, count in trace.tally().items() if form.outcome == "declined")
