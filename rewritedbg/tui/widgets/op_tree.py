"""The op tree. It is a window from an anchor row: no row has a number."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import ClassVar, Literal

from textual.binding import Binding, BindingType

from rewritedbg.trace import Snapshot, Step
from rewritedbg.tui.painting import wrapped
from rewritedbg.tui.widgets.pane import Pane
from rewritedbg.views.attempt import work_of
from rewritedbg.views.comparison import CommittedTree, DiffTree
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, not_captured, remark
from rewritedbg.views.tree import Row, Tree, function_around

View = Literal["held", "committed", "step", "pass"]
_MOST_ROWS_KEPT = 1 << 10
_ROOMY = 110
"""From this width on, casts go by their full name."""


class _TreeRows:
    """It remembers its rows, since it lasts for as long as the steps change nothing."""

    def __init__(self, tree: Tree, brief: bool) -> None:
        remembered = lru_cache(maxsize=_MOST_ROWS_KEPT)
        self.first = tree.first
        self.after, self.before = remembered(tree.after), remembered(tree.before)
        self._line = remembered(partial(tree.line, brief=brief))
        self.current = 0
        """The op to point at."""

    def line(self, row: Row) -> Line:
        return self._line(row, self.current if row.node == self.current else 0)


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

    def __init__(self) -> None:
        super().__init__("OP TREE", "tree")
        self.view: View = "held"
        self.folded: set[int] = set()
        self._at: tuple[Index, int] | None = None
        self._tree: Tree | None = None

    def show(self, index: Index, step: int, node: int = 0, is_still: bool = False) -> None:
        """Follows the step's op, or else `node`. `is_still` if the IR is as it was last shown."""
        if self._at and self._at[0] is not index:
            self.top, self.folded = None, set()
        self._at = (index, step)
        op, tree = index.outline.events[step].op, self._tree
        if is_still and self.view == "held" and type(tree) is Tree:
            self._mark_current(tree, op)
        else:
            tree = self._rebuild()
        if tree.first():
            self.folded.difference_update(tree.layout.ancestors(node) if node else ())
            tree = self._rebuild() if node else tree
            self.point(tree.nearest(node or op), shown=bool(node))
            if target := node or _focus_of(index, step):
                self.reveal(tree.nearest(target), margin=max(self.room.height // 4, 2))
        self.draw()

    def resized(self) -> None:
        if self._at:
            self.show(*self._at)

    def _rebuild(self) -> Tree:
        assert self._at
        index, step = self._at
        self._tree = tree = self._tree_of(index, step)
        if not tree.first():
            notice = [*not_captured(index.trace, "ir")] or [remark("This trace holds no IR here.")]
            self.rows = _Notice([*wrapped(notice, self.room.width)])
            self.top = self.cursor = None
        else:
            self.rows = _TreeRows(tree, brief=self.room.width < _ROOMY)
            top = self.top and tree.nearest(self.top.node)
            if top and self.top and top.node == self.top.node:
                top = Row(top.node, min(self.top.piece, len(tree.pieces(top.node)) - 1))
            self.top = top
        self._mark_current(tree, index.outline.events[step].op)
        return tree

    def _mark_current(self, tree: Tree, op: int) -> None:
        if isinstance(self.rows, _TreeRows):
            row = tree.nearest(op) if op else None
            self.rows.current = row.node if row and row.node in (op, *self.folded) else 0

    def _tree_of(self, index: Index, number: int) -> Tree:
        if self.view == "committed":
            self.detail = "as it would be once committed"
            return CommittedTree(index, number, self.folded)
        if self.view == "held" or not number:
            self.detail = "only what the producer told" * ("ir" in index.trace.header.missing)
            return Tree(index, number, self.folded)
        step = Step(index.trace, number)
        span = (step.enclosing_pass or step) if self.view == "pass" else step
        what = span.detail if span.kind == "pass" else f"step {number}"
        self.detail = f"before and after {what}"
        return DiffTree(index, span.number, span.last_nested, self.folded)

    def action_fold(self) -> None:
        """The op at the cursor if it holds others; else the one around it."""
        if not (self._tree and self.cursor and self.cursor.node):
            return
        tree, node = self._tree, self.cursor.node
        if not any(piece.region for piece in tree.unfolded(node)):
            node = tree.layout.parent(node)
        if node:
            self.folded ^= {node}
            self.point(self._rebuild().nearest(node))
            self.reveal(self.cursor)
            self.draw()

    def clicked(self, key: Row, x: int, is_double: bool) -> None:
        text = self.rows.line(key).text if self.rows else ""
        if "▾" in text[max(x - 1, 0) : x + 1] or "▸" in text[max(x - 1, 0) : x + 1]:
            self.point(key)
            self.action_fold()
        else:
            super().clicked(key, x, is_double)

    def copied(self) -> str:
        """The function around the cursor."""
        if not (self._tree and self.cursor and self.cursor.node):
            return ""
        assert self._at
        folded, self.folded = self.folded, set()
        tree, self.folded = self._tree_of(*self._at), folded
        return tree.text(function_around(tree.layout, self.cursor.node))


def _focus_of(index: Index, number: int) -> int:
    """The node to bring into view; 0 to stay, when a step acts on everything at once."""
    if not number:
        return 0
    step = Step(index.trace, number)
    is_whole = step.kind == "rollback" and (step.parent is None or step.parent.kind == "pass")
    if step.kind == "commit" or is_whole:
        return 0
    # An op with regions may end far below the op that has just taken them over.
    holds = step.op and Snapshot(index.trace, number).op(step.op).regions
    created = work_of(step, 64).created if holds and step.kind == "pattern" else []
    return created[0] if created else step.op
