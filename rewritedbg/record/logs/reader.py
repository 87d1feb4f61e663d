"""What both kinds of log hold beside their own lines: IR dumps, diagnostics and a crash."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from rewritedbg.errors import UserError
from rewritedbg.record.logs.dumps import DumpReader
from rewritedbg.record.logs.outline import Dump, Entry, Item, Outline
from rewritedbg.record.logs.printed_ops import name_of
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import is_live_cast
from rewritedbg.trace.messages import CURRENT_OP, NOWHERE, printed_diagnostic

T = TypeVar("T")

MAX_DEPTH = 10_000
"""How deep steps may nest."""

BANNER = re.compile(
    r"// -----// IR Dump (Before|After) (.+?)( Failed)?"
    r"(?: \(([\w-]*)\)|: ([\w-]+).*?)?(?: \('.*\))? //----- //"
)
GARBLED = (
    "lines of the log are missing or out of order, so steps may be misplaced; if threads wrote it, "
    "make it again with --mlir-disable-threading"
)

_LONGEST_PREFIX = 500
_DEATH = re.compile(
    r"LLVM ERROR: |UNREACHABLE executed|PLEASE submit a bug report|Stack dump:|"
    r"Assertion failed: |\S+: .*: Assertion .* failed|(?:.*\d )?Segmentation fault"
)
_LAST_LINES = 300
_LONGEST_NOTE = 1 << 13


class LogReader(ABC):
    """Lines that are no part of the log are passed over, and none is an error."""

    def __init__(self) -> None:
        self.outline = Outline()
        self.has_begun = False
        """Whether any line of the log proper has come."""
        self._dump: tuple[str, bool, list[Item], DumpReader] | None = None
        self._awaits_op: ev.Diagnostic | None = None
        """A note whose op has regions, and so begins on the next line."""

    @abstractmethod
    def take(self, line: str) -> bool:
        """Whether the line is one of the log's own."""

    @abstractmethod
    def banner(self, pass_class: str, step: Entry, is_before: bool) -> list[Item]:
        """A dump's banner names a pass. Returns where the dump belongs."""

    @abstractmethod
    def diagnostic(self, diagnostic: ev.Diagnostic) -> None: ...

    @abstractmethod
    def finish(self) -> None: ...

    def read(self, lines: Iterator[str]) -> None:
        """Up to the end, or to the tool's death."""
        take = self.take
        for line in lines:
            if take(line):
                self.has_begun, self._dump = True, None
            elif self.has_begun and _DEATH.match(line):
                self.outline.last_words = [line, *islice(lines, _LAST_LINES)]
                break
            elif banner := BANNER.match(line):
                self._begin_dump(banner)
            elif self._dump:
                self._continue_dump(line, *self._dump)
            elif found := _diagnostic_in(line):
                self._diagnostic(found)
            elif note := self._awaits_op:
                self._continue_note(note, line)

    def note(self, note: str) -> None:
        if note not in self.outline.notes:
            self.outline.notes.append(note)

    def _begin_dump(self, banner: re.Match[str]) -> None:
        when, pass_class, failed = banner[1], banner[2], banner[3]
        step = Entry("pass", detail=banner[4] or banner[5] or pass_class)
        if when == "After":
            step.outcome = "failed" if failed else "succeeded"
        home = self.banner(pass_class, step, when == "Before")
        self._dump = (f"IR dump {when.lower()} {step.detail}", when == "Before", home, DumpReader())
        if failed:  # The steps tell better what a failed pass left.
            self._dump = None

    def _continue_dump(
        self, line: str, title: str, is_before: bool, home: list[Item], reader: DumpReader
    ) -> None:
        reader.take(line)
        if reader.top and reader.is_done:
            home.append(Dump(title, reader.top, is_before))
            self._dump = None

    def _diagnostic(self, found: ev.Diagnostic) -> None:
        message, is_placed = found.message, bool(found.location)
        # A build's log has other tools' errors too.
        if not (_is_drivers(message) or (is_placed and (self.has_begun or self.outline.has_error))):
            return
        found.location = found.location.removeprefix(NOWHERE)
        self.outline.has_error |= found.severity == "error"
        is_open = message.endswith(":") and ("live user" in message or message == CURRENT_OP)
        self._awaits_op = found if is_open else None
        self.diagnostic(found)

    def _continue_note(self, note: ev.Diagnostic, line: str) -> None:
        """A live user's first line will do. The op at fault is kept with its body, if short."""
        if not note.message.startswith(CURRENT_OP):
            note.message += f" {line}" if name_of(line) else ""
            self._awaits_op = None
        elif len(note.message) + len(line) > _LONGEST_NOTE:
            self._awaits_op = None
        else:
            note.message += f"\n{line}"
            if note.message.count("({") <= note.message.count("\n})"):
                self._awaits_op = None


def _is_drivers(text: str) -> bool:
    return "failed to legalize" in text or is_live_cast(text)


def _diagnostic_in(line: str) -> ev.Diagnostic | None:
    """The driver's own error counts behind any prefix, such as a logger's or pytest's."""
    if line.startswith("E "):
        line = line[1:].lstrip()
    found = printed_diagnostic(line)
    if not found and line.find("error: ", 0, _LONGEST_PREFIX) > 0 and _is_drivers(line):
        return None if "CHECK" in line else printed_diagnostic(line, anywhere=True)
    return found


def push(stack: list[T], entry: T) -> None:
    if len(stack) >= MAX_DEPTH:
        raise UserError(f"the log's steps nest deeper than the limit of {MAX_DEPTH}")
    stack.append(entry)
