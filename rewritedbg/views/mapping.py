"""The value mapping: what stands for each replaced value at a step."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, compress
from operator import attrgetter
from typing import Any, NamedTuple

from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.layout import NEVER
from rewritedbg.views.lines import (
    ARROW,
    Line,
    Link,
    Span,
    line,
    muted,
    not_captured,
    remark,
    typed,
)

Pair = tuple[int, ev.Ids, ev.Ids]
"""An event's position, with the old and the new values of one of its entries."""
_LONGEST_CHAIN = 64
_WIDEST_HOP = 256
"""Entries of one to many can double a chain's width at every hop."""


class Entry(NamedTuple):
    step: int
    old: ev.Ids
    new: ev.Ids
    """Empty for a result that was dropped."""
    is_cast: bool
    """Whether it only leads to a cast of `old`, which is not replaced."""


class Mapping:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        with_results = map(attrgetter("packed"), trace.each(ev.Replace))
        replaces = compress(trace.positions(ev.Replace), with_results)
        self._positions = sorted(chain(replaces, trace.positions(ev.Map)))
        self._leading_to: dict[int, dict[int, int]] = {}
        """For each conversion, where the first entry is that leads to each value."""

    @cached_property
    def _maps(self) -> dict[ev.Ids, list[int]]:
        """Where the `Map` events of each tuple are. `Replace` events are found by their op."""
        events: list[Any] = self.trace.events
        found: dict[ev.Ids, list[int]] = {}
        for position in self.trace.positions(ev.Map):
            found.setdefault(events[position].old, []).append(position)
        return found

    def prepare(self) -> None:
        _ = self._maps
        for run in self.trace.conversions:
            self.first_standing_in(0, run.first)

    def _pairs_at(self, position: int) -> list[Pair]:
        event: Any = self.trace.events[position]
        if type(event) is ev.Map:
            return [(position, event.old, event.new)]
        results = getattr(self.trace.node(event.op), "results", ())
        return [(position, (old,), new) for old, new in zip(results, event.values, strict=False)]

    def pairs(self, first: int = 0, last: int = NEVER) -> Iterator[Pair]:
        """Those of the steps from `first` to `last`."""
        return chain.from_iterable(
            map(self._pairs_at, map(self._positions.__getitem__, self._between(first, last)))
        )

    def _between(self, first: int, last: int) -> range:
        trace, positions = self.trace, self._positions
        start = bisect_left(positions, trace.starts[min(first, len(trace))])
        return range(start, bisect_left(positions, trace.end_of(last)))

    def entry_of(self, position: int, old: ev.Ids, new: ev.Ids) -> Entry:
        trace = self.trace
        is_map = type(trace.events[position]) is ev.Map
        maker = trace.node(trace.owner(new[0])) if new and is_map else None
        is_cast = type(maker) is ev.Create and maker.operands == old
        return Entry(trace.step_at(position), old, new, is_cast)

    def first_standing_in(self, value: int, step: int) -> int:
        """When a value first stands for another, in the conversion that `step` lies in."""
        if (run := self.trace.conversion_at(step)) is None:
            return NEVER
        if run.first not in self._leading_to:
            pairs = reversed(list(self.pairs(run.first, run.last)))
            self._leading_to[run.first] = {each: at for at, _, new in pairs for each in new}
        position = self._leading_to[run.first].get(value)
        return NEVER if position is None else self.trace.step_at(position)

    def history(self, values: ev.Ids) -> list[Entry]:
        """Every entry that a tuple has in the whole run, oldest first."""
        positions = self._maps.get(values, [])
        if len(values) == 1:
            positions = sorted(positions + self.trace.replacements(self.trace.owner(values[0])))
        return [self.entry_of(*p) for at in positions for p in self._pairs_at(at) if p[1] == values]

    def first_step(self, step: int) -> int:
        """The step since which entries count: each conversion starts with an empty mapping."""
        run = self.trace.conversion_at(step)
        return run.first if run else step

    def entries(self, step: int, keep: Callable[[int], bool] | None = None) -> Iterator[Entry]:
        """Newest first, with those that this very step undid. `keep` is asked about owners."""
        trace, positions = self.trace, self._positions
        for index in reversed(self._between(self.first_step(step), step)):
            event: Any = trace.events[positions[index]]
            if keep and not (
                keep(event.op) if type(event) is ev.Replace else self._keeps(event, keep)
            ):
                continue
            for pair in reversed(self._pairs_at(positions[index])):
                entry = self.entry_of(*pair)
                if trace.undone.get(entry.step, step) >= step:
                    yield entry

    def _keeps(self, event: ev.Map, keep: Callable[[int], bool]) -> bool:
        return any(map(keep, map(self.trace.owner, event.old[:1] + event.new[:1])))

    def entry(self, values: ev.Ids, step: int) -> Entry | None:
        """The entry that a tuple has at a step."""
        for each in reversed(self.history(values)):
            if self.trace.stands(each.step, step) and each.step >= self.first_step(step):
                return each
        return None

    def chain(self, values: ev.Ids, step: int) -> list[ev.Ids]:
        """The hops after a tuple: of the members that have an entry, else of the whole."""

        def hop(values: ev.Ids) -> ev.Ids:
            entry = self.entry(values, step)
            return entry.new if entry else ()

        hops: list[ev.Ids] = []
        while 0 < len(values) <= _WIDEST_HOP and len(hops) < _LONGEST_CHAIN:
            members = tuple([new for each in values for new in hop((each,)) or (each,)])
            values = members if members != values else hop(values) if len(values) > 1 else ()
            hops += [values] if values else []
        return hops

    def stand_in(self, value: int, snapshot: Snapshot) -> int | None:
        """The last value of the same type in a value's chain."""
        for hop in reversed(self.chain((value,), snapshot.step)):
            if len(hop) == 1 and snapshot.type_of(hop[0]) == snapshot.type_of(value):
                return hop[0]
        return None

    def lines(self, step: int, entries: Iterable[Entry] | None = None) -> Iterator[Line]:
        trace, snapshot, is_empty = self.trace, Snapshot(self.trace, step), True
        run = trace.conversion_at(step)
        yield from not_captured(trace, "mapping")
        for entry in self.entries(step) if entries is None else entries:
            is_empty = False
            yield self._line(entry, snapshot)
        if run and not run.event.rollback and not trace.header.lowers_calls:
            yield remark("Rollback is off, so each replacement takes effect at once.")
        elif is_empty and "mapping" not in trace.header.missing:
            yield remark("No value is mapped yet." if run else "No conversion is running.")

    def _line(self, entry: Entry, snapshot: Snapshot) -> Line:
        stands, is_new = self.trace.stands(entry.step, snapshot.step), entry.step == snapshot.step
        sign = Span("↶ ", "warning") if not stands else Span("+ " if is_new else "  ", "good")
        spans = [sign, *typed(snapshot, entry.old), ARROW, *typed(snapshot, entry.new)]
        for hop in self.chain(entry.new, snapshot.step) if stands else ():
            spans += ARROW, *typed(snapshot, hop)
        remarks = ["undone"] * (not stands) + ["cast"] * entry.is_cast
        if len(entry.old) != 1 or len(entry.new) != 1:
            remarks.append(f"{len(entry.old)}:{len(entry.new)}" if entry.new else "dropped")
        return line(
            spans,
            muted(f"  ({', '.join(remarks)})") if remarks else (),
            link=Link("step", entry.step),
            tone="removed" if not stands else "added" if is_new else "",
            hang=4,
            note=f"step {entry.step}",
        )
