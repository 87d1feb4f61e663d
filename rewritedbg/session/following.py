"""The steps that concern one function or one op, through the whole pipeline."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from rewritedbg.errors import UserError
from rewritedbg.session.scanning import Scan, gathered
from rewritedbg.session.selecting import ops_of_shapes
from rewritedbg.trace import NEVER, Snapshot, Trace
from rewritedbg.views.history.hops import heirs, hops_back
from rewritedbg.views.index import Index
from rewritedbg.views.marked import Marked
from rewritedbg.views.outline import symbol_of
from rewritedbg.views.step_list import HIDEABLE

_STAYS_AT_ONCE = 16
_ALWAYS = range(NEVER)


class Trail(NamedTuple):
    name: str
    is_function: bool
    selves: list[int]
    """The ops that it is, in the order of their birth."""
    own: Marked
    steps: Marked
    """Its own, and the passes and other steps around those."""
    busy: Marked
    """Likewise, without the idle ones and what lies only around those."""

    def op_at(self, trace: Trace, step: int) -> int:
        """The latest op that it has become by a step; 0 if none stands."""
        born = (op for op in reversed(self.selves) if trace.birth(op) <= step)
        return next((op for op in born if trace.erased_by(op) >= step), 0)


class _Gathering:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._own, self._all, self._busy = (bytearray(len(trace) + 1) for _ in range(3))

    def add(self, node: int, during: range = _ALWAYS) -> None:
        """The steps about a node, and those that bring, change or take it."""
        trace, sorts = self._trace, self._trace.sorts
        steps = trace.steps_on(node)
        changes = [max(trace.birth(node), during.start), min(trace.erased_by(node), during[-1])]
        if trace.is_eventful(node):
            changes += *trace.changing_steps(node), *trace.replacing_steps(node)
        for step in (*steps, *changes):
            if step in during and 0 < step < len(self._own):
                self._own[step] = 1
                self._enclose(self._all, step)
                if sorts[step] not in HIDEABLE:
                    self._enclose(self._busy, step)

    def _enclose(self, marks: bytearray, step: int) -> None:
        while step and not marks[step]:
            marks[step] = 1
            step = self._trace.parent_of(step)

    def trail(self, name: str, is_function: bool, selves: Iterable[int]) -> Trail:
        marks = map(Marked, (self._own, self._all, self._busy))
        return Trail(name, is_function, sorted(selves, key=self._trace.birth), *marks)


def holder_of(snapshot: Snapshot, node: int) -> int:
    """The innermost op at or around a node that has a name and a body; 0 if none has."""
    trace = snapshot.trace
    named = (op for op in (node, *snapshot.ancestors(node)) if symbol_of(trace, trace.shape_of(op)))
    return next((op for op in named if snapshot.regions(op)), 0)


def function_named(index: Index, name: str) -> Scan[Trail]:
    """All ops of that name that have a body, since a lowering makes a function anew.

    Raises `UserError` if there is none.
    """
    trace, name = index.trace, "@" + name.removeprefix("@")
    functions = yield from _namesakes(index, name)
    if not functions:
        raise UserError(f"this run has no function {name}")
    found = _Gathering(trace)
    stays = (chain([(each, _ALWAYS)], trace.stays_inside(each)) for each in functions)
    for count, (node, during) in enumerate(chain.from_iterable(stays)):
        found.add(node, during)
        if count % _STAYS_AT_ONCE == 0:
            yield f"following {name}: {count:,} ops"
    return found.trail(name, True, functions)


def _namesakes(index: Index, name: str) -> Scan[set[int]]:
    """With those of any other name that one of them is given."""
    trace, by_name = index.trace, defaultdict(list)

    def sort(shapes: Iterable[int]) -> tuple[()]:
        for shape in shapes:
            if trace.shapes[shape].regions:
                by_name[symbol_of(trace, shape)].append(shape)
        return ()

    yield from gathered(range(1, len(trace.shapes)), "kinds of op", sort)
    by_name.pop("", None)
    ops = set[int]()
    shapes = by_name.pop(name, [])
    while shapes:
        ops |= yield from ops_of_shapes(index, shapes)
        names = {symbol_of(trace, state.shape) for op in ops for state in trace.states(op)}
        shapes = [shape for each in names for shape in by_name.pop(each, ())]
    return ops


def lineage_of(index: Index, op: int) -> Scan[Trail]:
    """An op, those that it came from, and all that come from it."""
    trace, lineage, found = index.trace, index.lineage, _Gathering(index.trace)
    name, seen, pending = trace.op_name(op), {op}, [op]
    for hop in hops_back(lineage, op):
        seen.add(hop.old)
        found.add(hop.old)
        yield f"following {name}: back to step {hop.step:,}"
    while pending:
        found.add(each := pending.pop())
        for heir, _ in heirs(lineage, each):
            pending += {heir} - seen
            seen.add(heir)
            yield f"following {name}: {len(seen):,} ops"
        yield f"following {name}: {len(seen):,} ops"
    return found.trail(name, False, seen)
