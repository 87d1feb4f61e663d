"""The text of ops and labels as spans, kept from step to step while it stays the same."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from rewritedbg.report.ir_text import hidden_nodes, label_text, op_text, simple_op_text
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.views.aliases import Aliases
from rewritedbg.views.lines import BLANK, Line, Link, Span, heading, joined, line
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
        self.spells_out = True
        """Whether types and attributes stand in full, with no aliases and none folded."""
        self.aliases = Aliases(trace)
        self._known: dict[Hashable, Worded] = {}

    def op(self, snapshot: Snapshot, op: int) -> Worded:
        trace, operands = self._trace, snapshot.operands(op)
        regions = snapshot.regions(op)
        entries = [n for region in regions if (n := snapshot.next(region)) and snapshot.is_block(n)]
        nodes = [op, *entries, *map(trace.owner, operands)]
        nodes += hidden_nodes(snapshot, op) if regions else ()
        key = (self.spells_out, operands, *nodes, *map(snapshot.version, nodes))
        if key not in self._known:
            if len(self._known) > _KEPT:
                self._known.clear()
            state, text = snapshot.op(op), op_text(snapshot, op, folds=not self.spells_out)
            arguments = [value for entry in entries for value in snapshot.arguments(entry)]
            links = self._links([*arguments, *operands, *state.results], state.successors)
            brief = [self._shortened(each, snapshot, op) for each in text.pieces]
            pieces = [[Span(each)] if self._plain else mlir_spans(each, links) for each in brief]
            self._known[key] = Worded(pieces, text.regions, text.unlabelled)
        return self._known[key]

    def simple_op(self, snapshot: Snapshot, op: int) -> list[Span]:
        """One with no regions."""
        if self._plain:
            text = simple_op_text(snapshot, op, folds=not self.spells_out)
            return [Span(self._shortened(text, snapshot, op))]
        return self.op(snapshot, op).pieces[0]

    def label(self, snapshot: Snapshot, block: int) -> list[Span]:
        text = label_text(snapshot, block)
        text = text if self.spells_out else self.aliases.shortened(text)
        if self._plain:
            return [Span(text, "block")]
        return mlir_spans(text, self._links(snapshot.arguments(block), [block]))

    def line(self, snapshot: Snapshot, node: int) -> list[Span]:
        """An op or a label on one line."""
        if snapshot.is_block(node):
            return self.label(snapshot, node)
        return joined(self.op(snapshot, node).pieces, "…")

    def with_short_types(self, row: Line) -> Line:
        """For a line that names types outside an op."""
        if self.spells_out or not any(s.role == "type" and "<" in s.text for s in row.spans):
            return row
        shortened = self.aliases.shortened
        spans = (s._replace(text=shortened(s.text)) if s.role == "type" else s for s in row.spans)
        return row._replace(spans=tuple(spans))

    def with_legend(self, lines: Iterable[Line]) -> Iterator[Line]:
        """The lines with short types, and then what the aliases in them stand for."""
        shown = list(map(self.with_short_types, lines))
        yield from shown
        if definitions := list(self.aliases.definitions("\n".join(each.text for each in shown))):
            yield from (BLANK, heading("ALIASES"))
            yield from (line(mlir_spans(each), hang=4) for each in definitions)

    def _shortened(self, text: str, snapshot: Snapshot, op: int) -> str:
        return text if self.spells_out else self.aliases.shortened(text, _parts(snapshot, op))

    def _links(self, values: Iterable[int], blocks: Iterable[int]) -> dict[str, Link]:
        trace = self._trace
        links = {trace.value_name(value): Link("value", value) for value in values}
        return links | {trace.block_name(block): Link("node", block) for block in blocks}


def _parts(snapshot: Snapshot, op: int) -> Iterator[str]:
    state = snapshot.op(op)
    yield from (*state.result_types, *state.properties.values(), *state.attributes.values())
    yield from map(snapshot.type_of, state.operands)
