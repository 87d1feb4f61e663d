"""What defines each value, its type, its users, and what is mapped to it."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import chain
from typing import Any

from rewritedbg.trace import events as ev
from rewritedbg.trace.storage.batch import Batch
from rewritedbg.trace.storage.columns import append, pad
from rewritedbg.trace.storage.index import OP, Index

_SPARE = 1 << 10


class ValueIndexer:
    def __init__(self, index: Index, shapes: Sequence[ev.Shape]) -> None:
        self._index, self._shapes = index, shapes
        self._only_results = array("I")
        self._results: dict[int, ev.Ids] = {}
        """Of the few ops that have several."""
        self._retyped: set[int] = set()

    def define(self, batch: Batch) -> None:
        shapes, values, only = self._shapes, self._index.values, self._only_results
        owners, types, size = values.owners, values.types, len(values.owners)
        pad(only, len(self._index.nodes.kinds))
        event: Any = None
        try:
            for event in batch.of[ev.Create]:
                results, result_types = event.results, shapes[event.shape].result_types
                if len(results) == 1 and (value := results[0]) < size:  # Nearly all.
                    owners[value], only[event.id], (types[value],) = event.id, value, result_types
                elif results or result_types:
                    self._results[event.id] = results
                    size = self._define(event.id, results, result_types, batch.id_limit)
            for event in chain(batch.of[ev.Block], batch.of[ev.Arguments]):
                if event.arguments or event.types:
                    self._define(event.id, event.arguments, event.types, batch.id_limit)
        except (LookupError, OverflowError, ValueError):
            raise batch.fault(event) from None
        self._retyped.update(*(each.arguments for each in batch.of[ev.Arguments]))

    def _define(self, owner: int, values: ev.Ids, types: ev.Ids, id_limit: int) -> int:
        columns = self._index.values
        if (last := max(values)) > id_limit:
            raise LookupError
        if last >= len(columns.owners):
            pad(columns.owners, last + _SPARE)
            pad(columns.types, last + _SPARE)
        for value, type_ in zip(values, types, strict=True):
            columns.owners[value], columns.types[value] = owner, type_
        return len(columns.owners)

    def link(self, batch: Batch) -> None:
        """Once the batch's ids are known to be within bounds."""
        users, modified = self._index.users, batch.of[ev.Modify]
        states = [*batch.of[ev.Create], *modified]
        users.keys.extend([value for each in states for value in each.operands])
        append(users.items, [each.id for each in states for _ in each.operands])
        append(self._index.modified, [each.id for each in modified])
        append(self._index.new_shapes, [each.shape for each in modified])
        self._note_entries(batch)

    def _note_entries(self, batch: Batch) -> None:
        kinds, only = self._index.nodes.kinds, self._only_results
        simple: list[tuple[int, int, int]] = []
        """Each entry's step, with its one old value and its one new one."""
        others = [(n, each.old, each.new) for each, n, _ in batch.placed[ev.Map]]
        for event, step, _ in batch.placed[ev.Replace]:
            op, packed = event.op, event.packed
            if op >= len(kinds) or kinds[op] != OP:
                raise batch.fault(event)
            if len(packed) == 1 and type(packed[0]) is int and only[op]:  # Nearly all.
                simple.append((step, only[op], packed[0]))
            elif packed:
                if len(results := self._results_of(op)) != len(packed):
                    raise batch.fault(event)
                pairs = zip(results, event.values, strict=True)
                others += ((step, (old,), new) for old, new in pairs)
        stand_ins = self._index.stand_ins
        stand_ins.keys.extend([each[2] for each in simple] + [v for *_, new in others for v in new])
        append(stand_ins.items, [e[0] for e in simple] + [n for n, _, new in others for _ in new])
        simple += [
            (n, old[0], new[0] if len(new) == 1 else 0) for n, old, new in others if len(old) == 1
        ]
        for column, more in zip(self._index.mapped, zip(*simple, strict=True), strict=False):
            append(column, more)

    def _results_of(self, op: int) -> ev.Ids:
        return (only,) if (only := self._only_results[op]) else self._results.get(op, ())

    def finish(self) -> None:
        """A type that is changed in place has to be looked up at its step."""
        index, shapes = self._index, self._shapes
        for op, shape in zip(index.modified, index.new_shapes, strict=True):
            if shapes[shape].result_types != shapes[index.nodes.shapes[op]].result_types:
                self._retyped.update(self._results_of(op))
        for value in self._retyped:
            index.values.types[value] = 0
        append(index.retyped_nodes, sorted({index.values.owners[each] for each in self._retyped}))
