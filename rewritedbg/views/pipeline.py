"""The passes as a tree, by the module and the function that each ran on. It grows as it is read."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import groupby
from typing import Literal

from rewritedbg.trace import Snapshot, Sort
from rewritedbg.views.marked import Marked
from rewritedbg.views.outline import Outline, symbol_of


@dataclass(eq=False)
class Branch:
    """A pass, or passes in a row: on one `op`, a `stage` on several, or all `idle`."""

    pipeline: Pipeline
    kind: Literal["run", "pass", "op", "stage", "idle"]
    passes: Sequence[int]
    op: int = 0
    """What it ran on; for a stage, the op around those. 0 is the outermost."""
    given: list[Branch] = field(default_factory=list)
    """Its branches, if they were known first."""
    parent: Branch | None = None
    place: int = 0

    @cached_property
    def steps(self) -> range:
        trace = self.pipeline.trace
        if self.kind == "run":
            return range(1, len(trace) + 1)
        return range(self.passes[0], trace.last_within(self.passes[-1]) + 1)

    @cached_property
    def rewrites(self) -> int:
        return self.pipeline.rewrites.within(self.steps)

    @cached_property
    def outcome(self) -> Literal["changed", "idle", "failed", "unknown"]:
        """A pipeline stops at the pass that fails, so that is the last."""
        trace = self.pipeline.trace
        last = self.passes[-1]
        if (outcome := trace.form(last).outcome) in ("failed", "unknown"):
            return "failed" if outcome == "failed" else "unknown"
        if all(trace.sorts[each] == Sort.IDLE_PASS for each in self.passes):
            return "idle"
        if self._has_rewrite():
            return "changed"
        return "unknown" if "ir" in trace.header.missing else "idle"

    def _has_rewrite(self) -> bool:
        """Quicker than counting them, which needs to know where the last pass ends."""
        step = self.pipeline.rewrites.after(self.passes[0] - 1) or 0
        if step <= self.passes[-1]:
            return step > 0
        while step > self.passes[-1]:
            step = self.pipeline.trace.parent_of(step)
        return step == self.passes[-1]

    @cached_property
    def inner(self) -> Sequence[int]:
        """The passes that lie directly in it."""
        return self.pipeline.inside(self.passes[0]) if self.kind == "pass" else self.passes

    @cached_property
    def branches(self) -> list[Branch]:
        branches = self.given or self.pipeline.branches_of(self)
        for place, each in enumerate(branches):
            each.parent, each.place = self, place
        return branches

    @property
    def named_op(self) -> int:
        """The function, or other op with a name, that it ran on or in; 0 if there is none."""
        trace = self.pipeline.trace
        if symbol_of(trace, trace.shape_of(self.op)):
            return self.op
        return self.parent.named_op if self.parent else 0

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 0


class Pipeline:
    def __init__(self, outline: Outline, rewrites: Marked, only: Marked | None = None) -> None:
        """`rewrites` are those that count. With `only`, the other passes are left out."""
        self.outline, self.trace, self.rewrites, self._only = outline, outline.trace, rewrites, only
        self.next_below = cache(self._find_next_below)
        self.root = Branch(self, "run", self.inside(0))

    def inside(self, number: int) -> Sequence[int]:
        passes = self.outline.inner_passes.get(number, [])
        return passes if self._only is None else list(filter(self._only.__contains__, passes))

    def _find_next_below(self, outer: int, op: int) -> int:
        """The op directly in `outer` that is or holds an op; 0 if that is `outer` itself."""
        path = [op, *Snapshot(self.trace, self.trace.birth(op)).ancestors(op)] if op else [0]
        depth = path.index(outer) if outer in path else len(path) - 1
        return path[depth - 1] if depth else 0

    def branches_of(self, branch: Branch) -> list[Branch]:
        branches = list(self._grouped(branch))
        if branch.kind != "run" and branch.outcome == "idle":
            return branches
        joined: list[Branch] = []
        for is_idle, group in groupby(branches, lambda each: each.outcome == "idle"):
            run = list(group)
            if is_idle and 1 < len(run) < len(branches):
                passes = [number for each in run for number in each.passes]
                run = [Branch(self, "idle", passes, branch.op, given=run)]
            joined += run
        return joined

    def _grouped(self, branch: Branch) -> Iterator[Branch]:
        ops = map(partial(self.next_below, branch.op), map(self.trace.op_at, branch.inner))
        below = dict(zip(branch.inner, ops, strict=True)).__getitem__
        for is_nested, group in groupby(branch.inner, lambda number: below(number) != 0):
            run = list(group)
            if not is_nested:
                yield from (Branch(self, "pass", [each], self.trace.op_at(each)) for each in run)
            elif len(run) < len(branch.inner) and len(set(map(below, run))) > 1:
                yield Branch(self, "stage", run, branch.op)
            else:
                yield from (self._on(op, list(own)) for op, own in groupby(run, below))

    def _on(self, op: int, passes: list[int]) -> Branch:
        is_alone = len(passes) == 1 and self.trace.op_at(passes[0]) == op
        return Branch(self, "pass" if is_alone else "op", passes, op)

    def path_to(self, step: int) -> list[Branch]:
        """From the root to the pass that a step lies in, or else the last one before it."""
        path = [self.root]
        while begun := bisect_right(path[-1].branches, step, key=lambda each: each.passes[0]):
            path.append(path[-1].branches[begun - 1])
        return path
