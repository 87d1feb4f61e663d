"""What the debugger is handed, and what it makes of it before showing it."""

from __future__ import annotations

import gc
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from rewritedbg.report.why import Finding, findings
from rewritedbg.runtime import bulk_work
from rewritedbg.trace import Step, Trace
from rewritedbg.views.findings import finding_lines
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line
from rewritedbg.views.returns import Return
from rewritedbg.views.source import is_in_another_language
from rewritedbg.views.timeline import Timeline

Progress = Callable[[str], object]
"""Hears how far a job is, and raises `KeyboardInterrupt` once the user has cancelled it."""


@dataclass(frozen=True)
class Run:
    """Something to debug."""

    title: str
    record: Callable[[Progress], Trace]
    check: Callable[[], object] = lambda: None
    """Raises the `UserError` that `record` would start with, and runs nothing."""
    without: Callable[[tuple[str, ...]], Run] | None = None
    """The same run with just these patterns disabled; `None` if it may not be run again."""
    disabled: tuple[str, ...] = ()
    advise: Callable[[Trace, list[Finding]], Advice | None] | None = None
    """Tries other pipelines, and says which mends the findings."""
    typed: Run | None = None
    """The user's own, if this one follows advice."""
    inspector: Callable[[Trace], Inspector] | None = None
    """For the trace that it has made; `None` unless it runs the user's own tool."""
    reproduce: Callable[[Trace, int, Progress], Reproduction] | None = None
    """For the pass at a step of that trace. It may raise `UserError`."""


class Reproduction(NamedTuple):
    text: str
    remarks: list[str]
    """The first says whether it was checked."""


class Inspector(Protocol):
    """Runs the tool again, up to an attempt. Its methods may raise `UserError`."""

    def return_of(self, attempt: Step, progress: Progress) -> Return: ...

    def stop_at(self, attempt: Step, progress: Progress) -> Callable[[], object]:
        """The result runs a debugger there, on the terminal."""


class Advice(NamedTuple):
    changes: str
    detail: str
    """The command that ran clean; for a hint, why it could not be tried."""
    run: Run | None
    """With the changes made; `None` for a hint."""


@dataclass(frozen=True)
class Opened:
    """A run that is recorded and indexed, so that no key has to wait."""

    run: Run
    index: Index
    findings: list[Finding]
    why: list[Line]
    """The findings in words, or what it means that there are none."""
    timeline: Timeline

    @cached_property
    def visits(self) -> bool:
        """Whether a greedy or a walk driver is at work anywhere in it."""
        return any(self.index.trace.find("visit"))

    @cached_property
    def is_translated(self) -> bool:
        """Whether the IR was made from Fortran, Python or C++."""
        return is_in_another_language(self.index.trace)

    @staticmethod
    def of(run: Run, progress: Progress = lambda _: None) -> Opened:
        with bulk_work():
            index = Index(run.record(progress))
            with suppress(KeyboardInterrupt):  # What was recorded is kept.
                progress(f"indexing {len(index.trace):,} steps")
            index.trace.prepare()
            found = findings(index.trace)
            why = list(finding_lines(index.trace, found))
            opened = Opened(run, index, found, why, Timeline(index))
            gc.freeze()  # Or the collector would walk the whole trace between two keys.
        return opened
