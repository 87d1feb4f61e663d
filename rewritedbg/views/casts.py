"""The casts that stand at a step: who made each, who uses it, and what becomes of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rewritedbg.trace import NEVER, Snapshot, Trace
from rewritedbg.trace import events as ev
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
from rewritedbg.views.users import users_in_words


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
    def __init__(self, trace: Trace) -> None:
        self.trace = trace

    def cast(self, op: int, snapshot: Snapshot) -> Cast:
        trace, state, event = self.trace, snapshot.op(op), self.trace.cast_event(op)
        made, death = trace.birth(op), trace.erased_by(op)
        forms = {step: trace.form(step) for step in trace.steps_on(op)}
        fates = [Fate(form.outcome, step) for step, form in forms.items() if form.kind == "cast"]
        if death != NEVER and all(fate.step != death for fate in fates):
            fates.append(Fate("rolled-back" if trace.undone_at(made) else "erased", death))
        original = event.original if event else 0
        return Cast(op, trace.cast_kind(op), state.operands, state.results, original, made, fates)

    def at(self, snapshot: Snapshot) -> Iterator[int]:
        """The step's own cast, then the newest first, with those that the step erased."""
        own = self.trace.op_at(snapshot.step)
        if self.trace.is_cast(own):
            yield own
        yield from (op for _, op in self.trace.casts.alive(snapshot.step, dying=True) if op != own)

    def lines(self, op: int, snapshot: Snapshot) -> Iterator[Line]:
        trace, cast, step = self.trace, self.cast(op, snapshot), snapshot.step
        is_erased = trace.erased_by(op) <= step
        tone: Tone = "removed" if is_erased else "added" if cast.made == step else ""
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
            facts.append(users_in_words(snapshot, cast.results))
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
