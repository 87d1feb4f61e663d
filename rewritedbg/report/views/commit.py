"""What the commit would do as things stand: the source casts that it would need."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rewritedbg.report.views.casts import Casts, crossing, live_users, used_by
from rewritedbg.report.views.lifetimes import Lifetimes
from rewritedbg.report.views.lines import Line, Link, Span, line, muted, value_link
from rewritedbg.report.views.mapping import Entry, Mapping
from rewritedbg.report.views.outline import Outline
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace.events import Ids
from rewritedbg.trace.layout import NEVER


class Need(NamedTuple):
    """A replaced value that is still wanted, and for which nothing of its type stands."""

    value: int
    inputs: Ids


class Commit:
    def __init__(self, trace: Trace, outline: Outline, mapping: Mapping, casts: Casts) -> None:
        self.trace, self._mapping, self._casts = trace, mapping, casts
        self._commits = {
            run.first: step
            for step in outline.of_kind("commit")
            if (run := trace.conversion_at(step))
        }
        self._mapped_to: dict[int, int] = {}
        """The first step at which a value stood for another."""
        retyped = []
        for entry in mapping.all():
            for value in entry.new:
                self._mapped_to.setdefault(value, entry.step)
            if not entry.is_cast and len(entry.old) == 1 and self._changes_type(entry):
                retyped.append(entry)
        self._candidates = Lifetimes(
            (each.step, max(each.step, self._unwanted_by(each)), each.old[0]) for each in retyped
        )

    def _changes_type(self, entry: Entry) -> bool:
        type_of = Snapshot(self.trace, entry.step).type_of
        return len(entry.new) != 1 or type_of(entry.new[0]) != type_of(entry.old[0])

    def _unwanted_by(self, entry: Entry) -> int:
        """A step from which on the entry's value surely needs no cast."""
        trace, (value,) = self.trace, entry.old
        end = min(self.step_of(entry.step), trace.undone.get(entry.step, NEVER))
        if value in self._mapped_to:
            return end
        return min(end, max(map(self._gone_by, trace.ever_used_by(value)), default=0))

    def _gone_by(self, op: int) -> int:
        for step in map(self.trace.step_at, self.trace.replacements(op)):
            if step not in self.trace.undone:
                return step
        return self._casts.death(op)

    def step_of(self, step: int) -> int:
        """The step until which replacements wait; 0 if none do."""
        run = self.trace.conversion_at(step)
        if not run or not run.event.rollback:
            return 0
        return self._commits.get(run.first, min(run.last, len(self.trace)) + 1)

    def need(self, value: int, snapshot: Snapshot) -> Need | None:
        """For a value that is replaced."""
        step = snapshot.step
        if self._mapping.stand_in(value, snapshot):
            return None
        # As in MLIR, a value that stands for another is cast back even if nothing uses it.
        if self._mapped_to.get(value, NEVER) > step and not any(live_users(snapshot, (value,))):
            return None
        hops = self._mapping.chain((value,), step)
        return Need(value, hops[-1] if hops else ())

    def needs(self, snapshot: Snapshot) -> Iterator[Need]:
        """Newest first. Values that would share a cast count once."""
        seen = set()
        for value in self._candidates.alive(snapshot.step):
            if need := self.need(value, snapshot):
                cast = (need.inputs or value, snapshot.type_of(value))
                if cast not in seen:
                    seen.add(cast)
                    yield need

    def lines(self, need: Need, snapshot: Snapshot) -> Iterator[Line]:
        yield line(
            Span("? ", "warning"),
            value_link(self.trace, need.value),
            Span("  source  ", "cast"),
            crossing(snapshot, need.inputs, (need.value,)),
            link=Link("value", need.value),
            hang=4,
        )
        users = used_by(self.trace, live_users(snapshot, (need.value,)))
        yield line(muted("    the commit would need it; "), users, hang=4)
