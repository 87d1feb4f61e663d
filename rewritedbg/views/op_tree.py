"""Which tree the op tree pane shows at a step, and which of its ops."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache, partial
from itertools import chain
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
_OUTDENT_LEVELS = 4
"""At a time, so that the text seldom shifts."""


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


def focus_of(index: Index, number: int, view: View) -> int:
    """The node to bring into view; 0 to stay, when a step acts on everything at once."""
    if not number:
        return 0
    step, rewrites = Step(index.trace, number), index.outline.rewrites
    is_whole = step.kind == "rollback" and (step.parent is None or step.parent.kind == "pass")
    if step.kind == "commit" or is_whole:
        return 0
    if step.op and not Snapshot(index.trace, number).regions(step.op):
        return step.op
    if view in ("step", "pass") and (first := rewrites.after(number - 1) or 0) in step.span[1:]:
        return focus_of(index, first, view)
    # An op with regions may begin, or end, far from what the step did.
    work = work_of(step, 64)
    return next(chain(work.created, work.erased, work.modified), step.op)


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
        self._depth, self._outdent = tree.depth, 0

    def frame(self, rows: Iterable[Row]) -> None:
        """These are in view. Most of the indent that they all share is left out."""
        shallowest = min((self._depth(each.node) for each in rows), default=0)
        self._outdent = shallowest - shallowest % _OUTDENT_LEVELS

    def key_of(self, row: Row) -> Row:
        """The key by which one of the tree's rows is reached."""
        return row

    def columns(self, row: Row) -> tuple[Line, ...]:
        return (self.line(row),)

    def line(self, row: Row) -> Line:
        return self._line(row, self.current if row.node == self.current else 0, self._outdent)
