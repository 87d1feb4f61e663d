"""Under `--verify-diagnostics`, an error that the input expects is no failure."""

from collections import defaultdict
from functools import cache

from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import (
    expected_errors,
    parse_location,
    shows_verifying,
    unwrapped,
    verifies_diagnostics,
)


class Expectations:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._mismatches = [e for e in trace.each(ev.Diagnostic) if e.origin == "mismatch"]
        self._unexpected = set(map(_identity, self._mismatches))
        self.are_checked = verifies_diagnostics(trace.header) or any(
            shows_verifying(each.message) for each in self._mismatches
        )
        self._by_line = cache(self._read)

    def _read(self, file: str) -> dict[int, list[list[str]]]:
        found = defaultdict(list)
        for line, words in expected_errors(self._trace.header.sources[file]):
            found[line].append(words)
        return found

    def expects(self, error: ev.Diagnostic) -> bool:
        if not self.are_checked or error.origin == "stderr" or _identity(error) in self._unexpected:
            return False
        place, sources = parse_location(error.location), self._trace.header.sources
        if place and place.file in sources:
            expected = self._by_line(place.file).get(place.line, ())
            return any(all(word in error.message for word in words) for words in expected)
        # With no text to go by, the tool's word counts: it passed, or it complained of others.
        end = self._trace.end
        return bool(self._mismatches) or (end is not None and end.status == "succeeded")

    def other_mismatches(self) -> list[ev.Diagnostic]:
        """The tool's complaints, but for those about an error that the trace holds."""
        held = {_identity(e) for e in self._trace.each(ev.Diagnostic) if e.origin != "mismatch"}
        return [each for each in self._mismatches if _identity(each) not in held]


def _identity(error: ev.Diagnostic) -> tuple[str, str]:
    return error.location, unwrapped(error.message).partition("\n")[0].strip()
