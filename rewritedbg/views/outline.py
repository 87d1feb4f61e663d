"""All the steps at a glance: what sort each is, and the line that stands for it in a list."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import compress, count, islice
from operator import attrgetter
from typing import Any, NamedTuple

from rewritedbg.errors import UserError
from rewritedbg.text import counted
from rewritedbg.trace import Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.lines import ARROW, Line, Link, Role, Span, line, muted


class Sort(IntEnum):
    OTHER = 0
    LEGAL = 1
    """A verdict after which nothing was tried, and nothing had to be."""
    IDLE_FOLD = 2
    DECLINE = 3
    ROLLBACK = 4
    FAILURE = 5
    """An op that had to be legalized and was not, a cast that was not built, or a failed pass."""
    IDLE_PASS = 6
    """One that tried no pattern and changed nothing."""


_SORTS = {
    "legal": Sort.LEGAL,
    "ignored": Sort.LEGAL,
    "unchanged": Sort.IDLE_FOLD,
    "declined": Sort.DECLINE,
    "failed": Sort.FAILURE,
}
_FEW = 16
_CONTEXTUAL = ("illegal", "no-rule", "succeeded")
_CHANGES = {ev.Create, ev.Block, ev.Move, ev.Erase, ev.Modify, ev.Arguments}


class Likeness(NamedTuple):
    """Steps are alike if they differ only in their ops."""

    firsts: list[int]
    first_alike: list[int]
    """For each step, one of the `firsts`."""


class Outline:
    """Its lists are indexed by step number."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._idle: dict[int, bool] = {}

    @cached_property
    def events(self) -> list[ev.Step]:
        events: list[Any] = self.trace.events
        return [ev.Step("change", 0), *map(events.__getitem__, self.trace.starts[1:])]

    @cached_property
    def passes(self) -> list[int]:
        return self.of_kind("pass")

    def of_kind(self, kind: ev.StepKind) -> list[int]:
        if kind in self.trace.steps_of_kind:
            return self.trace.steps_of_kind[kind]
        return [number for number, event in enumerate(self.events) if event.kind == kind]

    @cached_property
    def ops(self) -> list[int]:
        return [event.op for event in self.events]

    @cached_property
    def op_signs(self) -> bytes:
        """The low byte of each of the `ops`. Bytes are searched far faster than a list."""
        return bytes(map(0xFF.__and__, self.ops))

    @cached_property
    def likeness(self) -> Likeness:
        firsts: dict[object, int] = {}
        endings = map(self.trace.outcomes.get, count())
        keys = zip(map(attrgetter("kind", "detail", "outcome"), self.events), endings, strict=False)
        next(keys)  # Step 0 is like no other.
        of_step = [0, *map(firsts.setdefault, keys, count(1))]
        return Likeness(list(firsts.values()), of_step)

    @cached_property
    def sorts(self) -> bytearray:
        """Like steps are of one sort, unless it depends on the steps around them."""
        trace, (firsts, first_alike) = self.trace, self.likeness
        known = {n: self.sort(n) for n in firsts if Step(trace, n).outcome not in _CONTEXTUAL}
        return bytearray([Sort.OTHER]) + bytes(
            known[first] if first in known else self.sort(number)
            for number, first in enumerate(first_alike[1:], 1)
        )

    def sort(self, number: int) -> Sort:
        event = self.events[number]
        outcome = self.trace.outcomes.get(number, event).outcome
        if outcome == "illegal" or outcome == "no-rule":
            return self._sort_of_verdict(number, outcome)
        if event.kind == "rollback":
            return Sort.ROLLBACK
        if outcome == "succeeded" and self._is_idle(number):
            return Sort.IDLE_PASS
        return _SORTS.get(outcome, Sort.OTHER)

    def _sort_of_verdict(self, number: int, outcome: str) -> Sort:
        trace, events, parents = self.trace, self.events, self.trace.parents
        nested = number + 1
        while nested < len(parents) and parents[nested] >= number:
            ended = trace.outcomes.get(nested, events[nested]).outcome
            if parents[nested] == number and ended in ("applied", "folded", "unknown"):
                return Sort.OTHER
            nested += 1
        is_product = events[parents[number]].kind in ("pattern", "fold")
        if outcome == "illegal" or (is_product and parents[number] in trace.undone):
            return Sort.FAILURE
        return Sort.OTHER if nested > number + 1 else Sort.LEGAL

    def _is_idle(self, number: int) -> bool:
        if number not in self._idle:
            self._idle[number] = self._changes_nothing(Step(self.trace, number))
        return self._idle[number]

    def _changes_nothing(self, step: Step) -> bool:
        trace = self.trace
        positions = range(trace.starts[step.number], trace.end_of(step.last_nested))
        return "ir" not in trace.header.missing and not any(
            type(event) in _CHANGES or (type(event) is ev.Step and event.kind == "pattern")
            for event in map(trace.events.__getitem__, positions)
        )

    def of_sorts(self, sorts: Collection[Sort]) -> list[int]:
        wanted = self.sorts.translate(bytes(code in sorts for code in range(256)))
        return list(compress(range(1, len(wanted)), wanted[1:]))

    def without(self, sorts: Collection[Sort]) -> Sequence[int]:
        return self.of_sorts(set(Sort) - set(sorts)) if sorts else range(1, len(self.events))

    def about(self, ops: Iterable[int]) -> list[int]:
        """The steps whose op is one of these."""
        wanted, of_step = set(ops) - {0}, self.ops
        if len(wanted) > _FEW:
            return list(compress(count(), map(wanted.__contains__, of_step)))
        signs = (re.escape(bytes([sign])) for sign in {op & 0xFF for op in wanted})
        near = (found.start() for sign in signs for found in re.finditer(sign, self.op_signs))
        return sorted(number for number in near if of_step[number] in wanted)

    def pass_number(self, step: int) -> int:
        """Which of the passes a step lies in, from 1; 0 if it lies in none."""
        within = Step(self.trace, step).enclosing_pass if step else None
        return bisect_right(self.passes, within.number) if within else 0

    def summary(self, number: int) -> Summary:
        step = Step(self.trace, number)
        nests = number < len(self.trace) and self.trace.parents[number + 1] == number
        is_indexed = "sorts" in vars(self)
        name, sort = self._name(step), self.sorts[number] if is_indexed else self.sort(number)
        return Summary(
            step.kind, step.op_name, name, step.outcome, step.detail, step.reason, sort, nests
        )

    def summary_keys(self) -> Iterator[Hashable]:
        """For each step, a key that it shares only with steps of the same summary."""
        slots, inner = self.trace.layout.slots, [*self.trace.parents[1:], 0]
        steps = zip(count(), self.events, self.likeness.first_alike, self.sorts, inner)
        for number, event, alike, sort, parent_of_next in islice(steps, 1, None):
            made = slots[event.op].node
            if type(made) is ev.Create and event.kind != "cast":
                yield alike, made.shape, sort, parent_of_next == number
            else:
                yield number

    def _name(self, step: Step) -> str:
        trace, made = self.trace, self.trace.node(step.op)
        if not isinstance(made, ev.Create):
            return ""
        if step.kind == "cast":
            return ", ".join(map(trace.value_name, made.results))
        shape = trace.shapes[made.shape]
        symbol = shape.properties.get("sym_name") or shape.attributes.get("sym_name")
        return "@" + trace.texts[symbol].strip('"') if symbol else ""

    def line(self, number: int) -> Line:
        """A step, for a list of some of them."""
        at = Span(f"{number:>{len(str(len(self.trace)))}} ", "link")
        return line(at, label(self.summary(number)), link=Link("step", number))


def step_numbered(trace: Trace, text: str) -> int:
    """A step as the user writes it. Raises `UserError`."""
    if text == "end":
        return len(trace)
    if not re.fullmatch(r"0*[1-9][0-9]{0,17}", text):
        raise UserError(f"a step is a number from 1, or 'end', not '{text}'")
    if (number := int(text.lstrip("0"))) > len(trace):
        raise UserError(f"there is no step {number}: the run has {counted(len(trace), 'step')}")
    return number


class Summary(NamedTuple):
    kind: ev.StepKind
    op: str
    name: str
    """The op's symbol, or a cast's results."""
    outcome: ev.StepOutcome
    detail: str
    reason: str | None
    sort: int
    nests: bool
    """Whether steps lie inside it."""


_OUTCOMES: dict[str, tuple[str, Role]] = {
    **dict.fromkeys(("succeeded", "applied", "folded", "materialized"), ("✓", "good")),
    **dict.fromkeys(("failed", "declined"), ("✗", "bad")),
    **dict.fromkeys(("legal", "ignored", "no-rule", "unchanged"), ("·", "muted")),
    **dict.fromkeys(("cancelled", "unused"), ("~", "muted")),
    "illegal": ("◇", "warning"),
    "rolled-back": ("↶", "warning"),
    "stayed": ("~", "cast"),
    "done": ("◆", "keyword"),
}


def outcome_spans(outcome: ev.StepOutcome) -> tuple[Span, Span]:
    """A sign and a word."""
    sign, role = _OUTCOMES.get(outcome, ("?", "muted"))
    return Span(f"{sign} ", role), Span(outcome.replace("-", " "), role)


@lru_cache(maxsize=1 << 12)
def label(step: Summary) -> tuple[Span, ...]:
    sign, word = outcome_spans(step.outcome)
    if step.outcome == "no-rule" and step.sort != Sort.LEGAL:
        sign = outcome_spans("illegal")[0]
    if step.kind == "verdict" and step.outcome == "unknown" and step.nests:
        # A log does not tell an illegal op from one with no rule.
        sign, word = outcome_spans("illegal")[0], muted("not legal")
    is_quiet = sign.role == "muted"
    name = [Span(f" {step.name}", "muted" if is_quiet else "")] if step.name else []
    op = [Span(step.op, "muted" if is_quiet else "op"), *name]
    outcome = [Span("  "), word]
    match step.kind:
        case "pass" if step.sort == Sort.IDLE_PASS:
            spans = [muted(f"· pass {step.detail} {step.name}".rstrip() + "  no change")]
        case "pass":
            spans = [sign, muted("pass "), Span(step.detail, "strong"), *name]
            spans += outcome if step.outcome != "succeeded" else []
        case "verdict" if step.sort == Sort.FAILURE:
            spans = [Span("✗ ", "bad"), *op, Span(f"  {word.text}, not legalized", "bad")]
        case "verdict":
            spans = [sign, *op, *outcome]
        case "pattern":
            spans = [sign, op[0], ARROW, Span(step.detail, "pattern")]
            spans += outcome if step.outcome != "applied" else []
        case "fold":
            spans = [sign, muted("fold "), op[0], *outcome]
        case "cast":
            spans = [sign, muted("cast"), *name, *outcome]
        case "rollback":
            spans = [Span("↶ rollback", "warning"), muted(f"  {step.detail}" * bool(step.detail))]
        case _:
            spans = [sign, Span(step.kind, "keyword"), Span(f"  {step.detail}" * bool(step.detail))]
    return line(spans, muted(f": {step.reason}") if step.reason else ()).spans
