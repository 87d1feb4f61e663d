"""The text of ops and labels as spans, kept from step to step while it stays the same."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from rewritedbg.report.ir_text import label_text, op_text, simple_op_text
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.views.lines import Link, Span, joined
from rewritedbg.views.syntax import mlir_spans

_KEPT = 1 << 14


class Worded(NamedTuple):
    """As `OpText`, but in spans."""

    pieces: list[list[Span]]
    regions: list[int]
    unlabelled: set[int]


class Wording:
    def __init__(self, trace: Trace, plain: bool = False) -> None:
        """With `plain`, an op is one span with no roles or links, which is all that text needs."""
        self._trace, self._plain = trace, plain
        self._known: dict[Hashable, Worded] = {}

    def op(self, snapshot: Snapshot, op: int) -> Worded:
        trace, operands = self._trace, snapshot.operands(op)
        regions = snapshot.regions(op)
        entries = [n for region in regions if (n := snapshot.next(region)) and snapshot.is_block(n)]
        nodes = [op, *entries, *map(trace.owner, operands)]
        key = (operands, *nodes, *map(snapshot.version, nodes))
        if key not in self._known:
            if len(self._known) > _KEPT:
                self._known.clear()
            state, text = snapshot.op(op), op_text(snapshot, op)
            arguments = [value for entry in entries for value in snapshot.arguments(entry)]
            links = self._links([*arguments, *operands, *state.results], state.successors)
            pieces = [[Span(p)] if self._plain else mlir_spans(p, links) for p in text.pieces]
            self._known[key] = Worded(pieces, text.regions, text.unlabelled)
        return self._known[key]

    def simple_op(self, snapshot: Snapshot, op: int) -> list[Span]:
        """One with no regions."""
        if self._plain:
            return [Span(simple_op_text(snapshot, op))]
        return self.op(snapshot, op).pieces[0]

    def label(self, snapshot: Snapshot, block: int) -> list[Span]:
        if self._plain:
            return [Span(label_text(snapshot, block), "block")]
        links = self._links(snapshot.arguments(block), [block])
        return mlir_spans(label_text(snapshot, block), links)

    def line(self, snapshot: Snapshot, node: int) -> list[Span]:
        """An op or a label on one line."""
        if snapshot.is_block(node):
            return self.label(snapshot, node)
        return joined(self.op(snapshot, node).pieces, "…")

    def _links(self, values: Iterable[int], blocks: Iterable[int]) -> dict[str, Link]:
        trace = self._trace
        links = {trace.value_name(value): Link("value", value) for value in values}
        return links | {trace.block_name(block): Link("node", block) for block in blocks}
