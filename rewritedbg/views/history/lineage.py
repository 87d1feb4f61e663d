"""The link from each op to the earlier one that it came from, and on what that link rests."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from rewritedbg.trace import NEVER, Snapshot, Step, Trace
from rewritedbg.trace import events as ev

Basis = Literal[
    "copy",  # it was cloned from the other
    "replacement",  # it takes the other's place
    "rewrite",  # a pattern or a fold made it while at work on the other
    "cast",  # it is the driver's cast for a value of the other
    "namesake",  # inferred: it has the other's name and location
    "location",  # inferred: it has the other's location
    "step",  # inferred: it was made in the step that did away with the other
]
_RIVALS = 24
"""How many of the latest ops on a line are weighed against each other."""
_REPLACEMENTS_READ = 2000


class Origin(NamedTuple):
    op: int
    basis: Basis


class Lineage:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.origin = lru_cache(1 << 16)(self._origin)
        """An op that was there before the step that made a node; `None` if none is seen."""
        self.made_in = lru_cache(1 << 8)(self._made_in)
        self._on_line = lru_cache(1 << 8)(self._ops_on_line)
        self._replaced_in = lru_cache(1 << 4)(self._replaced)

    def is_input(self, node: int) -> bool:
        """Whether it came with a module: the first, or one that the program brought in later."""
        trace = self.trace
        if not (step := trace.birth(node)):
            return True
        outermost = [node, *Snapshot(trace, step).ancestors(node)][-1]
        # A module is written just before the first pass on it.
        roots = trace.each(ev.Root, range(step, step + 2))
        return trace.birth(outermost) == step and any(each.op == outermost for each in roots)

    def namesakes(self, op: int) -> Iterator[int]:
        """The later ops with its name on its line, that are made before it goes."""
        trace, end = self.trace, self.trace.gone_by(op)
        ops = self._on_line(self.place(op)[1]).get(trace.op_name(op), ())
        for at in range(bisect_left(ops, op + 1), len(ops)):
            if trace.birth(ops[at]) > end:
                return
            yield ops[at]

    def _origin(self, node: int) -> Origin | None:
        trace = self.trace
        if not (number := trace.birth(node)):
            return None
        step = Step(trace, number)
        if step.kind == "commit" and (cast := trace.cast_event(node)) and cast.original:
            owner = trace.owner(cast.original)
            return Origin(owner, "cast") if trace.birth(owner) < number else None
        found = self._stated(node, step) or self._inferred(node, step)
        found = found or self._of_holder(node, number)
        is_weak = found and found.basis in ("location", "step")
        return None if is_weak and self.is_input(node) else found

    def _stated(self, node: int, step: Step) -> Origin | None:
        """What the step's own events say."""
        trace, original = self.trace, node
        while original := getattr(trace.node(original), "original", 0):  # Perhaps a copy's copy.
            if trace.birth(original) < step.number:
                return Origin(original, "copy")
        for value in getattr(trace.node(node), "results", ()):
            if trace.first_stand_in(value, step.own) != NEVER:
                op = self._replaced_in(step.number).get(value)
                if op and trace.birth(op) < step.number:
                    return Origin(op, "replacement")
        return None

    def _inferred(self, node: int, step: Step) -> Origin | None:
        """The step's op, unless the node's name and location point to another."""
        trace, place, own = self.trace, self.place(node), self._subject(step)
        if not place[1] or step.kind == "cast" or trace.is_cast(node):
            return own
        before, name = Snapshot(trace, step.number - 1), trace.op_name(node)
        # Where no rewriter tells of it, a step's op is only the first one that it erased.
        is_sure = own and (own.basis == "rewrite" or step.number in trace.replacing_steps(own.op))
        is_at_own = own and self.place(own.op) == place
        if own and is_at_own and trace.op_name(own.op) == name:
            return own if own.basis == "rewrite" else Origin(own.op, "namesake")
        if is_sure and is_at_own and before.is_simple(step.op):
            return own

        def is_inside(op: int) -> bool:
            return step.op in before.ancestors(op)

        def likeness(op: int) -> tuple[bool, bool, bool]:
            is_same = trace.shape_of(op) == trace.shape_of(node)
            return is_inside(op), trace.gone_by(op) == step.number, is_same

        def best(ops: Iterable[int]) -> int:
            ranked = sorted(ops, key=likeness, reverse=True)
            return next((op for op in ranked if self.place(op) == place), 0)

        by_name = self._on_line(place[1])
        twin = best(self._standing(by_name[name], node, _RIVALS))
        if twin and (is_inside(twin) or not (is_at_own and is_sure)):
            return Origin(twin, "namesake")
        if own and is_at_own:
            # A loop's own terminator has the loop's location.
            holder = before.parent(own.op)
            is_part = not is_sure and holder and self.place(holder) == place
            return Origin(holder, "location") if is_part else own
        other = best(op for ops in by_name.values() for op in self._standing(ops, node, 2))
        return Origin(other, "location") if other and (is_inside(other) or not is_sure) else own

    def _subject(self, step: Step) -> Origin | None:
        trace, op = self.trace, step.op
        if not op or trace.birth(op) >= step.number:
            return None
        if step.kind in ("pattern", "fold", "cast"):
            return Origin(op, "rewrite")
        return Origin(op, "step") if trace.gone_by(op) == step.number else None

    def _of_holder(self, node: int, step: int) -> Origin | None:
        """What is made inside a new op, with nothing to tell of it, goes with that op."""
        holder = Snapshot(self.trace, step).parent(node)
        found = self.origin(holder) if holder and self.trace.birth(holder) == step else None
        return found and Origin(found.op, "step")

    def _standing(self, ops: Sequence[int], node: int, most: int) -> Iterator[int]:
        """The latest of `ops` that are there as the step that makes a node begins."""
        trace, step = self.trace, self.trace.birth(node)
        earlier = map(ops.__getitem__, reversed(range(bisect_left(ops, node))))
        return islice((op for op in earlier if trace.erased_by(op) >= step > trace.birth(op)), most)

    def place(self, node: int) -> tuple[int, int, int]:
        """The numbers of the file, the line and the column that it is made with."""
        made = self.trace.node(node)
        return (made.file, made.line, made.column) if type(made) is ev.Create else (0, 0, 0)

    def _ops_on_line(self, line: int) -> dict[str, list[int]]:
        by_name, name_of = defaultdict(list), cache(lambda shape: self.trace.shapes[shape].name)
        for _, ops in self.trace.ops_from_line(line):
            for op, name in zip(ops, map(name_of, map(self.trace.shape_of, ops)), strict=True):
                by_name[name].append(op)
        return dict(by_name)

    def _replaced(self, step: int) -> dict[int, int]:
        """For each value that a step puts in an op's place, the first such op."""
        events = islice(self.trace.each(ev.Replace, range(step, step + 1)), _REPLACEMENTS_READ)
        pairs = [(value, each.op) for each in events for group in each.values for value in group]
        return dict(reversed(pairs))

    def _made_in(self, step: int, limit: int | None) -> list[int]:
        return [each.id for each in islice(Step(self.trace, step).events(ev.Create), limit)]
