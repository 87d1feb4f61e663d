"""Runs a tool again until one attempt is about to begin."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from rewritedbg.record.probe.stop import Waiting, stopped
from rewritedbg.record.recording import Progress
from rewritedbg.rerun.debugger.course import departure, stop_for
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.runs import Unrepeatable
from rewritedbg.rerun.subjects import OwnProcess, Script, Subject, without_caches
from rewritedbg.rerun.tool_runs import ToolRerun, is_embedded
from rewritedbg.trace import Step

_NOT_CALLED = ("recursion", "operand-type", "one-to-many")
"""The grounds on which the driver gives up before it has called the pattern's body."""


def subjects_for(first: FirstRun, attempt: Step, is_asked_for: bool) -> Iterator[Subject]:
    """The ways to come to an attempt again, the safest first. Raises `Unrepeatable`.

    A host such as Python does other work too, so it runs again only if that `is_asked_for`.
    """
    process, options = first.process(attempt.number), first.options
    if not process or first.trace.header.producer != "probe":
        raise Unrepeatable("only the probe can stop a tool at a step, and it cannot enter this one")
    if is_asked_for and is_embedded(process):
        yield Script.of(process, options)
    else:
        yield from map(OwnProcess, first.settings(ToolRerun.of(process, options), attempt.number))


@contextmanager
def reached(
    subjects: Iterable[Subject], attempt: Step, progress: Progress, is_heard: bool = False
) -> Iterator[Waiting]:
    """The tool waits there for as long as the block lasts. Raises `Unrepeatable`."""
    if attempt.ground in _NOT_CALLED:
        raise Unrepeatable(f"the driver did not call {attempt.detail} here: {attempt.reason}")
    stop, departures = stop_for(attempt), []
    for subject in subjects:
        with (
            subject.prepared() as (prepared, _),
            without_caches(replace(prepared, stop=stop)) as source,
            stopped(source, progress, is_heard) as (trace, waiting),
        ):
            departures.append(departure(attempt, trace, bool(waiting), subject.is_input_same))
            if waiting and not departures[-1]:
                if not waiting.entries:
                    raise Unrepeatable(f"{attempt.detail} has no machine code of its own")
                yield waiting
                return
    if not departures:
        raise Unrepeatable("the tool's input is gone, and the trace does not hold it")
    raise Unrepeatable(f"the rerun took another course: {departures[0]}")
