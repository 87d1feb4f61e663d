"""What the commit would do as things stand: the source casts that it would need."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from typing import Any, NamedTuple

from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.layout import NEVER
from rewritedbg.views.casts import crossing
from rewritedbg.views.lifetimes import Lifetimes
from rewritedbg.views.lines import Line, Link, Span, line, muted, value_link
from rewritedbg.views.mapping import Entry, Mapping
from rewritedbg.views.outline import Outline
from rewritedbg.views.users import Users


class Need(NamedTuple):
    """A replaced value that is still wanted, and for which nothing of its type stands."""

    step: int
    value: int
    inputs: ev.Ids


class Commit:
    def __init__(self, trace: Trace, outline: Outline, mapping: Mapping, users: Users) -> None:
        self.trace, self._mapping, self._users = trace, mapping, users
        self._commits = {
            run.first: step
            for step in outline.of_kind("commit")
            if (run := trace.conversion_at(step))
        }

    def step_of(self, step: int) -> int:
        """The step until which replacements wait; 0 if none do."""
        run = self.trace.conversion_at(step)
        if not run or not run.event.rollback:
            return 0
        return self._commits.get(run.first, min(run.last, len(self.trace)) + 1)

    def need(
        self, entry: Entry, snapshot: Snapshot, mapped_to: Set[int] | None = None
    ) -> Need | None:
        step = snapshot.step
        if entry.is_cast or len(entry.old) != 1 or not self.trace.stands(entry.step, step):
            return None
        (value,) = entry.old
        if step >= self.step_of(step) or self._mapping.stand_in(value, snapshot):
            return None
        # As in MLIR, a value that stands for another is cast back even if nothing uses it.
        if mapped_to is None:
            stands_in = self._mapping.first_standing_in(value, step) <= step
        else:
            stands_in = value in mapped_to
        if not stands_in and not any(self._users.live(snapshot, entry.old)):
            return None
        hops = self._mapping.chain(entry.old, step)
        return Need(entry.step, value, hops[-1] if hops else ())

    def needs(self, snapshot: Snapshot, among: Sequence[Entry] | None = None) -> Iterator[Need]:
        """Newest first. Values that would share a cast count once.

        `among` holds all the entries of one function, so that no index of the rest is needed.
        """
        seen = set()
        mapped_to = None if among is None else {value for each in among for value in each.new}
        for entry in self.candidates.alive(snapshot.step) if among is None else among:
            if need := self.need(entry, snapshot, mapped_to):
                cast = (need.inputs or need.value, snapshot.type_of(need.value))
                if cast not in seen:
                    seen.add(cast)
                    yield need

    @cached_property
    def candidates(self) -> Lifetimes[Entry]:
        """The entries that change a type, each for as long as its old value may be wanted."""
        types, lives = _lasting_types(self.trace), []
        for position, old, new in self._mapping.pairs():
            if len(old) == 1 and (len(new) != 1 or types.get(old[0], -1) != types.get(new[0], -2)):
                entry = self._mapping.entry_of(position, old, new)
                if not entry.is_cast and (end := self._unwanted_by(entry)) > entry.step:
                    lives.append((entry.step, end, entry))
        return Lifetimes(lives)

    def _unwanted_by(self, entry: Entry) -> int:
        trace, (value,) = self.trace, entry.old
        end = min(self.step_of(entry.step), trace.undone.get(entry.step, NEVER))
        if not end or self._mapping.first_standing_in(value, entry.step) < end:
            return end
        return min(end, max(map(self._users.gone_by, trace.ever_used_by(value)), default=0))

    def lines(self, need: Need, snapshot: Snapshot) -> Iterator[Line]:
        yield line(
            Span("? ", "warning"),
            value_link(self.trace, need.value),
            Span("  source  ", "cast"),
            crossing(snapshot, need.inputs, (need.value,)),
            link=Link("value", need.value),
            hang=4,
        )
        users = self._users.in_words(snapshot, (need.value,))
        yield line(muted("    the commit would need it; "), users, hang=4)


def _lasting_types(trace: Trace) -> dict[int, int]:
    """The type of each value, but for those whose type may be changed in place."""
    types: dict[int, int] = {}
    for block in trace.each(ev.Block):
        types.update(zip(block.arguments, block.types, strict=False))
    for op in trace.ops:
        types.update(zip(op.results, trace.shapes[op.shape].result_types, strict=False))
    for changed, positions in trace.changes.items():
        node: Any = trace.node(changed)
        if type(node) is ev.Block or getattr(trace.events[positions[-1]], "shape", 0) != node.shape:
            for value in node.arguments if type(node) is ev.Block else node.results:
                types.pop(value, None)
    return types
