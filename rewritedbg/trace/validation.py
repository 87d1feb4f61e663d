"""Checks that a trace from a file refers only to what it defines, so that no view has to."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

from rewritedbg.trace import events as ev
from rewritedbg.trace.errors import dangling
from rewritedbg.trace.history import Trace

Check = Callable[[Sequence[Any]], bool]
"""Whether all of some events of one kind are sound. Checks work in bulk, for speed."""


def _each(field: str, events: Sequence[Any], nesting: int = 0) -> Iterable[Any]:
    items: Iterable[Any] = map(attrgetter(field), events)
    for _ in range(nesting):
        items = chain.from_iterable(filter(None, items))
    return items


def _among(defined: set[int], field: str, nesting: int = 0) -> Check:
    return lambda events: defined.issuperset(_each(field, events, nesting))


def validate(trace: Trace) -> None:
    """Raises `TraceError`, with the line of the first event that is not sound."""
    by_kind: defaultdict[type, list[Any]] = defaultdict(list)
    for event in trace.events:
        by_kind[type(event)].append(event)
    for kind, checks in _checks(trace, by_kind).items():
        for check in checks:
            if not check(by_kind[kind]):
                culprit = next(each for each in by_kind[kind] if not check([each]))
                raise dangling(next(at for at, each in enumerate(trace.events) if each is culprit))


def _checks(trace: Trace, by_kind: defaultdict[type, list[Any]]) -> dict[type, list[Check]]:
    creates, labels = by_kind[ev.Create], by_kind[ev.Block] + by_kind[ev.Arguments]
    ops, blocks = {0, *_each("id", creates)}, set(_each("id", by_kind[ev.Block]))
    values = {0, *_each("results", creates, 1), *_each("arguments", labels, 1)}
    texts, shapes = set(range(len(trace.texts))), set(range(1, len(trace.shapes)))
    patterns = set(range(1, len(trace.patterns)))
    result_counts = [len(each.result_types) for each in trace.shapes]

    def results_fit(events: Sequence[Any]) -> bool:
        wanted = map(result_counts.__getitem__, _each("shape", events))
        return list(wanted) == list(map(len, _each("results", events)))

    def same_outline(events: Sequence[Any]) -> bool:
        pairs = {(each.shape, trace.layout.slots[each.id].node.shape) for each in events}  # type: ignore[union-attr]
        outlines = (
            [(len(each.result_types), each.regions) for each in trace.shapes] if pairs else []
        )
        return all(outlines[new] == outlines[old] for new, old in pairs)

    def details_exist(events: Sequence[Any]) -> bool:
        used = set(map(attrgetter("kind", "detail"), events))
        return all(detail in (patterns if kind == "pattern" else texts) for kind, detail in used)

    def entries_exist(events: Sequence[Any]) -> bool:
        tables = chain(_each("properties", events), _each("attributes", events))
        return texts.issuperset(chain.from_iterable(map(dict.values, tables)))

    def types_fit(events: Sequence[Any]) -> bool:
        return all(len(each.arguments) == len(each.types) for each in events)

    def replacements_fit(events: Sequence[Any]) -> bool:
        slots: dict[int, Any] = trace.layout.slots
        return all(len(e.values) in (0, len(slots[e.op].node.results)) for e in events)

    op_state = [
        _among(shapes, "shape"),
        _among(values, "operands", 1),
        _among(blocks, "successors", 1),
    ]
    block_state = [_among(blocks, "id"), _among(texts, "types", 1), types_fit]
    return {
        ev.Shape: [_among(texts, "result_types", 1), entries_exist],
        ev.Create: [*op_state, _among(texts, "file"), results_fit],
        ev.Modify: [_among(ops, "id"), *op_state, same_outline],
        ev.Block: block_state,
        ev.Arguments: block_state,
        ev.Root: [_among(ops, "op")],
        ev.Step: [_among(ops, "op"), details_exist],
        ev.Outcome: [_among(texts, "reason")],
        ev.Conversion: [_among(ops, "root"), _among(patterns, "patterns", 1)],
        ev.Remap: [_among(values, "operands", 2)],
        ev.ConvertType: [_among(texts, "type"), _among(texts, "to", 1), _among(texts, "reason")],
        ev.Replace: [_among(ops, "op"), _among(values, "values", 2), replacements_fit],
        ev.Map: [_among(values, "old", 1), _among(values, "new", 1)],
        ev.Cast: [_among(ops, "op"), _among(values, "original")],
        ev.Signature: [
            _among(blocks, "old"),
            _among(blocks, "new"),
            _among(values, "arguments", 2),
        ],
        ev.Diagnostic: [_among(ops, "op")],
    }
