"""Notices what a Python pattern does to the IR around its op without the rewriter."""

from __future__ import annotations

from collections.abc import Callable

from rewritedbg.ir import Op
from rewritedbg.record.ir_events import IREvents
from rewritedbg.trace import events as ev


class Untold:
    def __init__(self, emit: Callable[[ev.Event], None]) -> None:
        self._emit = emit
        self._states: dict[int, tuple[int, ev.Ids, ev.Ids]] = {}
        self._erased: set[int] = set()
        """With `_states`, the ops as the trace has them."""
        self._watched: dict[Op, bool] = {}
        """Each with whether the attempt in hand made it."""

    def note(self, event: ev.Event) -> None:
        if isinstance(event, ev.Create | ev.Modify):
            self._states[event.id] = event.shape, event.operands, event.successors
        elif isinstance(event, ev.Erase):
            self._erased.add(event.id)
        elif isinstance(event, ev.Move):
            self._erased.discard(event.first)

    def watch_around(self, op: Op, ir: IREvents) -> None:
        """Before an attempt, which is not to answer for what an earlier one did unnoticed."""
        users = (user for result in op.results for user in result.users)
        near = op, op.parent, *(operand.op for operand in op.operands), *users
        self._watched = {each: False for each in near if each and each.block and each in ir.nodes}
        for each in self._watched:
            self._write_change(each, ir)

    def watch_new(self, op: Op) -> None:
        if self._watched:
            self._watched[op] = True

    def adopt_before(self, op: Op, ir: IREvents) -> None:
        """Writes the ops that were put just before this one by hand."""
        strangers, before = [], op.prev
        while before and before not in ir.nodes:
            strangers.append(before)
            before = before.prev
        for each in reversed(strangers):
            ir.op_created(each)

    def look(self, ir: IREvents) -> None:
        watched, self._watched = self._watched, {}
        for op, is_new in watched.items():
            if (node := ir.nodes.get(op)) is None or node in self._erased:
                continue
            self.adopt_before(op, ir)
            if op.block is None:
                is_used = any(result.users for result in op.results)
                self._emit(ev.Hazard("erased-in-use" if is_used else "erased-untold", node))
                ir.erased(op)
            elif self._write_change(op, ir) and not is_new:
                self._emit(ev.Hazard("changed-untold", node))

    def _write_change(self, op: Op, ir: IREvents) -> bool:
        has_changed = ir.state(op) != self._states[ir.nodes[op]]
        if has_changed:
            ir.modified(op)
        return has_changed
