"""Who still uses a value at a step."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.layout import NEVER
from rewritedbg.views.lifetimes import Lifetimes
from rewritedbg.views.lines import Span, joined, muted, op_link

_NAMED, _MANY = 3, 128
PossibleUsers = Callable[[int], Sequence[int]]
"""The ops that may use a value, oldest first."""


class Users:
    def __init__(self, trace: Trace, possible: PossibleUsers, death: Callable[[int], int]) -> None:
        self._trace, self._possible, self._death = trace, possible, death
        self._uses: dict[int, Lifetimes[int]] = {}

    def prepare(self) -> None:
        """Index the values with many users, most of whom are gone or yet to come at any step."""
        for value in self._trace.values_used_more_than(_MANY):
            self._uses[value] = Lifetimes(self._use(op, value) for op in self._possible(value))

    def _use(self, op: int, value: int) -> tuple[int, int, int]:
        """The steps between which an op may be a live user, and the op."""
        trace = self._trace
        changes = trace.changes.get(op, [])
        states: list[Any] = [trace.node(op), *map(trace.events.__getitem__, changes)]
        steps = [trace.birth(op), *map(trace.step_at, changes), NEVER]
        using = [number for number, each in enumerate(states) if value in each.operands]
        return steps[using[0]], min(steps[using[-1] + 1], self.gone_by(op)), op

    def gone_by(self, op: int) -> int:
        """The step that replaces or erases an op for good."""
        for step in map(self._trace.step_at, self._trace.replacements(op)):
            if step not in self._trace.undone:
                return step
        return self._death(op)

    def live(self, snapshot: Snapshot, values: ev.Ids) -> Iterator[int]:
        """The users that the commit will not erase, newest first."""
        for value in values:
            uses = self._uses.get(value)
            for op in uses.alive(snapshot.step) if uses else reversed(self._possible(value)):
                is_user = snapshot.exists(op) and value in snapshot.operands(op)
                if is_user and not snapshot.is_doomed(op):
                    yield op

    def in_words(self, snapshot: Snapshot, values: ev.Ids) -> list[Span]:
        some = list(islice(self.live(snapshot, values), _NAMED + 1))
        if not some:
            return [muted("no user")]
        more = [muted(" and more")] if len(some) > _NAMED else []
        return [muted("used by "), *joined(map(self._name, some[:_NAMED])), *more]

    def _name(self, op: int) -> Span:
        link = op_link(self._trace, op)
        return link._replace(text="a cast") if link.text == CAST else link
