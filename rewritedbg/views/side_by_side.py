"""A diff's rows in two columns: before on the left, and after on the right."""

from __future__ import annotations

from rewritedbg.views.lines import BLANK, Line
from rewritedbg.views.op_tree import TreeRows
from rewritedbg.views.tree import Row, Tree


class SideBySideRows(TreeRows):
    """An old row shares its place with the new one next to it. The first of the two is the key."""

    def __init__(self, tree: Tree, brief: bool) -> None:
        super().__init__(tree, brief)
        self._tree, self._next, self._previous = tree, self.after, self.before
        self.after, self.before = self._after, self._before

    def _tone(self, row: Row | None) -> str:
        return self._tree.pieces(row.node)[row.piece].mark.tone if row else ""

    def _new_text(self, row: Row | None) -> Row | None:
        """If a row is the old text of an op that was changed in place."""
        following = self._next(row) if row and self._tone(row) == "removed" else None
        is_own = row and following and following.node == row.node
        return following if is_own and self._tone(following) == "added" else None

    def _second(self, row: Row) -> Row | None:
        """A pattern puts what it makes just before the op that it replaces."""
        if self._tone(row) != "added":
            return self._new_text(row)
        old = self._next(row)
        is_taken = self._new_text(self._previous(row)) or self._new_text(old)
        return old if self._tone(old) == "removed" and not is_taken else None

    def key_of(self, row: Row) -> Row:
        first = self._previous(row)
        return first if first and self._second(first) == row else row

    def _after(self, row: Row) -> Row | None:
        return self._next(self._second(row) or row)

    def _before(self, row: Row) -> Row | None:
        previous = self._previous(row)
        return previous and self.key_of(previous)

    def columns(self, row: Row) -> tuple[Line, ...]:
        lines = {self._tone(each): self.line(each) for each in (row, self._second(row)) if each}
        if lines.keys() <= {"removed", "added"}:
            return lines.get("removed", BLANK), lines.get("added", BLANK)
        return self.line(row), self.line(row)
