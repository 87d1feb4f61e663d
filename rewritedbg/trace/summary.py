"""Works out what needs the whole run, so that a kept index can answer it at once."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from rewritedbg.trace import events as ev
from rewritedbg.trace.biographies import CAST, Biographies
from rewritedbg.trace.census import columns_of
from rewritedbg.trace.sorts import sorts_of
from rewritedbg.trace.storage.columns import NEVER, Lifetimes
from rewritedbg.trace.storage.index import Summary
from rewritedbg.trace.storage.layout import walk
from rewritedbg.trace.suspects import suspects_of


def summary_of(trace: Biographies) -> Summary:
    casts, retyped = Lifetimes.of(_casts(trace)), Lifetimes.of(_retyped(trace))
    root = trace.root_at(len(trace))
    census = columns_of(trace, walk(trace._index, root, len(trace)) if root else ())
    return Summary(sorts_of(trace), casts, retyped, census, suspects_of(trace))


def _casts(trace: Biographies) -> Iterator[tuple[int, int, int]]:
    shapes = {number for number, shape in enumerate(trace.shapes) if shape.name == CAST}
    named = sorted({op for _, ops in trace.ops_of_shapes(shapes) for op in ops})
    drivers = (each.op for each in trace.each(ev.Cast))
    for op in dict.fromkeys(chain(named, drivers)):
        yield (born := trace.birth(op)), max(born, trace.erased_by(op)), op


def _retyped(trace: Biographies) -> Iterator[tuple[int, int, int]]:
    index, replaces = trace._index, trace._listings[ev.Replace]
    types, undone, users = index.values.types, index.steps.undone, index.users
    latest, died, replacement = index.nodes.slots, index.slots.died, replaces.keys["op"].last

    def gone_by(op: int) -> int:
        """As the trace's own, for the common cases, where it is quick to see."""
        step = replaces.steps[replacement(op)]
        if step and not undone[step]:
            return step
        return died[latest[op]] if died[latest[op]] != NEVER else trace.gone_by(op)

    for step, old, new in zip(*index.mapped, strict=True):
        if types[old] == types[new] != 0:
            continue
        if (run := trace.conversion_at(step)) and run.event.rollback:
            end = min(run.last + 1, undone[step] or NEVER)
            if not index.stand_ins.keys.last(old) or trace.first_stand_in(old, run.steps) == NEVER:
                end = min(end, max(map(gone_by, users.of(old)), default=0))
            if end > step:
                yield step, end, old
