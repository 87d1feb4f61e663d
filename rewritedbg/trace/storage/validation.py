"""Checks that a trace from a file refers only to what it defines, so that no view has to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence, Sized
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from rewritedbg.trace import events as ev
from rewritedbg.trace.errors import Dangling
from rewritedbg.trace.storage.batch import Batch
from rewritedbg.trace.storage.columns import Bytes, Numbers, gather
from rewritedbg.trace.storage.index import BLOCK, OP, Index

Events = Sequence[Any]
Ids = Callable[[Events], Iterable[int]]
Check = Callable[[Events], bool]
"""Whether all of some events of one kind are sound. Checks work in bulk, for speed."""


class _Rule(NamedTuple):
    check: Check
    ids: Ids = lambda _: ()
    """Those that it looks at."""


def _field(name: str, nesting: int = 0) -> Ids:
    def ids(events: Events) -> Iterable[int]:
        items: Iterable[Any] = map(attrgetter(name), events)
        for _ in range(nesting):
            items = chain.from_iterable(filter(None, items))
        return items

    return ids


def _optional(name: str) -> Ids:
    return lambda events: set(_field(name)(events)) - {0}


def _packed(events: Events) -> Iterable[int]:
    groups = [group for each in events for group in each.packed]
    if tuple not in set(map(type, groups)):
        return groups
    return [value for each in groups for value in (each if type(each) is tuple else (each,))]


def _entries(shapes: Events) -> Iterable[int]:
    tables = chain(_field("properties")(shapes), _field("attributes")(shapes))
    return chain.from_iterable(map(dict.values, tables))  # type: ignore[arg-type]


def _within(table: Sized, ids: Ids) -> _Rule:
    return _Rule(lambda events: max(ids(events), default=0) < len(table), ids)


def _defined(column: Numbers | Bytes, ids: Ids, kind: int = 0) -> _Rule:
    """Each id has something in the column; with `kind`, that very thing."""

    def check(events: Events) -> bool:
        try:
            found = gather(column, [*ids(events)])
            return found.count(kind) == len(found) if kind else all(found)
        except IndexError:
            return False

    return _Rule(check, ids)


class Validator:
    """Give it each batch once the index holds the batch's tables, nodes and values."""

    def __init__(self, index: Index, shapes: Sequence[ev.Shape], patterns: Sized) -> None:
        self._index, self._shapes, self._patterns = index, shapes, patterns
        self._doubts: list[tuple[Check, ev.Event, Dangling]] = []
        self._rules = self._table()

    def check(self, batch: Batch) -> None:
        self._apply(_Rule(self._have_details), batch.novel_steps, batch)
        for kind, events in batch.of.items():
            for rule in self._rules.get(kind, ()) if events else ():
                self._apply(rule, events, batch)

    def _apply(self, rule: _Rule, events: Events, batch: Batch) -> None:
        for event in () if rule.check(events) else events:
            if max(rule.ids([event]), default=0) > batch.id_limit:
                raise batch.fault(event)
            if not rule.check([event]):
                self._doubts.append((rule.check, event, batch.fault(event)))

    def finish(self) -> None:
        """A use may come before its definition, so only now is a doubt a `TraceError`."""
        if faults := [fault for check, event, fault in self._doubts if not check([event])]:
            raise min(faults, key=attrgetter("position"))

    def _table(self) -> dict[type, list[_Rule]]:
        """The commonest fields are spelled out, which is twice as fast."""
        index = self._index

        def texts(ids: Ids) -> _Rule:
            return _within(index.texts, ids)

        def values(ids: Ids) -> _Rule:
            return _defined(index.values.owners, ids)

        def ops(ids: Ids) -> _Rule:
            return _defined(index.nodes.kinds, ids, OP)

        def blocks(ids: Ids) -> _Rule:
            return _defined(index.nodes.kinds, ids, BLOCK)

        uses = [
            values(lambda events: [value for each in events for value in each.operands]),
            blocks(lambda events: [b for e in events if e.successors for b in e.successors]),
        ]
        arguments = [blocks(_field("id")), texts(_field("types", 1))]
        return {
            ev.Step: [ops(lambda events: {each.op for each in events} - {0})],
            ev.Shape: [texts(_field("result_types", 1)), texts(_field("text")), texts(_entries)],
            ev.Syntax: [
                _within(self._shapes, _field("shape")), texts(_field("operand_types", 1)),
                texts(_field("texts", 1)), texts(_field("entries", 2)),
            ],
            ev.Create: [
                *uses, texts(lambda events: {each.file for each in events}),
                ops(lambda events: {each.original for each in events} - {0}),
            ],
            ev.Modify: [
                *uses, ops(_field("id")), _within(self._shapes, _field("shape")),
                _Rule(self._keep_their_outline),
            ],
            ev.Locate: [ops(_field("id")), texts(_field("file"))],
            ev.Block: arguments,
            ev.Arguments: arguments,
            ev.Callback: [texts(_field("subject"))],
            ev.Root: [ops(_optional("op"))],
            ev.Outcome: [texts(lambda events: {each.reason for each in events})],
            ev.Conversion: [ops(_optional("root")), _Rule(self._have_patterns)],
            ev.Remap: [values(_packed)],
            ev.ConvertType: [
                texts(_field("type")), texts(_field("to", 1)), texts(_field("reason"))
            ],
            ev.Replace: [values(_packed)],
            ev.Map: [values(_field("old", 1)), values(_field("new", 1))],
            ev.Cast: [ops(_field("op")), values(_optional("original"))],
            ev.Signature: [
                blocks(_field("old")), blocks(_field("new")), values(_field("arguments", 2))
            ],
            ev.Hazard: [ops(_field("op"))],
            ev.Held: [ops(_field("ops", 1)), ops(_field("in_registers", 1))],
            ev.Diagnostic: [ops(_optional("op"))],
        }  # fmt: skip

    def _have_details(self, steps: Events) -> bool:
        patterns, texts = len(self._patterns), len(self._index.texts)
        numbers = {each.detail for each in steps if each.kind == "pattern"}
        others = {each.detail for each in steps if each.kind != "pattern"}
        return max(numbers, default=0) < patterns and max(others, default=0) < texts

    def _have_patterns(self, conversions: Events) -> bool:
        numbers = set(_field("patterns", 1)(conversions))
        return 0 not in numbers and max(numbers, default=0) < len(self._patterns)

    def _keep_their_outline(self, events: Events) -> bool:
        def outline(number: int) -> tuple[int, int]:
            return len(self._shapes[number].result_types), self._shapes[number].regions

        made = self._index.nodes.shapes
        try:
            pairs = {(made[each.id], each.shape) for each in events}
            return all(old == new or outline(old) == outline(new) for old, new in pairs)
        except IndexError:
            return False
