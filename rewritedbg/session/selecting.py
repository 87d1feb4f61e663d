"""From entries of a trace's tables to the ops and steps that use them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set

from rewritedbg.session.scanning import Scan, joined, kept
from rewritedbg.trace import Parts, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.index import Index
from rewritedbg.views.marked import Marked
from rewritedbg.views.measures import declines

_STEPS_AT_ONCE = 1 << 14


def marked(parts: Parts[bytes]) -> Scan[Marked]:
    marks = bytearray()
    yield from joined(parts, "steps", marks.extend)
    return Marked(marks)


def collected(parts: Parts[Iterable[int]], what: str) -> Scan[set[int]]:
    found: set[int] = set()
    yield from joined(parts, what, found.update)
    return found


def shapes_where(index: Index, fits: Callable[[ev.Shape], object]) -> Scan[list[int]]:
    shapes = index.trace.shapes
    return kept(range(1, len(shapes)), "kinds of op", lambda number: fits(shapes[number]))


def texts_where(index: Index, fits: Callable[[str], object]) -> Scan[set[int]]:
    texts = index.trace.texts
    return set((yield from kept(range(len(texts)), "texts", lambda number: fits(texts[number]))))


def ops_of_shapes(index: Index, shapes: Sequence[int]) -> Scan[set[int]]:
    """The ops that have one of these shapes at some step."""
    return collected(index.trace.ops_of_shapes(set(shapes)), "ops")


def steps_of_patterns(index: Index, patterns: Set[int]) -> Scan[Marked]:
    return marked(
        index.trace.marks(lambda form: form.kind == "pattern" and form.detail in patterns)
    )


def declines_in(trace: Trace, steps: range) -> Scan[Counter[str]]:
    """How often each pattern declined, by its name."""
    declined = Counter[str]()
    for start in range(0, len(steps), _STEPS_AT_ONCE):
        yield f"{steps[start]:,} of {len(trace):,} steps"
        declined += declines(trace, trace.tally(steps[start : start + _STEPS_AT_ONCE]))
    return declined


def arrivals(index: Index, ops: Set[int]) -> Scan[list[int]]:
    """The steps at which the driver comes to these ops, without those nested for the same op."""
    trace = index.trace

    def arrives(step: int) -> bool:
        op, parent = trace.op_at(step), trace.parent_of(step)
        if trace.form(step).kind in ("driver", "iteration"):
            return False
        return op != 0 and (trace.op_at(parent) != op or trace.form(parent).kind == "pass")

    return (yield from kept((yield from marked(trace.marks_for_ops(ops))), "steps", arrives))
