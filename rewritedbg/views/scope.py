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
        self.trace, self.step, self.index = trace, step, Index(trace)
        self.snapshot = snapshot = Snapshot(trace, step)
        function = function_around(snapshot, 0 if whole else trace.op_at(step))
        self.functions = self._with_successor(function)
        inside = None
        if function != snapshot.root:
            inside = set(chain(*map(snapshot.ever_inside, self.functions)))
        self.entries = list(self.index.mapping.entries(step, inside))
        self.casts = [op for op in self.index.casts.at(snapshot) if inside is None or op in inside]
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
