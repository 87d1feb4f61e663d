"""The casts that stand at a step: who made each, who uses it, and what becomes of it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.layout import NEVER
from rewritedbg.views.lifetimes import Lifetimes
from rewritedbg.views.lines import (
    ARROW,
    Line,
    Link,
    Span,
    Tone,
    joined,
    line,
    muted,
    step_link,
    type_spans,
    value_link,
    value_links,
)
from rewritedbg.views.outline import Outline
from rewritedbg.views.users import PossibleUsers, Users


class Fate(NamedTuple):
    outcome: str
    """A cast step's outcome, `rolled-back` or `erased`."""
    step: int


class Cast(NamedTuple):
    op: int
    kind: ev.CastKind
    inputs: ev.Ids
    results: ev.Ids
    original: int
    """The value on whose behalf the driver made it."""
    made: int
    fates: list[Fate]
    """One for each pass that dealt with it."""


class Casts:
    def __init__(self, trace: Trace, outline: Outline, users: PossibleUsers) -> None:
        self.trace, self.users = trace, Users(trace, users, self.death)
        self._drivers = {event.op: event for event in trace.each(ev.Cast)}
        self._steps: dict[int, list[int]] = {}
        for step in outline.of_kind("cast"):
            self._steps.setdefault(trace.step_event(step).op, []).append(step)
        self._deaths = {0: NEVER}
        shapes = {number for number, shape in enumerate(trace.shapes) if shape.name == CAST}
        found = [op.id for op in trace.ops if op.shape in shapes] if shapes else []
        self.ops = dict.fromkeys(chain(found, self._drivers))
        self.lifetimes = Lifetimes(
            (born := trace.birth(op), max(born, self.death(op)), op) for op in self.ops
        )

    def death(self, op: int) -> int:
        """The step that erases an op, alone or with one around it."""
        trace, deaths, unknown = self.trace, self._deaths, {}
        while op not in deaths and op not in unknown:
            unknown[op] = trace.death(op) or NEVER
            op = trace.node(trace.layout.slots[op].region).id
        death = deaths.get(op, NEVER)
        for each, own in reversed(unknown.items()):
            death = deaths[each] = min(death, own)
        return death

    def kind(self, op: int) -> ev.CastKind:
        if op in self._drivers:
            return self._drivers[op].kind
        is_told = "casts" not in self.trace.header.missing or not self.trace.birth(op)
        return "explicit" if is_told else "unknown"

    def cast(self, op: int, snapshot: Snapshot) -> Cast:
        trace, state = self.trace, snapshot.op(op)
        made, death, steps = trace.birth(op), self.death(op), self._steps.get(op, [])
        fates = [Fate(Step(trace, step).outcome, step) for step in steps]
        if death != NEVER and death not in steps:
            fates.append(Fate("rolled-back" if made in trace.undone else "erased", death))
        original = self._drivers[op].original if op in self._drivers else 0
        return Cast(op, self.kind(op), state.operands, state.results, original, made, fates)

    def at(self, snapshot: Snapshot) -> Iterator[int]:
        """The step's own cast, then the newest first, with those that the step erased."""
        own = self.trace.step_event(snapshot.step).op if snapshot.step else 0
        if own in self.ops:
            yield own
        yield from (op for op in self.lifetimes.alive(snapshot.step, dying=True) if op != own)

    @cached_property
    def made_for(self) -> dict[int, list[int]]:
        """The driver's casts, by the value on whose behalf each was made."""
        found: dict[int, list[int]] = {}
        for op, event in self._drivers.items():
            found.setdefault(event.original, []).append(op)
        return found

    def lines(self, op: int, snapshot: Snapshot) -> Iterator[Line]:
        trace, cast, step = self.trace, self.cast(op, snapshot), snapshot.step
        tone: Tone = "removed" if self.death(op) <= step else "added" if cast.made == step else ""
        sign = {"removed": Span("− ", "bad"), "added": Span("+ ", "good")}.get(tone, Span("  "))
        yield line(
            sign,
            value_links(trace, cast.results),
            Span(f"  {cast.kind}  ", "cast"),
            crossing(snapshot, cast.inputs, cast.results),
            link=Link("node", op),
            tone=tone,
            hang=4,
        )
        if "casts" in trace.header.missing:  # Then it is only known to have been seen.
            return
        made = [muted("made at "), step_link(cast.made)] if cast.made else [muted("in the input")]
        if cast.original:
            made += muted(" for "), value_link(trace, cast.original)
        facts = [made]
        if tone != "removed":
            facts.append(self.users.in_words(snapshot, cast.results))
        yield line("    ", joined(facts), muted("; "), self._fates(cast), hang=4)

    def _fates(self, cast: Cast) -> list[Span]:
        if not cast.fates:
            return [Span("stays to the end of the trace", "warning")]
        said = []
        for outcome, at in cast.fates:
            word = Span(outcome.replace("-", " "), "bad" if outcome == "failed" else "")
            said.append([word, muted(" at "), step_link(at)])
        return [muted("fate: "), *joined(said, ", then ")]


def crossing(snapshot: Snapshot, inputs: ev.Ids, results: ev.Ids) -> list[Span]:
    types = [type_spans(map(snapshot.type_of, values)) for values in (inputs, results)]
    return [*types[0], ARROW, *types[1]]
