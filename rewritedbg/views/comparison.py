"""Other ways to see the IR: as it would be once committed, and before beside after."""

from __future__ import annotations

from collections.abc import Collection

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.trace.events import Create, Ids, Modify, Signature
from rewritedbg.trace.overlay import Overlay
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Span, line, typed, value_link
from rewritedbg.views.mapping import Entry
from rewritedbg.views.tree import CREATED, ERASED, NEEDED, PLAIN, Piece, Tree

_REMOVED = ERASED._replace(note="")


class Committed(Overlay):
    """Users have the values that the commit would give them."""

    def __init__(self, index: Index, step: int) -> None:
        super().__init__(index.trace, step, step, index.gaps)
        self._mapping, self._is_waiting = index.mapping, step < index.commit.step_of(step)

    def replacement(self, value: int) -> Entry | None:
        entry = self._mapping.entry((value,), self.step) if self._is_waiting else None
        return entry if entry and not entry.is_cast else None

    def operands_of(self, state: Create | Modify) -> Ids:
        return tuple(
            (self.replacement(each) and self._mapping.stand_in(each, self)) or each
            for each in state.operands
        )


class CommittedTree(Tree):
    """Replaced ops are gone, and the source casts that their users would need are there."""

    def __init__(self, index: Index, step: int, folded: Collection[int] = ()) -> None:
        super().__init__(index, step, folded)
        self.layout = self.snapshot
        self._committed = Committed(index, step)
        self._present: dict[int, bool] = {}

    def is_present(self, node: int) -> bool:
        def own(node: int, around: bool) -> bool:
            return around and self.layout.stands(node) and not self.snapshot.replaced_at(node)

        return self.inherited(node, self._present, True, own)

    def row_count(self, op: int) -> int:
        return len(self.pieces(op))

    def unfolded(self, node: int) -> list[Piece]:
        if not self.layout.stands(node):
            return []
        if not self.is_present(node):
            parent = self.layout.parent(node)
            is_outermost = parent and self.is_present(parent) and not self.layout.is_block(node)
            return self._casts_for(self.snapshot.op(node).results) if is_outermost else []
        pieces = self.worded(self._committed, node, self.mark(node))
        for _, signature in self.trace.about(Signature, "new", node)[-1:]:
            pieces += self._casts_for(self.snapshot.arguments(signature.old))
        return pieces

    def _casts_for(self, values: Ids) -> list[Piece]:
        trace, pieces = self.trace, []
        for value in values:
            entry = self._committed.replacement(value)
            if entry and (need := self.index.commit.need(entry, self.snapshot)):
                inputs = [Span(" "), *typed(self.snapshot, need.inputs)] if need.inputs else []
                to = Span(self.snapshot.type_of(value), "type")
                text = line(value_link(trace, value), " = ", Span(CAST, "op"), inputs, " to ", to)
                pieces.append(Piece(list(self.index.wording.with_short_types(text).spans), NEEDED))
        return pieces


class DiffTree(Tree):
    """What the steps from `first` to `last` change, both ends taken as if committed."""

    def __init__(self, index: Index, first: int, last: int, folded: Collection[int] = ()) -> None:
        super().__init__(index, last, folded)
        self.layout = index.overlay(last, since=first - 1)
        self._before, self._after = CommittedTree(index, first - 1), CommittedTree(index, last)

    def row_count(self, op: int) -> int:
        return len(self.pieces(op))

    def unfolded(self, node: int) -> list[Piece]:
        old, new = (tree.unfolded(node) for tree in (self._before, self._after))
        kept = [piece.spans for piece in old if any(piece.spans == each.spans for each in new)]
        # Where both sides have regions, their rows are shown once, under the new text.
        opens = any(piece.region for piece in new)
        removed = [
            Piece(spans, _REMOVED, 0 if opens else region)
            for spans, _, region in old
            if spans not in kept
        ]
        added = [
            Piece(spans, PLAIN if spans in kept else CREATED, region) for spans, _, region in new
        ]
        return removed + added
