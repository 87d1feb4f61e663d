"""From entries of a trace's tables to the ops and steps that use them."""

from collections.abc import Callable, Iterable, Sequence, Set

from rewritedbg.session.scanning import Scan, gathered, kept, united
from rewritedbg.trace import events as ev
from rewritedbg.views.index import Index


def all_steps(index: Index) -> range:
    return range(1, len(index.trace) + 1)


def shapes_where(index: Index, fits: Callable[[ev.Shape], object]) -> Scan[list[int]]:
    shapes = index.trace.shapes
    return kept(range(1, len(shapes)), "kinds of op", lambda number: fits(shapes[number]))


def texts_where(index: Index, fits: Callable[[str], object]) -> Scan[set[int]]:
    texts = index.trace.texts
    return set((yield from kept(range(len(texts)), "texts", lambda number: fits(texts[number]))))


def ops_of_shapes(index: Index, shapes: Sequence[int]) -> Scan[set[int]]:
    """The ops that have one of these shapes at some step."""
    return united(shapes, "kinds of op", index.ops_by_shape.__getitem__)


def steps_of_patterns(index: Index, patterns: Set[int]) -> Scan[list[int]]:
    events = index.outline.events

    def find(steps: Sequence[int]) -> Iterable[int]:
        return [n for n in steps if events[n].detail in patterns and events[n].kind == "pattern"]

    return gathered(all_steps(index), "steps", find)


def arrivals(index: Index, ops: Set[int]) -> Scan[list[int]]:
    """The steps at which the driver comes to these ops, without those nested for the same op."""
    events, of_step, parents = index.outline.events, index.outline.ops, index.trace.parents

    def find(steps: Sequence[int]) -> Iterable[int]:
        return [
            n
            for n in steps
            if (op := of_step[n]) in ops
            and op
            and (of_step[parents[n]] != op or events[parents[n]].kind == "pass")
        ]

    return gathered(all_steps(index), "steps", find)
