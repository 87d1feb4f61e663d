"""The few attempts whose edits may not agree with their outcome. Only the index is read."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from itertools import compress, filterfalse
from operator import not_

from rewritedbg.trace import events as ev
from rewritedbg.trace.biographies import Biographies
from rewritedbg.trace.storage.columns import Numbers, between


def suspects_of(trace: Biographies) -> Numbers:
    return array("I", sorted({*_failed(trace), *_idle(trace), *_dropping(trace)}))


def _failed(trace: Biographies) -> Iterator[int]:
    """Those that did not hold, and may have left an edit."""
    index, changing = trace._index, trace._index.changing_steps
    slots, undone, changes = index.slots, index.steps.undone, (ev.Modify, ev.Arguments)
    attempts = set()
    for step in compress(changing, map(undone.__getitem__, changing)):
        while step and trace.form(step).outcome not in ev.UNDOING:
            step = trace.parent_of(step)
        attempts.add(step)
    for attempt in attempts:
        if trace.form(attempt).kind == "pattern":
            span, run = range(attempt, undone[attempt] + 1), trace.conversion_at(attempt)
            deaths = map(slots.died.__getitem__, between(slots.born, span))
            if (
                not (run and run.event.rollback and trace.is_converting(attempt))
                or max(deaths, default=0) >= span.stop
                or any(trace.count(kind, span) for kind in changes)
            ):
                yield attempt


def _idle(trace: Biographies) -> Iterator[int]:
    """Those that applied, and may have left their op as it was."""
    index, replacing = trace._index, set(trace.steps_with(ev.Replace))
    applied = list(trace.find("pattern", outcome="applied"))
    are_eventful = map(index.nodes.eventful.__getitem__, map(index.steps.ops.__getitem__, applied))
    untouched = compress(applied, map(not_, are_eventful))
    for step in {*untouched, *filterfalse(replacing.__contains__, applied)}:
        if not trace.is_converting(step):
            if not trace.changes_ir(range(step, step + 1)):
                yield step
        elif step not in trace.changing_steps(trace.op_at(step)):
            yield step


def _dropping(trace: Biographies) -> Iterator[int]:
    """Those of a conversion that gave no new value for one that is still wanted."""
    steps, olds, news = trace._index.mapped
    replacing = set(trace.steps_with(ev.Replace))

    def drops(step: int) -> bool:
        replaces = trace.each(ev.Replace, range(step, step + 1)) if step in replacing else ()
        return not all(new for each in replaces for new in each.values)

    for step, old in compress(zip(steps, olds, strict=True), map(not_, news)):
        users = trace._index.users.of(old) if drops(step) else ()
        if users and (run := trace.conversion_at(step)):
            is_wanted = any(trace.is_cast(each) or trace.gone_by(each) > run.last for each in users)
            is_wanted = is_wanted or bool(trace.about(ev.Cast, "original", old))
            if (is_wanted or not run.succeeded) and trace.form(step).kind == "pattern":
                yield step
