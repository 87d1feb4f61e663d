"""Questions about a trace that several explanations ask. Each index is built once, if needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from typing import TypeVar

from rewritedbg.errors import excerpt
from rewritedbg.report.ir_text import op_line
from rewritedbg.report.why.finding import Evidence, Explanation, Finding, Kind
from rewritedbg.report.why.known import NAMING, dialect_of
from rewritedbg.report.why.wording import (
    brief,
    listed,
    pass_label,
    sentence,
)
from rewritedbg.trace import Census, ConversionRun, Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import disabled_patterns
from rewritedbg.trace.snapshot import Location
from rewritedbg.views.history.lineage import Lineage, Origin
from rewritedbg.views.sites import source_of

E = TypeVar("E")

_BY_PATTERNS = ("no-pattern", "declined", "type", "unreplaced", "old-value")
"""The causes for which the attempt in hand, if there is one, is to blame."""
_LONGEST_ANCESTRY = 100


@dataclass
class Lowerer:
    """A pass that ran the driver, over all the times that it did."""

    label: str
    first: Step
    last: int = 0
    runs: list[ConversionRun] = field(default_factory=list)
    roots: set[str] = field(default_factory=set)
    """The ops that it is known to have patterns for."""

    @cached_property
    def dialects(self) -> set[str]:
        return set(map(dialect_of, self.roots)) - {""}

    @cached_property
    def lists_patterns(self) -> bool:
        """Whether `roots` is all of them, and not only those that were tried."""
        return all(each.event.mode != "unknown" for each in self.runs)


class Facts:
    """About the steps of one input: all of them, unless a tool was given several.

    Where the input is an earlier one's result, the passes and the ops' histories go back into that.
    """

    def __init__(self, trace: Trace, span: range | None = None) -> None:
        self.trace = trace
        self.span = span = range(len(trace) + 1) if span is None else span
        self.last = span[-1]
        self.end = Snapshot(trace, self.last)
        self.is_handed_on = False
        """Whether a later input is this one's result."""
        self.forerunners = 0
        self._earlier: Facts | None = None
        self._former: dict[int, int] = {}
        self._current: dict[int, int] = {}

    def follow(self, earlier: Facts, ops: list[int]) -> None:
        """`ops`, the input, are the ops that `earlier` ended with."""
        self._earlier, earlier.is_handed_on = earlier, True
        self.forerunners = earlier.forerunners + 1
        self._former = dict(zip(ops, earlier.survivors, strict=True))
        self._current = dict(zip(earlier.survivors, ops, strict=True))

    def self_at(self, op: int, step: int) -> int:
        """What stood for an op at a step of an earlier input; else the op that it began as."""
        if self._earlier and step < self.span.start:
            return self._earlier.self_at(self._former.get(op, op), step)
        return op

    def first_self(self, op: int) -> int:
        return self.self_at(op, 0)

    def last_self(self, op: int) -> int:
        """What stands for an op of an earlier input in this one."""
        op = self._earlier.last_self(op) if self._earlier else op
        return self._current.get(op, op)

    def step(self, number: int) -> Step:
        return Step(self.trace, number)

    def at(self, step: Step) -> Snapshot:
        return Snapshot(self.trace, step.number)

    def before(self, step: Step) -> Snapshot:
        return Snapshot(self.trace, step.number - 1)

    # Steps

    def all(self, kind: type[E]) -> list[tuple[int, E]]:
        """As `Trace.all`, within these steps."""
        return list(self.trace.all(kind, self.span))

    @cached_property
    def conversions(self) -> list[ConversionRun]:
        earlier = self._earlier.conversions if self._earlier else []
        return [*earlier, *self.trace.conversions_in(self.span)]

    def numbers_of(
        self, kind: ev.StepKind, outcome: ev.StepOutcome | None = None, detail: int | None = None
    ) -> Iterator[int]:
        if self._earlier:
            yield from self._earlier.numbers_of(kind, outcome, detail)
        yield from self.trace.find(kind, self.span, outcome=outcome, detail=detail)

    @cached_property
    def passes(self) -> list[int]:
        return list(self.numbers_of("pass"))

    @cached_property
    def failed_passes(self) -> list[Step]:
        return list(self._own_passes("failed"))

    @cached_property
    def unfinished_pass(self) -> Step | None:
        """One in which its tool stopped. A log does not always say how a pass ended."""
        if "ir" in self.trace.header.missing:
            return None
        return next(self._own_passes("unknown"), None)

    def _own_passes(self, outcome: ev.StepOutcome) -> Iterator[Step]:
        own = (self.step(each) for each in self.passes if each in self.span)
        return (each for each in own if each.outcome == outcome)

    def steps_on(self, op: int, kind: ev.StepKind) -> list[Step]:
        numbers = filter(self.span.__contains__, self.trace.steps_on(op))
        own = [self.step(each) for each in numbers if self.trace.form(each).kind == kind]
        earlier = self._earlier.steps_on(self._former.get(op, op), kind) if self._earlier else []
        return earlier + own

    def is_listed(self, verdict: int) -> bool:
        """Whether a verdict is the op's own turn, and not part of legalizing another."""
        kind = self.trace.form(self.trace.parent_of(verdict)).kind
        return kind not in ("pattern", "fold", "verdict")

    def pass_ending(self, number: int) -> Step | None:
        """The pass that a step's diagnostics belong to.

        That is its own, unless that has succeeded with this step, and one around it then fails.
        """
        own = outer = self.step(number).enclosing_pass if number else None
        while outer and outer.outcome == "succeeded" and outer.last_nested == number:
            outer = outer.parent.enclosing_pass if outer.parent else None
        return outer if outer and outer.outcome == "failed" else own

    def rewrite_around(self, number: int) -> Step | None:
        """The attempt or fold that a step is, or lies in."""
        step = self.step(number) if number else None
        while step and step.kind not in ("pattern", "fold", "pass"):
            step = step.parent
        return step if step and step.kind != "pass" else None

    @cached_property
    def lowerers(self) -> list[Lowerer]:
        by_pass: dict[str, Lowerer] = {}
        seen: set[tuple[str, ev.Ids]] = set()
        for run in self.conversions:
            if run.event.mode == "analysis":
                continue
            first, last = self.step(run.first), min(run.last, self.last)
            label = pass_label(first)
            lowerer = by_pass.setdefault(label, Lowerer(label, first))
            lowerer.last = last
            lowerer.runs.append(run)
            forms = () if run.event.patterns else self.trace.tally(range(run.first, last + 1))
            known = run.event.patterns or tuple(f.detail for f in forms if f.kind == "pattern")
            if (label, known) not in seen:  # A pass may run on thousands of functions.
                seen.add((label, known))
                lowerer.roots.update(self.trace.patterns[each].root for each in known)
        return list(by_pass.values())

    # Ops

    @cached_property
    def survivors(self) -> Census:
        """The ops that are there at the end, in printed order, with their names."""
        if self.end.root:
            return self.end.census()
        # With no IR to look at, an op is there if the latest rewrite of it did not hold.
        latest = {self.trace.op_at(each): each for each in self.numbers_of("verdict")}
        stay = (op for op, n in latest.items() if self.is_listed(n) and not self.step(n).legalized)
        return Census.of(self.trace, stay)

    def maybe_tried(self) -> Iterable[int]:
        """The survivors, less most of those on which no conversion tried a pattern."""
        return self.survivors if self._earlier else self.survivors.tried()

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.trace)

    def birth(self, node: int) -> int:
        """The step that made an op or a block; 0 if it came with the input."""
        born = self.trace.birth(node)
        if self._earlier and (node in self._former or born < self.span.start):
            return self._earlier.birth(self._former.get(node, node))
        return born if born > self.span.start else 0

    def is_touched(self, op: int) -> bool:
        """Whether a step made or changed an op, so that it is not as the input had it."""
        return bool(self.birth(op) or self.trace.changing_steps(op))

    def entries(self, op: int, at: Snapshot | None = None) -> dict[str, str]:
        """An op's properties and attributes."""
        state = (at or self.end).op(op)
        return state.properties | state.attributes

    def ops_with_entry(self, fits: Callable[[str], object]) -> list[int]:
        """Those that have such a property or attribute at some step."""
        texts, fits = self.trace.texts, cache(fits)
        shapes = {
            number
            for number, shape in enumerate(self.trace.shapes)
            if any(fits(texts[each]) for each in (shape.properties | shape.attributes).values())
        }
        return sorted({op for _, ops in self.trace.ops_of_shapes(shapes) for op in ops})

    def is_symbol(self, op: int) -> bool:
        return "sym_name" in self.entries(op)

    def title(self, op: int) -> str:
        """An op's name, with its symbol, or with what it stands for, if it has that."""
        symbol = self.entries(op).get("sym_name", "").strip('"')
        return f"{self.trace.op_name(op)} @{brief(symbol, 80)}" if symbol else self.kind_of(op)

    def kind_of(self, op: int) -> str:
        """An op's name, with what it stands for if it is one for many."""
        own = (each for each in map(self.entries(op).get, NAMING) if each and each.startswith('"'))
        return " ".join([self.trace.op_name(op), *(brief(each, 80) for each in own)])

    def value_name(self, value: int) -> str:
        """What the source calls a value; empty if the trace only numbers it."""
        return self.trace.value_name(value) if self.trace.is_named(value) else ""

    def placed(self, op: int) -> str:
        """`title`, with the op's line."""
        location, holder = self.location(op), self.holder(op)
        inside = f" in {self.title(holder)}" if holder else ""
        return self.title(op) + inside + (f" (line {location.line})" if location else "")

    def earliest(self, op: int) -> int:
        """The earliest op that one is known to come from."""
        return [op, *(old.op for _, old in self.ancestry(op))][-1]

    def location(self, op: int) -> Location | None:
        """Where an op is in the source; failing that, where the nearest op around it is."""
        return self._located(op)[1]

    def _located(self, op: int) -> tuple[int, Location | None]:
        """An op of the input is taken as it came, since passes move ops and give them places."""
        op = self.first_self(op)
        at = self.end if self.birth(op) else Snapshot(self.trace, self.trace.birth(op))
        places = ((each, at.op(each).location) for each in chain([op], at.ancestors(op)))
        return next((each for each in places if each[1]), (0, None))

    def holder(self, op: int) -> int:
        """For a part of a body that nobody wrote, as in `linalg.matmul`, the op that has it."""
        holder = 0 if self.birth(op) else self._located(op)[0]
        return holder * (holder != self.first_self(op))

    def line(self, op: int, at: Snapshot) -> str:
        return brief(op_line(at, op))

    def shown(self, op: int, step: int) -> Evidence:
        """An op as it was at a step, with its line."""
        location = self.location(op)
        text = self.line(op, Snapshot(self.trace, step))
        return Evidence(f"line {location.line}: {text}" if location else text, step or None)

    def ancestry(self, op: int) -> Iterator[tuple[int, Origin]]:
        """An op and each that it comes from, latest first, with the link to the one before."""
        for _ in range(_LONGEST_ANCESTRY * ("ir" not in self.trace.header.missing)):
            op = self.first_self(op)
            origin = self.lineage.origin(op) if self.birth(op) else None
            if not origin or self.trace.is_block(origin.op):
                return
            yield op, origin
            op = origin.op

    # Findings

    def source_line(self, at: Location) -> str:
        """Empty if the trace does not hold it. A tool may spell a path in more than one way."""
        names = self.trace.header.sources
        alike = (each for each in names if each.rpartition("/")[2] == at.file.rpartition("/")[2])
        name = at.file if at.file in names else next(alike, None)
        lines = self.trace.source_lines(name) if name else ()
        return lines[at.line - 1] if 0 < at.line <= len(lines) else ""

    def _excerpt(self, at: Location) -> list[str]:
        line = self.source_line(at)
        return excerpt(line + "\n", 1, at.column) if line else []

    def _heading(self, op: int) -> Location | None:
        """An op that lost its location is shown where the one was that it came from."""
        earlier = [old.op for _, old in self.ancestry(op)]
        if self.holder(first := earlier[-1] if earlier else op):
            return self.location(first)
        places = (self.end.op(each).location for each in [self.first_self(op), *earlier])
        return next(filter(None, places), None) or self.location(op)

    def finding(
        self,
        kind: Kind,
        op: int,
        explanation: Explanation,
        ops: list[str] | None = None,
        location: Location | None = None,
    ) -> Finding:
        name = self.trace.op_name(op) if op else ""
        places = (each for each in (location, explanation.location) if each and each.line)
        location = next(places, None) or (self._heading(op) if op else None)
        disabled = disabled_patterns(self.trace.header)
        what_if = [f"This run was made without {listed(disabled)}"] * bool(disabled)
        is_patterns = explanation.cause.what in _BY_PATTERNS
        blamed = self.rewrite_around(explanation.culprit or explanation.step * is_patterns)
        exact = explanation.frame.place if explanation.frame else None
        return Finding(
            kind=kind,
            op=name,
            location=str(location) if location else None,
            step=explanation.step or min(max(self.span.start, 1), self.last),
            summary=" ".join(map(sentence, explanation.sentences + what_if)),
            excerpt=self._excerpt(location) if location else [],
            evidence=explanation.evidence,
            cause=explanation.cause,
            ops=list(dict.fromkeys(filter(None, [name, *(ops or ())]))),
            passes=list(dict.fromkeys(filter(None, explanation.passes))),
            pattern=blamed.detail if blamed and blamed.pattern else None,
            source=exact or (source_of(blamed) if blamed else None),
        )
