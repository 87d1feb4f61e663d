"""Checks that a trace from a file refers only to what it defines, so that no view has to."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from itertools import chain
from operator import attrgetter
from typing import Any

from rewritedbg.trace import events as ev
from rewritedbg.trace.errors import Dangling
from rewritedbg.trace.history import Trace
from rewritedbg.trace.indexing import ByKind

Events = Sequence[Any]
Check = Callable[[Events], bool]
"""Whether all of some events of one kind are sound. Checks work in bulk, for speed."""


def _each(field: str, events: Events, nesting: int = 0) -> Iterable[Any]:
    items: Iterable[Any] = map(attrgetter(field), events)
    for _ in range(nesting):
        items = chain.from_iterable(filter(None, items))
    return items


def _among(defined: Set[int], field: str, nesting: int = 0) -> Check:
    return lambda events: set(_each(field, events, nesting)) <= defined


class Validator:
    """Give it what `Trace.extend` returns for each batch."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._slots: dict[int, Any] = trace.layout.slots
        self._blocks, self._texts = set[int](), {0}
        self._shapes: dict[int, tuple[int, int]] = {}
        """How many results and regions each has."""
        self._patterns: set[int] = set()
        self._doubtful: list[tuple[Check, Events]] = []
        self._checks = self._table()

    def check(self, by_kind: ByKind) -> None:
        self._note_definitions(by_kind)
        for kind, events in by_kind.items():
            self._doubtful += ((each, events) for each in self._checks[kind] if not each(events))

    def finish(self) -> None:
        """A use may come before its definition, so only now is a doubt a `TraceError`."""
        for check, events in self._doubtful:
            if not check(events):
                culprit = next(each for each in events if not check([each]))
                everywhere = enumerate(self._trace.events)
                raise Dangling(next(at for at, each in everywhere if each is culprit))

    def _note_definitions(self, by_kind: ByKind) -> None:
        trace = self._trace
        self._blocks.update(_each("id", by_kind[ev.Block]))
        self._texts.update(range(len(self._texts), len(trace.texts)))
        self._patterns.update(range(len(self._patterns) + 1, len(trace.patterns)))
        for shape in by_kind[ev.Shape]:
            self._shapes[len(self._shapes) + 1] = len(shape.result_types), shape.regions

    def _table(self) -> defaultdict[type, list[Check]]:
        """The commonest kinds have their checks spelled out, which is twice as fast."""
        values, blocks, texts = self._trace.owners.keys(), self._blocks, self._texts
        uses: list[Check] = [
            lambda events: {value for each in events for value in each.operands} <= values,
            lambda events: {block for each in events for block in each.successors} <= blocks,
        ]
        arguments = [_among(blocks, "id"), _among(texts, "types", 1), _have_a_type_each]
        table: dict[type, list[Check]] = {
            ev.Shape: [
                _among(texts, "result_types", 1), _among(texts, "text"), self._entries_exist
            ],
            ev.Create: [*uses, lambda events: {each.file for each in events} <= texts],
            ev.Modify: [*uses, self._ops("id"), self._keep_their_outline],
            ev.Block: arguments,
            ev.Arguments: arguments,
            ev.Root: [self._ops("op")],
            ev.Outcome: [_among(texts, "reason")],
            ev.Conversion: [self._ops("root"), _among(self._patterns, "patterns", 1)],
            ev.Remap: [self._groups_exist],
            ev.ConvertType: [
                _among(texts, "type"), _among(texts, "to", 1), _among(texts, "reason")
            ],
            ev.Replace: [self._groups_exist],
            ev.Map: [_among(values, "old", 1), _among(values, "new", 1)],
            ev.Cast: [self._ops("op"), self._originals_exist],
            ev.Signature: [
                _among(blocks, "old"), _among(blocks, "new"), _among(values, "arguments", 2)
            ],
            ev.Diagnostic: [self._ops("op")],
        }  # fmt: skip
        return defaultdict(list, table)

    def _made(self, op: int) -> ev.Create | None:
        node = self._slots[op].node if op in self._slots else None
        return node if type(node) is ev.Create and node.id == op else None

    def _ops(self, field: str) -> Check:
        return lambda events: all(map(self._made, _each(field, events)))

    def _groups_exist(self, events: Events) -> bool:
        values = self._trace.owners
        others = [group for each in events for group in each.packed if group not in values]
        return all(type(group) is tuple and values.keys() >= set(group) for group in others)

    def _keep_their_outline(self, events: Events) -> bool:
        outline = self._shapes.get
        return all(
            (made := self._made(e.id)) and outline(e.shape) == outline(made.shape) for e in events
        )

    def _originals_exist(self, events: Events) -> bool:
        return set(_each("original", events)) - {0} <= self._trace.owners.keys()

    def _entries_exist(self, events: Events) -> bool:
        tables = chain(_each("properties", events), _each("attributes", events))
        return self._texts.issuperset(chain.from_iterable(map(dict.values, tables)))


def _have_a_type_each(events: Events) -> bool:
    return all(len(each.arguments) == len(each.types) for each in events)
