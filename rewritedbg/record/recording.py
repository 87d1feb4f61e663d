"""What every kind of source becomes: a run that can be made into a trace."""

import shlex
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

from rewritedbg import stopping
from rewritedbg.record.backlog import Backlog
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.source import Source
from rewritedbg.record.stopwatch import Stopwatch
from rewritedbg.runtime import bulk_work
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import TraceBuilder
from rewritedbg.trace.file import Sink, writing

Progress = Callable[[str], object]
"""Hears now and then how far a run is. It may raise `KeyboardInterrupt` to cancel the run."""


def build(
    sink: Sink,
    progress: Progress,
    work: Callable[[TraceBuilder], ev.End],
    clock: Stopwatch | None = None,
) -> ev.End:
    """Run a producer that is written in Python. Its trace gets an end even if it is cancelled."""
    count = 0
    clock = clock or Stopwatch()

    def forward(events: Sequence[ev.Event]) -> None:
        nonlocal count
        with stopping.held() as stop:
            sink(events)
        count += len(events)
        if not isinstance(events[-1], ev.End):  # The last batch cannot be cancelled.
            if stop.signal:
                raise KeyboardInterrupt
            progress(f"{count:,} events recorded")

    builder = TraceBuilder(forward)
    try:
        with bulk_work():
            end = work(builder)
    except stopping.OutOfTime:
        end = clock.timed_out()
    except KeyboardInterrupt:
        end = clock.interrupted()
    builder.finish(end)
    return end


def choice_note(origin: str, flags: Sequence[str]) -> str:
    return f"no pass was given; chosen from {origin}: {shlex.join(flags)}"


class Recording(ABC):
    """A run that is ready to start. Bad usage is refused when it is made, with a `UserError`."""

    header: ev.Header
    processes: Sequence[MlirProcess] = ()
    """Once it has run: those in which the probe saw MLIR at work, in the order of starting."""
    started = 0.0
    """When `trace` was called, by the clock that dates files."""
    settled: Source | None = None
    """If it can be run again in this process: its source, with the passes and text it came to."""

    @abstractmethod
    def run(self, sink: Sink, progress: Progress) -> ev.End:
        """Send every event to `sink`, the last being the `End` that is returned.

        A run that fails, crashes or gets `KeyboardInterrupt` still ends that way.
        """

    def trace(self, progress: Progress = lambda _: None) -> Trace:
        self.started = time.time()
        backlog = Backlog()
        self._collect(backlog, progress)
        return Trace(self.header, backlog.drain())

    def _collect(self, backlog: Backlog, progress: Progress) -> None:
        self.run(backlog.add, progress)

    def save(self, path: str | Path) -> tuple[ev.End, Sequence[ev.Event]]:
        """Write the trace as the run goes. Returns its end, and what the user should be told."""
        messages: list[ev.Event] = []
        with writing(path, self.header) as write:

            def sink(events: Sequence[ev.Event]) -> None:
                write(events)
                messages.extend([each for each in events if type(each) in _MESSAGES])

            return self.run(sink, lambda _: None), messages


_MESSAGES = (ev.Diagnostic, ev.Crash)
