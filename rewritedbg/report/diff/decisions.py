"""A run as the list of what its driver decided, in terms that two runs can share."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import chain
from typing import Literal, NamedTuple

from msgspec import Struct

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.report.diff.results import Built, Results
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.views.failing import ends_conversion

Action = Literal[
    "keeps", "stuck", "folds", "rewrites", "erases", "tries", "settles", "fails", "ends"
]
_SURVIVING = ("materialized", "stayed", "failed")


class Detail(NamedTuple):
    """How much both traces hold. Runs are compared on no more than that."""

    outcomes: bool
    verdicts: bool
    ir: bool
    """Whether ops come with their operands, types and attributes."""
    casts: bool
    assembly: bool
    """Whether ops are SPIR-V instructions, of which the text says all."""
    rewrites: bool
    """Whether what is done outside a conversion is told step by step."""

    @staticmethod
    def shared_by(*traces: Trace) -> Detail:
        missing = {each for trace in traces for each in trace.header.missing}
        is_text = any(shape.text for trace in traces for shape in trace.shapes)
        has_ir = "ir" not in missing and not is_text
        return Detail(
            "outcomes" not in missing,
            "verdicts" not in missing,
            has_ir,
            has_ir and "casts" not in missing,
            all(each.header.lowers_calls for each in traces),
            has_ir and not any(map(_only_sums_up, traces)),
        )


def _only_sums_up(trace: Trace) -> bool:
    """Whether a trace has work outside conversions, and all of it as lumps of changes."""
    return any(trace.find("change")) and not any(chain(trace.find("driver"), trace.find("rewrite")))


class Decision(Struct):
    action: Action
    step: int
    op: str = ""
    namesakes: int = 0
    """How many ops of that name were let stay just before, which tells this one from them."""
    built: Sequence[Built] = ()
    effect: object = None
    """What else must agree: replacements and new signatures, surviving casts, or the status."""


def paired_decisions(
    a: Trace, b: Trace, detail: Detail, identical: int
) -> Iterator[tuple[Decision, Decision]]:
    """To decline, or to let an op stay, leaves nothing behind, and is not listed.

    The first `identical` steps are the same in both. They are read once, without what they built,
    and each of their decisions is paired with itself.
    """
    rests = _tried_ops(a), _tried_ops(b)
    if detail.outcomes:
        reader = _Reader(a, detail)
        yield from ((each, each) for each in reader.read(range(identical + 1), None))
        rests = reader.rest_of(a, identical), reader.rest_of(b, identical)
    yield from zip(chain(rests[0], [_ending(a)]), chain(rests[1], [_ending(b)]), strict=False)


def decisions_after(step: Step, detail: Detail) -> Iterator[Decision]:
    """Those after a whole pass, with nothing of what went before."""
    trace = step.trace
    return chain(_Reader(trace, detail).rest_of(trace, step.last_nested), [_ending(trace)])


def _ending(trace: Trace) -> Decision:
    return Decision("ends", len(trace), effect=trace.end.status if trace.end else "cut")


def _tried_ops(trace: Trace) -> Iterator[Decision]:
    """Without outcomes, all that shows is the last pattern that each op got to."""
    last: Decision | None = None
    tried: set[int] = set()
    for number in trace.find("pattern"):
        op, pattern = trace.op_name(trace.op_at(number)), trace.form(number).detail
        if last and (op != last.op or pattern in tried):
            yield last
            tried.clear()
        last = Decision("tries", number, op)
        tried.add(pattern)
    if last:
        yield last


class _Reader:
    def __init__(self, trace: Trace, detail: Detail) -> None:
        self._trace, self._detail = trace, detail
        self._kept: list[int] = []
        """The ops that were let stay since the last decision."""
        self._undecided: list[tuple[int, int]] = []
        """The open verdicts whose ops nothing has dealt with, and their depths."""
        self._casts: list[int] = []
        self._skipped = array("I")
        """The attempts whose results were not read."""

    def rest_of(self, trace: Trace, after: int) -> Iterator[Decision]:
        """Goes on in a trace that began with the steps that were read."""
        reader = copy(self)
        reader._trace, reader._kept = trace, self._kept.copy()
        reader._undecided, reader._casts = self._undecided.copy(), self._casts.copy()
        results = Results(trace, self._detail.ir, self._skipped)
        yield from reader.read(range(after + 1, len(trace) + 1), results)
        for number, _ in reversed(reader._undecided):
            yield from reader._unlegalized(number)
        yield from reader._settled(reader._casts)

    def read(self, steps: range, results: Results | None) -> Iterator[Decision]:
        undecided, casts, has_rewrites = self._undecided, self._casts, self._detail.rewrites
        for number, form, op, parent in self._trace.outline(steps):
            kind, depth, outcome = form[:3]
            while undecided and undecided[-1][1] >= depth:
                yield from self._unlegalized(undecided.pop()[0])
            if casts and kind != "cast":
                yield from self._settled(casts)
            if kind == "verdict":
                if outcome == "legal":
                    self._kept.append(op)
                elif outcome != "ignored":
                    undecided.append((number, depth))
            elif kind == "pattern" or kind == "fold":
                is_judged = bool(undecided) and undecided[-1][0] == parent
                if outcome != "declined" and outcome != "unchanged":
                    if is_judged and outcome != "rolled-back":
                        undecided.pop()
                    if is_judged or has_rewrites or self._trace.form(parent).kind != "visit":
                        yield self._deed(kind, number, op, results)
            elif kind == "rewrite" and has_rewrites:
                yield self._deed(kind, number, op, results)
            elif kind == "visit" and has_rewrites:
                if outcome == "erased":
                    yield self._decision("erases", number, op)
                elif outcome == "unchanged":
                    self._kept.append(op)
            elif kind == "cast":
                casts += [number] * (outcome in _SURVIVING and self._detail.casts)
            elif kind != "rollback":
                self._kept.clear()

    def _deed(self, kind: str, number: int, op: int, results: Results | None) -> Decision:
        decision = self._decision("folds" if kind == "fold" else "rewrites", number, op)
        if results:
            decision.built, decision.effect = results.of(number, op, kind == "rewrite")
        else:
            self._skipped.append(number)
        return decision

    def _decision(self, action: Action, number: int, op: int) -> Decision:
        op_name, kept = self._trace.op_name, self._kept
        name = op_name(op)
        namesakes = list(map(op_name, kept)).count(name) if self._detail.verdicts else 0
        kept.clear()
        return Decision(action, number, name, namesakes)

    def _unlegalized(self, number: int) -> Iterator[Decision]:
        verdict = Step(self._trace, number)
        maker = verdict.parent
        if (maker and maker.outcome == "rolled-back") or ends_conversion(verdict):
            yield self._decision("stuck", number, verdict.op)
        else:
            self._kept.append(verdict.op)

    def _settled(self, numbers: list[int]) -> Iterator[Decision]:
        """Upstream takes the surviving casts in hash order, so they count as one decision."""
        steps = [Step(self._trace, number) for number in numbers]
        numbers.clear()
        if failed := next((each for each in steps if each.outcome == "failed"), None):
            yield Decision("fails", failed.number, CAST)
        elif steps:
            in_order_made = sorted(steps, key=lambda each: each.op)  # Quicker to read.
            fates = Counter(map(cast_fate, in_order_made))
            yield Decision("settles", steps[0].number, CAST, effect=fates)


def kept_instead(
    ours: Trace, since: int, decision: Decision, theirs: Trace, gap: range
) -> Decision | None:
    """The verdict or visit in `gap` at which the other run let a decision's op stay."""
    if decision.action in ("ends", "settles", "fails"):
        return None
    verdict = Step(ours, decision.step)
    own = (
        verdict.number
        if verdict.kind in ("verdict", "visit", "rewrite")
        else ours.parent_of(verdict.number)
    )
    earlier = len(_kept_among(ours, range(since + 1, own), decision.op))
    kept = _kept_among(theirs, gap, decision.op)[earlier:]
    return Decision("keeps", kept[0], decision.op) if kept else None


def _kept_among(trace: Trace, numbers: range, op: str) -> list[int]:
    steps = (Step(trace, each) for each in numbers)
    verdicts = (each for each in steps if each.kind in ("verdict", "visit") and each.op_name == op)
    return [
        each.number
        for each in verdicts
        if each.outcome not in ("ignored", "changed", "erased") and each.last_nested < numbers.stop
    ]


def cast_fate(step: Step) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """A cast step's outcome, with the types that it leads from and to."""
    before = Snapshot(step.trace, step.number - 1)
    state = before.op(step.op)
    return step.outcome, tuple(map(before.type_of, state.operands)), state.result_types
