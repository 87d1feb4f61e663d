"""The op tree. It is a window from an anchor row: no row has a number."""

from __future__ import annotations

from typing import ClassVar

from textual.binding import Binding, BindingType

from rewritedbg.tui.painting import Cells, is_on_fold_sign, wrapped
from rewritedbg.tui.widgets.pane import Pane
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line
from rewritedbg.views.op_tree import TreeRows, View, focus_of, no_ir_lines, tree_of
from rewritedbg.views.panes import OP_TREE
from rewritedbg.views.rows import walk
from rewritedbg.views.side_by_side import SideBySideRows
from rewritedbg.views.tree import Row, Tree, function_around

_ROOMY = 110
"""From this width on, casts go by their full name."""


class _Notice:
    """Stands in for the rows of a trace that has no IR."""

    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines

    def first(self) -> Row | None:
        return Row(0)

    def after(self, row: Row) -> Row | None:
        return Row(0, row.piece + 1) if row.piece + 1 < len(self._lines) else None

    def before(self, row: Row) -> Row | None:
        return Row(0, row.piece - 1) if row.piece else None

    def line(self, row: Row) -> Line:
        return self._lines[row.piece]


class OpTree(Pane[Row]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "fold")]
    MARGIN_SPANS = 3

    def __init__(self) -> None:
        super().__init__(OP_TREE.title, OP_TREE.name)
        self.folded: set[int] = set()
        self.is_side_by_side = False
        self._at: tuple[Index, int, View] | None = None
        self._near = 0
        self._tree: Tree | None = None

    def show(
        self,
        index: Index,
        step: int,
        view: View,
        node: int = 0,
        is_still: bool = False,
        near: int = 0,
    ) -> None:
        """Brings into view `node`, which it points at; or else `near`; or else the step's op.

        `is_still` if the IR is as it was last shown.
        """
        if self._at and self._at[0] is not index:
            self.top, self.folded = None, set()
        self._at, self._near = (index, step, view), near
        op, tree = index.trace.op_at(step), self._tree
        if is_still and view == "held" and type(tree) is Tree:
            self._mark_current(tree, op)
        else:
            tree = self._rebuild()
        if tree.first():
            self.folded.difference_update(tree.layout.ancestors(node) if node else ())
            tree = self._rebuild() if node else tree
            self.point(self._key(node or op), shown=bool(node))
            if target := node or near or focus_of(index, step, view):
                self.reveal(self._key(target), margin=max(self.room.height // 4, 2))
        self.draw()

    def resized(self) -> None:
        if self._at:
            self.show(*self._at, near=self._near)

    def _rebuild(self) -> Tree:
        assert self._at
        index, step, view = self._at
        tree, self.detail = tree_of(index, step, view, self.folded)
        self._tree = tree
        if not tree.first():
            self.rows = _Notice([*wrapped(no_ir_lines(index.trace), self.room.width)])
            self.top = self.cursor = None
        else:
            kind = SideBySideRows if self.is_side_by_side else TreeRows
            self.rows = rows = kind(
                tree, brief=self.room.width < _ROOMY * (1 + self.is_side_by_side)
            )
            top = self.top and tree.nearest(self.top.node)
            if top and self.top and top.node == self.top.node:
                top = Row(top.node, min(self.top.piece, len(tree.pieces(top.node)) - 1))
            self.top = top and rows.key_of(top)
        self._mark_current(tree, index.trace.op_at(step))
        return tree

    def _key(self, node: int) -> Row | None:
        row = self._tree.nearest(node) if self._tree else None
        return self.rows.key_of(row) if row and isinstance(self.rows, TreeRows) else row

    def painted(self) -> list[Cells]:
        if isinstance(rows := self.rows, TreeRows):
            rows.frame(walk(rows, self.top or rows.first(), self.room.height))
        return super().painted()

    def columns(self, key: Row) -> tuple[Line, ...]:
        return self.rows.columns(key) if isinstance(self.rows, TreeRows) else super().columns(key)

    def _mark_current(self, tree: Tree, op: int) -> None:
        if isinstance(self.rows, TreeRows):
            row = tree.nearest(op) if op else None
            self.rows.current = row.node if row and row.node in (op, *self.folded) else 0

    def action_fold(self) -> None:
        """The op at the cursor if it holds others; else the one around it."""
        if not (self._tree and self.cursor and self.cursor.node):
            return
        tree, node = self._tree, self.cursor.node
        if not any(piece.region for piece in tree.unfolded(node)):
            node = tree.layout.parent(node)
        if node:
            self.folded ^= {node}
            self._rebuild()
            self.point(self._key(node))
            self.reveal(self.cursor)
            self.draw()

    def clicked(self, key: Row, line: Line, x: int, is_double: bool) -> None:
        if is_on_fold_sign(line, x):
            self.point(key)
            self.action_fold()
        else:
            super().clicked(key, line, x, is_double)

    def copied(self) -> str:
        """The function around the cursor."""
        if not (self._tree and self.cursor and self.cursor.node):
            return ""
        assert self._at
        tree, _ = tree_of(*self._at)
        text = tree.text(function_around(tree.layout, self.cursor.node))
        return "\n".join([*tree.index.wording.aliases.definitions(text), text])
