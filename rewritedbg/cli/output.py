"""Results go to standard output and all else to standard error, free of control codes."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from rewritedbg.errors import excerpt
from rewritedbg.text import one_line, printable
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import parse_location

_PATIENCE_SECONDS = 0.5


def result(text: str, end: str = "\n") -> None:
    sys.stdout.write(printable(text) + end)


def tell(text: str) -> None:
    sys.stderr.write(printable(text) + "\n")


def tell_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"rewritedbg: note: {note}")


def tell_stop(end: ev.End) -> None:
    """Of a run that was cancelled."""
    how = "reached its time limit" if end.timed_out else "was interrupted"
    tell_notes([f"the run {how}; the trace holds what came before"])


def tell_problems(events: Iterable[ev.Event], sources: Mapping[str, str]) -> None:
    """Diagnostics and crashes, as a compiler prints them."""
    for event in events:
        if isinstance(event, ev.Crash):
            tell("\n  ".join([f"rewritedbg: fatal: {event.message}", *event.frames]))
        elif isinstance(event, ev.Diagnostic):
            tell(f"{event.location or 'rewritedbg'}: {event.severity}: {event.message}")
            if (at := parse_location(event.location)) and event.severity != "note":
                for line in excerpt(sources.get(at.file, ""), at.line, at.column):
                    tell(line)


class ProgressLine:
    """One line that is rewritten on a terminal; elsewhere a new line every few seconds."""

    def __init__(self) -> None:
        self._in_place, self._shown_at, self._width = sys.stderr.isatty(), time.monotonic(), 0

    def show(self, text: str) -> None:
        if self._in_place:
            sys.stderr.write(f"\r{text:{self._width}}")
            sys.stderr.flush()
            self._width = len(text)
        elif time.monotonic() > self._shown_at + 2:
            tell(f"rewritedbg: {text}")
            self._shown_at = time.monotonic()

    def clear(self) -> None:
        if self._width:
            sys.stderr.write(f"\r{'':{self._width + 2}}\r")  # The terminal echoes ^C after it.


@contextmanager
def progress_shown() -> Iterator[Callable[[str], None]]:
    """On a terminal, and only once the work has proved slow."""
    progress, slow_from = ProgressLine(), time.monotonic() + _PATIENCE_SECONDS

    def show(text: str) -> None:
        if sys.stderr.isatty() and time.monotonic() > slow_from:
            progress.show(one_line(text))

    try:
        yield show
    finally:
        progress.clear()
