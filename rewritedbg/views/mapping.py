"""The value mapping: what stands for each replaced value at a step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev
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

_NO_CONVERSION = "No conversion is running. Outside one, nothing is mapped."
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

    def _entries_of(self, step: int, event: ev.Replace | ev.Map) -> list[Entry]:
        trace = self.trace
        if isinstance(event, ev.Map):
            maker = trace.node(trace.owner(event.new[0])) if event.new else None
            is_cast = type(maker) is ev.Create and maker.operands == event.old
            return [Entry(step, event.old, event.new, is_cast)]
        pairs = zip(getattr(trace.node(event.op), "results", ()), event.values, strict=False)
        return [Entry(step, (old,), new, False) for old, new in pairs]

    def history(self, values: ev.Ids) -> list[Entry]:
        """Every entry that a tuple has in the whole run, oldest first."""
        mapped = reversed(list(self.trace.mapped_from(values[0]))) if values else ()
        return [
            entry for each in mapped for entry in self._entries_of(*each) if entry.old == values
        ]

    def first_step(self, step: int) -> int:
        """The step since which entries count: each conversion starts with an empty mapping."""
        run = self.trace.conversion_at(step)
        return run.first if run else step

    def entries(self, step: int, nodes: Iterable[int] | None = None) -> Iterator[Entry]:
        """Newest first, with those that this very step undid. Of some nodes' values, or of all."""
        if self.trace.conversion_at(step) is None:  # A replacement there is mapped nowhere.
            return
        for made, event in self.trace.mapped_in(range(self.first_step(step), step + 1), nodes):
            if (self.trace.undone_at(made) or step) >= step and not self._is_at_once(made):
                yield from reversed(self._entries_of(made, event))

    def _is_at_once(self, step: int) -> bool:
        """A conversion's pattern may run another driver, whose replacements are not mapped."""
        form = self.trace.form
        return form(step).kind == "rewrite" or form(self.trace.parent_of(step)).kind == "visit"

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
            yield remark("No value is mapped yet." if run else _NO_CONVERSION)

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
