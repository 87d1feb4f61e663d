"""The part of a `Trace` that is about its events and its tables."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Any, Self, TypeVar

import msgspec
from msgspec.structs import replace

from rewritedbg.runtime import bulk_work
from rewritedbg.trace import events as ev
from rewritedbg.trace.storage.chunks import Events, ReadAt
from rewritedbg.trace.storage.columns import Blobs, Chains, Memo, Table, between
from rewritedbg.trace.storage.index import KEYS, Form, Index, Listing
from rewritedbg.trace.storage.indexing import Indexer
from rewritedbg.trace.storage.lines import decode_one

E = TypeVar("E")


class StoredTrace:
    def __init__(self, header: ev.Header, events: Iterable[ev.Event] = ()) -> None:
        indexer = Indexer(header, validates=False)
        with bulk_work():
            indexer.add_events(events)
            self._open(indexer.finish(), None, "trace")

    @classmethod
    def stored(cls, index: Index, read_at: ReadAt, path: object) -> Self:
        trace = cls.__new__(cls)
        trace._open(index, read_at, path)
        return trace

    def _open(self, index: Index, read_at: ReadAt | None, path: object) -> None:
        self._index, self._nodes, self._slots = index, index.nodes, index.slots
        self._listings = Memo(self._listing)
        self._forms = Table(len(index.forms), lambda n: _forms.decode(index.forms.blob(n)))
        self.header = replace(index.header, sources=_Sources(index.sources))
        self.events = Events(index.chunks, read_at, path)
        """All of them, for work that must see each. Any one question has a quicker way."""
        self.texts = Table(len(index.texts), index.texts.text)
        self.shapes = self._table(ev.Shape, ev.Shape(""))
        self.op_names = index.op_names
        """Of all the shapes, sorted."""
        self.patterns = self._table(ev.Pattern, ev.Pattern(""))

    def _listing(self, kind: type) -> Listing:
        none = Listing(keys={field: Chains() for field in KEYS.get(kind, ())})
        return self._index.listings.get(kind.__name__, none)

    def _table(self, kind: type[E], none: E) -> Table[E]:
        listing = self._listings[kind]
        return Table(len(listing.steps), lambda row: self._listed(listing, row) if row else none)

    def _listed(self, listing: Listing, row: int) -> Any:
        if listing.copies.data:
            return decode_one(listing.copies.blob(row - 1))
        return self.events.at(listing.positions[row])

    def _rows(self, kind: type, steps: range | None) -> range:
        numbers = self._listings[kind].steps
        return range(1, len(numbers)) if steps is None else between(numbers, steps, 1)

    def __len__(self) -> int:
        """The number of steps."""
        return len(self._index.steps.starts) - 1

    @property
    def end(self) -> ev.End | None:
        """How the run ended; `None` if the trace was cut."""
        ends = self._listings[ev.End]
        is_last = len(ends.positions) > 1 and ends.positions[-1] == len(self.events) - 1
        return self._listed(ends, len(ends.positions) - 1) if is_last else None

    def each(self, kind: type[E], steps: range | None = None) -> Iterator[E]:
        """The events of one kind, in some steps or in all.

        Not for `Step`, `Outcome`, `Text`, `Create`, `Erase`, `Move`, `Remap` and `ConvertType`,
        which are reached through their step, node, number or conversion.
        """
        listing = self._listings[kind]
        return (self._listed(listing, row) for row in self._rows(kind, steps))

    def all(self, kind: type[E], steps: range | None = None) -> Iterator[tuple[int, E]]:
        """As `each`, with their steps."""
        return zip(self.steps_with(kind, steps), self.each(kind, steps), strict=True)

    def steps_with(self, kind: type, steps: range | None = None) -> Sequence[int]:
        """The step of each event that `each` would give."""
        rows = self._rows(kind, steps)
        return self._listings[kind].steps[rows.start : rows.stop]

    def count(self, kind: type, steps: range | None = None) -> int:
        """How many events `each` would give."""
        return len(self._rows(kind, steps))

    def latest(self, kind: type[E], step: int) -> E | None:
        """The last event of a kind, up to the end of a step."""
        listing = self._listings[kind]
        row = bisect_right(listing.steps, step, 1) - 1
        return self._listed(listing, row) if row else None

    def about(self, kind: type[E], field: str, key: int) -> list[tuple[int, E]]:
        """With their steps, the events of a kind whose field holds an id, or begins with it.

        For a `Replace`, `Modify`, `Locate` or `Arguments` by its node, a `Cast` by `op` or
        `original`, a `Map` or `Signature` by `old` or `new`, and a `Callback` by `subject`.
        """
        listing = self._listings[kind]
        rows = listing.keys[field].rows(key)
        return [(listing.steps[row], self._listed(listing, row)) for row in rows]

    def frames(self, site: int) -> tuple[ev.Frame, ...]:
        """Of a site, innermost first; none if the trace does not say."""
        found = self.about(ev.Site, "id", site) if site else None
        return found[-1][1].frames if found else ()

    @cached_property
    def fold_sites(self) -> dict[str, int]:
        """By the name of the op."""
        return {self.texts[e.subject]: e.site for e in self.each(ev.Callback) if e.kind == "fold"}

    def _positions(self, steps: range) -> range:
        """Of the events of these steps, from the first one's `Step` on."""
        starts, first, stop = self._index.steps.starts, steps.start, steps.stop
        end = starts[stop] if stop < len(starts) else len(self.events)
        return range(starts[first] if first < len(starts) else end, end)

    def events_in(self, steps: range) -> Iterator[ev.Event]:
        """The events of these steps, with their `Step` events.

        `Names` and `Revised` are left out: they are no step's doing, and may be huge.
        """
        positions = self._positions(steps)
        start, stop, bulky = positions.start, positions.stop, self._bulky
        left_out = bulky[bisect_left(bulky, start) : bisect_left(bulky, stop)]
        if not left_out:
            return self.events.between(start, stop)
        starts = [start, *(each + 1 for each in left_out)]
        return chain.from_iterable(map(self.events.between, starts, [*left_out, stop]))

    @cached_property
    def _bulky(self) -> list[int]:
        listings = self._listings[ev.Names], self._listings[ev.Revised]
        return sorted(position for each in listings for position in each.positions[1:])

    def step_at(self, position: int) -> int:
        """The step that one of the `events` belongs to."""
        return bisect_right(self._index.steps.starts, position) - 1

    def source_lines(self, name: str) -> Sequence[str]:
        """Of one of the header's sources."""
        lines = self._index.sources[name]
        return Table(len(lines), lambda row: lines.text(row).removesuffix("\n"))


_forms = msgspec.json.Decoder(Form)


class _Sources(Mapping[str, str]):
    """A source may have a million lines, and few readers want it whole."""

    def __init__(self, sources: Mapping[str, Blobs]) -> None:
        self._sources = sources
        self._text = cache(lambda name: sources[name].text(0, len(sources[name])))

    def __getitem__(self, name: str) -> str:
        return self._text(name)

    def __contains__(self, name: object) -> bool:
        return name in self._sources

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)
