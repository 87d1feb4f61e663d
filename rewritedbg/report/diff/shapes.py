"""Compares ops of two traces, whose tables number the same things differently."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import count, zip_longest
from textwrap import shorten
from typing import Any

from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace.events import Create

_BOOKKEEPING = ("operandSegmentSizes", "resultSegmentSizes")
"""These only say how operands and results are grouped."""
_AS_WRITTEN = re.compile(r"\b(dense|affine_map|affine_set)<(?:->|>=|[^>])*>")
"""The engine and MLIR may spell the insides of these differently."""


class Shapes:
    """`strict` also counts an attribute that only one side has, as a new version may add."""

    def __init__(self, a: Trace, b: Trace, strict: bool) -> None:
        self._a, self._b, self._strict = a, b, strict
        self._is_mixed = a.header.is_respelled != b.header.is_respelled
        self.difference = cache(self._difference)
        """What tells two shapes apart, in a word or two; empty if nothing does."""

    def _difference(self, in_a: int, in_b: int) -> str:
        (name, types, entries), (other_name, other_types, others) = (
            spelled(self._a, in_a),
            spelled(self._b, in_b),
        )
        if name != other_name:
            return "name"
        if list(map(self._plain, types)) != list(map(self._plain, other_types)):
            return "result types"
        keys = entries.keys() | others.keys() if self._strict else entries.keys() & others.keys()
        unlike = sorted(
            key
            for key in keys
            if self._plain(entries.get(key, "")) != self._plain(others.get(key, ""))
        )
        if not unlike:
            return ""
        values = (shorten(each.get(unlike[0], "none"), 60) for each in (entries, others))
        return "{} ({} in A, {} in B)".format(unlike[0], *values)

    def _plain(self, text: str) -> str:
        return _AS_WRITTEN.sub(r"\1", text) if self._is_mixed else text

    def first_unlike(self, a: Snapshot, b: Snapshot) -> tuple[int, int] | None:
        """The first ops at which two modules differ; 0 for a module that has no more."""
        for (op, shape, links), (other, other_shape, other_links) in zip_longest(
            _outline(a), _outline(b), fillvalue=(0, 0, None)
        ):
            if links != other_links or self.difference(shape, other_shape):
                return op, other
        return None


def spelled(trace: Trace, number: int) -> tuple[str, list[str], dict[str, str]]:
    shape, texts = trace.shapes[number], trace.texts
    both = shape.properties | shape.attributes
    entries = {key: texts[each] for key, each in both.items() if key not in _BOOKKEEPING}
    if shape.text:
        entries["text"] = re.sub(r"%[\w.]+", "%", texts[shape.text])
    return shape.name, [texts[each] for each in shape.result_types], entries


def _outline(snapshot: Snapshot) -> Iterator[tuple[int, int, Hashable]]:
    """Each op, its shape and what it refers to. Values and blocks count from first mention."""
    trace = snapshot.trace
    values: defaultdict[int, int] = defaultdict(count().__next__)
    blocks: defaultdict[int, int] = defaultdict(count().__next__)
    for op in snapshot.walk(snapshot.root) if snapshot.root else ():
        state = snapshot.state(op)
        made: Any = state if type(state) is Create else trace.node(op)
        mentioned = made.results
        for region in () if snapshot.is_simple(op) else snapshot.regions(op):
            if snapshot.is_block(entry := snapshot.next(region)):
                mentioned += snapshot.arguments(entry)
        links = tuple(map(values.__getitem__, mentioned + state.operands))
        yield op, state.shape, (links, *map(blocks.__getitem__, state.successors))
