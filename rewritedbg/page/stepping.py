"""The list of steps, and where each key leads from each: found by pressing it in the session."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rewritedbg.page.data import Filter, LineId, Move, Place
from rewritedbg.page.extent import Extent
from rewritedbg.page.keys import MOVING
from rewritedbg.page.listener import Listener
from rewritedbg.page.tables import Tables
from rewritedbg.views.lines import Span, line, muted
from rewritedbg.views.nearest import among, following, preceding


class Stepping:
    def __init__(self, listener: Listener, extent: Extent, tables: Tables) -> None:
        self._session, self._listener = listener.session, listener
        self._extent, self._tables = extent, tables

    def filters(self) -> list[Filter]:
        """As the session has it, and as its key would have it if the page holds idle steps."""
        session, cursor = self._session, self._session.cursor
        if not self._extent.has_idle:
            cursor.fold_idle_steps()
            return [self._filter("the idle ones are left out")]
        first = self._filter(cursor.step_rows().detail)
        session.do("filter")
        return [first, self._filter(cursor.step_rows().detail)]

    def _filter(self, detail: str) -> Filter:
        cursor, held = self._session.cursor, self._extent.steps
        listed = [each for each in held if among(cursor.shown, each) or each == cursor.first]
        return Filter(detail, [self._place(step, listed) for step in held])

    def _place(self, step: int, listed: Sequence[int]) -> Place:
        cursor, tables = self._session.cursor, self._tables
        cursor.move(step)
        rows = cursor.step_rows()
        unfolds = (each for each in rows.unfolded if among(self._extent.steps, each))
        return Place(
            row=tables.line(replace(rows, current=-1).line(step)),
            current_row=tables.line(rows.line(step)),
            gap=self._gap_above(step, listed),
            is_listed=among(listed, step),
            unfolds=tuple(each for each in unfolds if not among(listed, each)),
            moves=[self._move(step, action, listed) for action in MOVING],
        )

    def _gap_above(self, step: int, listed: Sequence[int]) -> LineId:
        before = preceding(listed, step)
        if before is None or not among(listed, step):
            return LineId(0)
        if (following(self._session.cursor.shown, before) or step) >= step:
            return LineId(0)
        return self._tables.line(line(Span(f"   ⋮ {_left_out(before, step)}", "faint")))

    def _move(self, step: int, action: str, listed: Sequence[int]) -> Move:
        """A key that would lead out of the page goes on to the first step that it holds."""
        session, cursor = self._session, self._session.cursor
        session.do(action)
        target, said = cursor.step, self._listener.said
        is_jump = cursor.jump_back()
        cursor.move(step)
        if not among(self._extent.steps, target):
            onward = following if target > step else preceding
            said = line(muted(f"Step {target:,} is not in this page."))
            target = step if (held := onward(listed, target)) is None else held
        return Move(target, self._tables.line(said), is_jump)


def _left_out(before: int, after: int) -> str:
    first, last = before + 1, after - 1
    which = f"step {first:,} is" if first == last else f"steps {first:,} to {last:,} are"
    return f"{which} not in this page"
