"""The one pass over a trace's events, after which any step can be looked at directly."""

from __future__ import annotations

import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, islice
from operator import attrgetter
from typing import Any

import msgspec
from msgspec.structs import replace

from rewritedbg.trace import events as ev
from rewritedbg.trace.storage.batch import Batch, Placed
from rewritedbg.trace.storage.columns import Blobs, Chains, append, pad
from rewritedbg.trace.storage.frames import Packer, parted
from rewritedbg.trace.storage.index import KEYS, UNCOPIED, Index, Listing
from rewritedbg.trace.storage.layout import Layout
from rewritedbg.trace.storage.lines import encode
from rewritedbg.trace.storage.naming import BLOCK_PREFIXES, VALUE_PREFIXES, Naming
from rewritedbg.trace.storage.nesting import Nesting
from rewritedbg.trace.storage.validation import Validator
from rewritedbg.trace.storage.values import ValueIndexer

_BATCH = 4096
_ABOUT_NODES = {
    ev.Modify: "id",
    ev.Locate: "id",
    ev.Arguments: "id",
    ev.Replace: "op",
    ev.Cast: "op",
}


class Indexer:
    """Give it the chunks in order, then `finish`. Raises `Dangling` for what does not fit."""

    def __init__(self, header: ev.Header, validates: bool) -> None:
        self.header = header
        self._index = index = Index(header)
        index.texts.extend_texts([""])
        self._shapes, self._patterns = [ev.Shape("")], [ev.Pattern("")]
        self._blocks: list[int] = []
        self._nesting, self._layout = Nesting(index), Layout(index, self._shapes)
        self._values = ValueIndexer(index, self._shapes)
        self._value_names = Naming(index.value_names, VALUE_PREFIXES)
        self._block_names = Naming(index.block_names, BLOCK_PREFIXES)
        self._validator = Validator(index, self._shapes, self._patterns) if validates else None
        self._packer = Packer()
        self._pending: list[ev.Event] = []
        self._id_limit = 1 << 20
        """Ids index arrays. One far beyond what the bytes so far could define is damage."""

    def __len__(self) -> int:
        return self._index.chunks.firsts[-1]

    def add(self, events: Sequence[ev.Event], lines: bytes, frame: range | None = None) -> None:
        """One chunk. Unless a frame of the trace's file holds it, the index keeps it itself."""
        chunks = self._index.chunks
        chunks.is_own.append(frame is None)
        if frame is None:
            start = len(chunks.own)
            chunks.own += self._packer.frame(lines)
            frame = range(start, len(chunks.own))
        chunks.offsets.append(frame.start)
        chunks.sizes.append(len(frame))
        chunks.firsts.append(len(self) + len(events))
        self._id_limit += len(lines)
        self._pending += events
        if len(self._pending) >= _BATCH:
            self._take_pending()

    def add_events(self, events: Iterable[ev.Event]) -> None:
        rest = iter(events)
        while some := list(islice(rest, _BATCH)):
            pending = iter(some)
            for lines in parted(encode(some)):
                self.add(list(islice(pending, lines.count(b"\n"))), lines)

    def _take_pending(self) -> None:
        batch = Batch(self._pending, len(self) - len(self._pending), self._id_limit)
        self._pending = []
        self._nesting.sort(batch)
        self._index.texts.extend_texts(each[0].text for each in batch.placed.pop(ev.Text, ()))
        self._shapes += batch.of[ev.Shape]
        self._patterns += batch.of[ev.Pattern]
        self._layout.edit(batch)
        self._values.define(batch)
        if self._validator:
            self._validator.check(batch)
        self._values.link(batch)
        self._note(batch)
        for kind, placed in batch.placed.items():
            if placed:
                self._list(kind, placed)

    def _note(self, batch: Batch) -> None:
        index, placed = self._index, batch.placed
        append(index.steps.ops, ops := [each.op for each in batch.of[ev.Step]])
        index.steps.by_op.extend(ops)
        changes = [*batch.edits, *placed[ev.Modify], *placed[ev.Arguments]]
        append(index.changing_steps, sorted({each[1] for each in changes}))
        eventful = index.nodes.eventful
        for kind, field in _ABOUT_NODES.items():
            nodes = list(map(attrgetter(field), batch.of[kind]))
            pad(eventful, max(nodes, default=0) + 1)
            for node in nodes:
                eventful[node] = True
        self._blocks += (each.id for each in batch.of[ev.Block])
        for names in batch.of[ev.Names]:
            if max([0, *names.values, *names.blocks]) > batch.id_limit:
                raise batch.fault(names)
            self._value_names.add(names.values)
            self._block_names.add(names.blocks)
        for site in batch.of[ev.Site]:
            if site.id > batch.id_limit:
                raise batch.fault(site)
        for revised in batch.of[ev.Revised]:
            self.header = revised.header

    def _list(self, kind: type, placed: list[Placed]) -> None:
        listings, name = self._index.listings, kind.__name__
        if name not in listings:
            listings[name] = Listing(keys={field: Chains() for field in KEYS.get(kind, ())})
        listing, (events, steps, positions) = listings[name], zip(*placed, strict=True)
        append(listing.steps, steps)
        append(listing.positions, positions)
        for field, chains in listing.keys.items():
            keys: list[Any] = list(map(attrgetter(field), events))
            chains.extend(keys if type(keys[0]) is int else [e[0] if e else 0 for e in keys])
        if kind not in UNCOPIED:
            listing.copies.extend(encode(events).splitlines())

    def finish(self) -> Index:
        self._take_pending()
        if self._validator:
            self._validator.finish()
        index = self._index
        self._values.finish()
        self._value_names.finish()
        self._block_names.finish(self._blocks)
        index.forms.extend(list(map(msgspec.json.encode, self._nesting.forms)))
        index.op_names = sorted({each.name for each in self._shapes[1:]})
        index.header = replace(self.header, version=ev.VERSION, sources={})
        index.sources = _by_line(self.header.sources)
        return index


def _by_line(sources: Mapping[str, str]) -> dict[str, Blobs]:
    found = {}
    for name, text in sources.items():
        data = text.encode(errors="surrogatepass")
        lines = found[name] = Blobs(bytearray(data))
        lines.bounds.extend(accumulate(map(len, io.BytesIO(data))))
    return found
