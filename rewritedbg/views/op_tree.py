"""Which tree the op tree pane shows at a step, and which of its ops."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import lru_cache, partial
from typing import Literal

from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.views.attempt import work_of
from rewritedbg.views.comparison import CommittedTree, DiffTree
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, not_captured, remark
from rewritedbg.views.tree import Row, Tree

View = Literal["held", "committed", "step", "pass"]
"""The IR as the driver holds it, as if committed, or before and after a step or its pass."""
_MOST_ROWS_KEPT = 1 << 10


def tree_of(
    index: Index, number: int, view: View, folded: Collection[int] = ()
) -> tuple[Tree, str]:
    """A tree, and the words that follow the pane's title."""
    if view == "committed":
        return CommittedTree(index, number, folded), "as it would be once committed"
    if view == "held" or not number:
        is_partial = "ir" in index.trace.header.missing
        return Tree(index, number, folded), "only what the producer told" * is_partial
    step = Step(index.trace, number)
    span = (step.enclosing_pass or step) if view == "pass" else step
    what = span.detail if span.kind == "pass" else f"step {number}"
    return DiffTree(index, span.number, span.last_nested, folded), f"before and after {what}"


def no_ir_lines(trace: Trace) -> list[Line]:
    return [*not_captured(trace, "ir")] or [remark("This trace holds no IR here.")]


def focus_of(index: Index, number: int) -> int:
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


class TreeRows:
    """It remembers its rows, since it lasts for as long as the steps change nothing."""

    def __init__(self, tree: Tree, brief: bool) -> None:
        remembered = lru_cache(maxsize=_MOST_ROWS_KEPT)
        self.first = tree.first
        self.after: Callable[[Row], Row | None] = remembered(tree.after)
        self.before: Callable[[Row], Row | None] = remembered(tree.before)
        self._line = remembered(partial(tree.line, brief=brief))
        self.current = 0
        """The op to point at."""

    def key_of(self, row: Row) -> Row:
        """The key by which one of the tree's rows is reached."""
        return row

    def columns(self, row: Row) -> tuple[Line, ...]:
        return (self.line(row),)

    def line(self, row: Row) -> Line:
        return self._line(row, self.current if row.node == self.current else 0)
