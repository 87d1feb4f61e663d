"""A step narrowed to one function, so that its panes can be written out whole."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from rewritedbg.trace import Snapshot, Trace
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, not_captured
from rewritedbg.views.tree import Tree, function_around


class Scope:
    """The function around a step's op, or with `whole` the module, with its mapping and casts."""

    def __init__(self, trace: Trace, step: int, whole: bool = False) -> None:
        self.trace, self.step, self.index = trace, step, Index(trace, self._users_of)
        self.snapshot = snapshot = Snapshot(trace, step)
        function = function_around(snapshot, 0 if whole else trace.op_at(step))
        self.functions = self._with_successor(function)
        is_inside = None
        if function != snapshot.root:
            is_inside = set(chain(*map(snapshot.ever_inside, self.functions))).__contains__
        self.entries = list(self.index.mapping.entries(step, is_inside))
        self.casts = list(filter(is_inside, self.index.casts.at(snapshot)))
        self.needs = list(self.index.commit.needs(snapshot, self.entries))

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.index, self.step)

    def ir_lines(self) -> Iterator[Line]:
        return chain(not_captured(self.trace, "ir"), *map(self.tree.lines, self.functions))

    def _with_successor(self, function: int) -> list[int]:
        """A function that was converted has left its body to the op that was put before it."""
        if not function:
            return []
        replaced = self.snapshot.replaced_at(function)
        before = self.snapshot.previous(function) if replaced else 0
        return [before, function] if before and self.trace.birth(before) == replaced else [function]

    @cached_property
    def _users(self) -> dict[int, dict[int, None]]:
        users: dict[int, dict[int, None]] = {}
        for user in chain(*map(self.snapshot.walk, self.functions)):
            for value in self.snapshot.operands(user):
                users.setdefault(value, {})[user] = None
        return users

    def _users_of(self, value: int) -> list[int]:
        return list(self._users.get(value, ()))
