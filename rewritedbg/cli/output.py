"""Results go to standard output and all else to standard error, free of control codes."""

import sys
from collections.abc import Iterable, Mapping

from rewritedbg.errors import excerpt
from rewritedbg.text import printable
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import parse_location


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
