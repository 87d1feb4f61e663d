"""The panes at each step, from the views that the terminal shows."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

from rewritedbg.page.data import Dialog, Frame, LineId, Shown, TextId
from rewritedbg.page.tables import MORE, Tables
from rewritedbg.report.explain import explanation_lines
from rewritedbg.session.session import Session
from rewritedbg.trace.snapshot import Location
from rewritedbg.views.attempt import work_of
from rewritedbg.views.lines import line, remark
from rewritedbg.views.op_tree import TreeRows, View, focus_of, no_ir_lines, tree_of
from rewritedbg.views.panes import LISTS, OP_TREE, PANES, converts_at
from rewritedbg.views.rows import Rows, walk
from rewritedbg.views.source import SourceRows
from rewritedbg.views.tree import Row, Tree
from rewritedbg.views.wording import Wording

K = TypeVar("K")
_Tree = tuple[View, Tree, TreeRows, str]
TITLES = {each.name: each.title for each in PANES} | {
    "steps": "STEPS",
    "source": "SOURCE",
    "explanation": "EXPLAIN",
}
VIEWS: dict[str, View] = {"committed": "committed", "diff_step": "step", "diff_pass": "pass"}
"""By the action that shows each."""
_SOURCE_ROWS, _PATTERN_ROWS = 24, 200
_EVENTS_READ, _MADE_SPELLED = 64, 4
_TREE_ROWS_IN_ALL, _FEWEST_TREE_ROWS, _MOST_TREE_ROWS = 60_000, 64, 400
"""The fewer steps a page has, the more of the IR it holds at each."""


class Frames:
    """Give it the steps in order: what a step leaves as it was is not drawn again."""

    def __init__(self, session: Session, tables: Tables, views: Sequence[str], count: int) -> None:
        self._session, self._index, self._tables = session, session.index, tables
        self._views = views
        self._rows = min(max(_TREE_ROWS_IN_ALL // count, _FEWEST_TREE_ROWS), _MOST_TREE_ROWS)
        self._last = Frame(0, LineId(0), LineId(0), TextId(0), {})
        self._focus, self._in_full = 0, Wording(session.trace)
        self._source = cache(self._draw_source)
        self._held: _Tree | None = None

    def at_cursor(self) -> Frame:
        session, index, tables = self._session, self._index, self._tables
        step = session.cursor.step
        is_still = index.is_still(self._last.step, step)
        if not (is_still and self._held):
            self._held = self._tree_in("held")
        panes = {OP_TREE.name: self._draw_tree(*self._held)}
        panes |= {each: self._draw_tree(*self._tree_in(VIEWS[each])) for each in self._views}
        converts = not session.opened.visits or converts_at(index.trace, step)
        for view in LISTS:
            if view.follows_ir and is_still and view.name in self._last.panes:
                panes[view.name] = self._last.panes[view.name]
            elif converts or not view.follows_ir:
                most = self._rows // 4 if view.follows_ir else _PATTERN_ROWS
                panes[view.name] = Shown(tables.text(session.lines(view), most))
        panes["explanation"] = Shown(tables.text(explanation_lines(index.trace, step)))
        if source := self._source(session.place()):
            panes["source"] = source
        title, status = map(tables.line, session.title())
        self._last = Frame(step, title, status, tables.text(session.failure()), panes)
        return self._last

    def spelled_out(self) -> Dialog:
        """The step's op and the first that it made, with no alias and no attribute folded."""
        trace, step = self._index.trace, self._session.cursor.current
        lines = []
        if step:
            made = [
                each for each in work_of(step, _EVENTS_READ).created if not trace.is_block(each)
            ]
            ops = filter(None, [step.op, *made[:_MADE_SPELLED]])
            snapshot = self._session.snapshot
            lines = [line(self._in_full.line(snapshot, op), hang=4) for op in ops]
        none = [remark("This step is about no op.")]
        return Dialog("This step's ops, spelled out", self._tables.text(lines or none))

    def _tree_in(self, view: View) -> _Tree:
        tree, detail = tree_of(self._index, self._session.cursor.step, view)
        return view, tree, TreeRows(tree, brief=False), detail

    def _draw_tree(self, view: View, tree: Tree, rows: TreeRows, detail: str) -> Shown:
        index, cursor = self._index, self._session.cursor
        pointed = tree.nearest(cursor.op)
        if pointed is None:
            return Shown(self._tables.text(no_ir_lines(index.trace)))
        rows.current = cursor.op if pointed == Row(cursor.op) else 0
        # A step that acts on everything at once leaves the view where it was.
        self._focus = cursor.op_in_view or focus_of(index, cursor.step, view) or self._focus
        return self._window(rows, tree.nearest(self._focus) or pointed, self._rows, detail)

    def _draw_source(self, at: Location | None) -> Shown | None:
        rows = SourceRows(self._index, at)
        if not self._index.source_lines(rows.file):
            return None
        return self._window(rows, rows.current or 1, _SOURCE_ROWS, rows.detail)

    def _window(self, rows: Rows[K], focus: K, size: int, detail: str) -> Shown:
        """All the rows if there are few; else `size` of them around one."""
        above = walk(rows, focus, -(size // 3))
        below = walk(rows, focus, size - len(above))
        above = walk(rows, focus, -(size - len(below)))
        keys = [*reversed(above[1:]), *below]
        before = [MORE] * (rows.before(keys[0]) is not None)
        after = [MORE] * (rows.after(keys[-1]) is not None)
        text = self._tables.text([*before, *map(rows.line, keys), *after])
        return Shown(text, len(before) + len(above) - 1, detail)
