"""Compares ops of two traces, whose tables number the same things differently."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import count, zip_longest
from textwrap import shorten
from typing import Any

from rewritedbg.report.diff.spelling import is_same
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace.events import Create
from rewritedbg.views.losses import BOOKKEEPING


class Shapes:
    """`strict` also counts an attribute that only one side has, as a new version may add."""

    def __init__(self, a: Trace, b: Trace, strict: bool) -> None:
        self._a, self._b, self._strict = a, b, strict
        self.difference = cache(self._difference)
        """What tells two shapes apart, in a word or two; empty if nothing does."""

    def _difference(self, in_a: int, in_b: int) -> str:
        (name, types, entries), (other_name, other_types, others) = (
            spelled(self._a, in_a),
            spelled(self._b, in_b),
        )
        if name != other_name:
            return "name"
        if len(types) != len(other_types) or not all(map(is_same, types, other_types)):
            return "result types"
        keys = entries.keys() | others.keys() if self._strict else entries.keys() & others.keys()
        unlike = sorted(k for k in keys if not is_same(entries.get(k, ""), others.get(k, "")))
        if not unlike:
            return ""
        values = (shorten(each.get(unlike[0], "none"), 60) for each in (entries, others))
        return "{} ({} in A, {} in B)".format(unlike[0], *values)

    def first_unlike(
        self, a: Snapshot, b: Snapshot, *, roots: tuple[int, int] = (0, 0)
    ) -> tuple[int, int] | None:
        """The first ops at which two modules, or two ops, differ; 0 for one that has no more."""
        for (op, shape, links), (other, other_shape, other_links) in zip_longest(
            _outline(a, roots[0] or a.root), _outline(b, roots[1] or b.root), fillvalue=(0, 0, None)
        ):
            if links != other_links or self.difference(shape, other_shape):
                return op, other
        return None


def spelled(trace: Trace, number: int) -> tuple[str, list[str], dict[str, str]]:
    shape, texts = trace.shapes[number], trace.texts
    both = shape.properties | shape.attributes
    entries = {key: texts[each] for key, each in both.items() if key not in BOOKKEEPING}
    if shape.text:
        entries["text"] = re.sub(r"%[\w.]+", "%", texts[shape.text])
    return shape.name, [texts[each] for each in shape.result_types], entries


def _outline(snapshot: Snapshot, root: int) -> Iterator[tuple[int, int, Hashable]]:
    """Each op, its shape and what it refers to. Values and blocks count from first mention."""
    trace = snapshot.trace
    values: defaultdict[int, int] = defaultdict(count().__next__)
    blocks: defaultdict[int, int] = defaultdict(count().__next__)
    for op in snapshot.walk(root) if root else ():
        state = snapshot.state(op)
        made: Any = state if type(state) is Create else trace.node(op)
        mentioned = made.results
        for region in () if snapshot.is_simple(op) else snapshot.regions(op):
            if snapshot.is_block(entry := snapshot.next(region)):
                mentioned += snapshot.arguments(entry)
        links = tuple(map(values.__getitem__, mentioned + state.operands))
        yield op, state.shape, (links, *map(blocks.__getitem__, state.successors))
