"""A run as the list of what its driver decided, in terms that two runs can share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from rewritedbg.report.views.casts import CAST
from rewritedbg.report.views.failing import ends_conversion
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev

Action = Literal["keeps", "stuck", "folds", "rewrites", "tries", "settles", "fails", "ends"]
_SURVIVING = ("materialized", "stayed", "failed")


class Detail(NamedTuple):
    """How much both traces hold. Runs are compared on no more than that."""

    outcomes: bool
    verdicts: bool
    ir: bool
    """Whether ops come with their operands, types and attributes."""
    casts: bool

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
        )


class Built(NamedTuple):
    """An op that an attempt made or modified."""

    op: int
    shape: int
    operands: tuple[Hashable, ...]


class Decision(NamedTuple):
    action: Action
    step: int
    op: str = ""
    built: Sequence[Built] = ()
    effect: object = None
    """What else must agree: replacements and new signatures, surviving casts, or the status."""


def decisions(trace: Trace, detail: Detail) -> Iterator[Decision]:
    """Attempts that declined are no decisions: they leave nothing behind."""
    yield from _Reader(trace, detail).read() if detail.outcomes else _tried_ops(trace)
    status = trace.end.status if trace.end else "cut"
    yield Decision("ends", len(trace), effect=status)


def _tried_ops(trace: Trace) -> Iterator[Decision]:
    """Without outcomes, all that shows is the last pattern that each op got to."""
    last: Decision | None = None
    tried: set[int] = set()
    for number in range(1, len(trace) + 1):
        if (event := trace.step_event(number)).kind == "pattern":
            op = trace.op_name(event.op)
            if last and (op != last.op or event.detail in tried):
                yield last
                tried.clear()
            last = Decision("tries", number, op)
            tried.add(event.detail)
    if last:
        yield last


class _Reader:
    def __init__(self, trace: Trace, detail: Detail) -> None:
        self._trace, self._detail = trace, detail
        self._origins: dict[int, Hashable] = {}
        """What stands for a value: the decision that last met its op, or its argument's place."""
        self._met = 0
        for _, block in trace.all(ev.Block):
            self._origins.update((v, f"argument {at}") for at, v in enumerate(block.arguments))

    def read(self) -> Iterator[Decision]:
        trace, detail = self._trace, self._detail
        events: list[Any] = trace.events
        starts, parents, outcomes = trace.starts, trace.parents, trace.outcomes
        slots, shapes = trace.layout.slots, trace.shapes
        undecided: list[tuple[int, int]] = []
        casts: list[int] = []
        for number in range(1, len(trace) + 1):
            event = events[starts[number]]
            kind, outcome = event.kind, outcomes.get(number, event).outcome
            while undecided and undecided[-1][1] >= event.depth:
                yield from self._unlegalized(undecided.pop()[0])
            if casts and kind != "cast":
                yield from self._settled(casts)
            if kind == "verdict" and outcome != "ignored":
                node: Any = slots[event.op].node
                name = shapes[node.shape].name if type(node) is ev.Create else ""
                if name and name != CAST:
                    self._meet(node.results)
                if outcome != "legal":
                    undecided.append((number, event.depth))
                elif detail.verdicts and name != CAST:
                    yield Decision("keeps", number, name)
            elif kind in ("pattern", "fold") and outcome not in ("declined", "unchanged"):
                if outcome != "rolled-back" and undecided and undecided[-1][0] == parents[number]:
                    undecided.pop()
                yield self._attempt(number, event)
            elif kind == "cast" and outcome in _SURVIVING and detail.casts:
                casts.append(number)
        for number, _ in reversed(undecided):
            yield from self._unlegalized(number)
        yield from self._settled(casts)

    def _meet(self, values: ev.Ids) -> None:
        for value in values:
            self._met += 1
            self._origins[value] = self._met

    def _unlegalized(self, number: int) -> Iterator[Decision]:
        verdict = Step(self._trace, number)
        maker = verdict.parent
        if (maker and maker.outcome == "rolled-back") or ends_conversion(verdict):
            yield Decision("stuck", number, verdict.op_name)
        elif self._detail.verdicts and verdict.op_name != CAST:
            yield Decision("keeps", number, verdict.op_name)

    def _attempt(self, number: int, step: ev.Step) -> Decision:
        """Only its net result counts: an op may be built bit by bit, or built and taken back."""
        trace, origins, has_ir = self._trace, self._origins, self._detail.ir
        states: dict[int, Any] = {}
        replacement: tuple[ev.Ids, ...] | None = None
        signatures: list[Hashable] = []
        event: Any
        for event in trace.events[trace.starts[number] + 1 : trace.end_of(number)]:
            kind = type(event)
            if kind is ev.Create:
                if trace.shapes[event.shape].name != CAST:
                    states[event.id] = event
                    self._meet(event.results)
                elif event.operands:  # Where casts stand is the driver's affair.
                    origins.update(dict.fromkeys(event.results, origins.get(event.operands[0])))
            elif kind is ev.Replace or kind is ev.Erase:
                op = event.op if kind is ev.Replace else event.id
                states.pop(op, None)
                if op == step.op:
                    replacement = event.values if kind is ev.Replace else replacement or ()
            elif kind is ev.Modify and has_ir:
                if event.id in states or (event.id == step.op and replacement is None):
                    states[event.id] = event
            elif kind is ev.Signature and has_ir:
                block: Any = trace.node(event.new)
                signatures.append(tuple(trace.texts[each] for each in block.types))
        built = [
            Built(op, state.shape, tuple(map(origins.get, state.operands)) if has_ir else ())
            for op, state in states.items()
        ]
        values = [origins.get(v) for each in replacement or () for v in each] if has_ir else []
        action: Action = "folds" if step.kind == "fold" else "rewrites"
        return Decision(action, number, trace.op_name(step.op), built, (values, signatures))

    def _settled(self, numbers: list[int]) -> Iterator[Decision]:
        """Upstream takes the surviving casts in hash order, so they count as one decision."""
        steps = [Step(self._trace, number) for number in numbers]
        numbers.clear()
        if failed := next((each for each in steps if each.outcome == "failed"), None):
            yield Decision("fails", failed.number, CAST)
        elif steps:
            fates = Counter(map(cast_fate, steps))
            yield Decision("settles", steps[0].number, CAST, effect=fates)


def cast_fate(step: Step) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """A cast step's outcome, with the types that it leads from and to."""
    before = Snapshot(step.trace, step.number - 1)
    state = before.op(step.op)
    return step.outcome, tuple(map(before.type_of, state.operands)), state.result_types
