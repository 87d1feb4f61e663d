"""What the commit would do as things stand: the source casts that it would need."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.casts import crossing
from rewritedbg.views.lines import Line, Link, Span, line, muted, value_link
from rewritedbg.views.mapping import Entry, Mapping
from rewritedbg.views.users import live_users, users_in_words


class Need(NamedTuple):
    """A replaced value that is still wanted, and for which nothing of its type stands."""

    step: int
    value: int
    inputs: ev.Ids


class Commit:
    def __init__(self, trace: Trace, mapping: Mapping) -> None:
        self.trace, self._mapping = trace, mapping
        self._commits: dict[int, int] = {}
        """By the first step of each conversion that was asked about."""

    def step_of(self, step: int) -> int:
        """The step until which replacements wait; 0 if none do."""
        trace, run = self.trace, self.trace.conversion_at(step)
        if not run or not run.event.rollback:
            return 0
        if run.first not in self._commits:
            own = (n for n in trace.find("commit", run.steps) if trace.conversion_at(n) is run)
            self._commits[run.first] = max(own, default=run.steps.stop)
        return self._commits[run.first]

    def need(self, entry: Entry, snapshot: Snapshot) -> Need | None:
        trace, step = self.trace, snapshot.step
        if entry.is_cast or len(entry.old) != 1 or not trace.stands(entry.step, step):
            return None
        (value,) = entry.old
        if step >= self.step_of(step) or self._mapping.stand_in(value, snapshot):
            return None
        # As in MLIR, a value that stands for another is cast back even if nothing uses it.
        so_far = range(self._mapping.first_step(step), step + 1)
        if trace.first_stand_in(value, so_far) > step and not any(live_users(snapshot, entry.old)):
            return None
        hops = self._mapping.chain(entry.old, step)
        return Need(entry.step, value, hops[-1] if hops else ())

    def needs(self, snapshot: Snapshot, among: Iterable[Entry] | None = None) -> Iterator[Need]:
        """Newest first. Values that would share a cast count once."""
        if snapshot.step >= self.step_of(snapshot.step):
            return
        seen = set()
        for entry in self._retyping(snapshot.step) if among is None else among:
            if need := self.need(entry, snapshot):
                cast = (need.inputs or need.value, snapshot.type_of(need.value))
                if cast not in seen:
                    seen.add(cast)
                    yield need

    def _retyping(self, step: int) -> Iterator[Entry]:
        """The entries that change a type, and whose old value may still be wanted."""
        for made, value in self.trace.retyped.alive(step):
            yield from (each for each in self._mapping.history((value,)) if each.step == made)

    def lines(self, need: Need, snapshot: Snapshot) -> Iterator[Line]:
        yield line(
            Span("? ", "warning"),
            value_link(self.trace, need.value),
            Span("  source  ", "cast"),
            crossing(snapshot, need.inputs, (need.value,)),
            link=Link("value", need.value),
            hang=4,
        )
        users = users_in_words(snapshot, (need.value,))
        yield line(muted("    the commit would need it; "), users, hang=4)
