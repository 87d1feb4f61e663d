"""Picks out of a command's standard error the one error that says why it failed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise, takewhile

from msgspec.structs import replace

from rewritedbg.record.sharing.weights import ir_without_weights
from rewritedbg.text import COLOUR
from rewritedbg.trace import events as ev
from rewritedbg.trace.messages import CURRENT_OP, NOWHERE, printed_diagnostic

_NOTES = 6
_LIT = "# | "
_PIPED = "<stdin>:"
_CARET = re.compile(r"\s*\^[~^]*\s*")
_LAST_RESORT = re.compile(r"\w[\w.]*(Error|Exception): |.*\b(error|fatal)\b *:", re.IGNORECASE)
_OF_A_PROGRAM = re.compile(r"[\w.+-]+: (fatal )?error: |ptxas\b.*\b(error|fatal) *:")
_INSTRUCTION = re.compile(r"( \S+)?  (%\S+ = [a-z]+ |(store|call|br|ret|fence) )|(ptr|label) [@%]")
_LONGEST_LINE = 2000


def complaint_in(stderr: str) -> list[ev.Diagnostic]:
    """The first error that has a place, with its notes; else the line that reads most like one."""
    plain = re.sub(COLOUR, "", stderr)
    lines = [_clipped(each.removeprefix(_LIT)) for each in plain.splitlines()]
    said = list(_diagnostics(lines))
    for at, each in enumerate(said):
        if each.severity == "error" and each.location:
            notes = takewhile(lambda note: note.severity == "note", said[at + 1 :][:_NOTES])
            return [replace(e, location=e.location.removeprefix(NOWHERE)) for e in (each, *notes)]
    errors = (each.message for each in said if each.severity == "error")
    others = (each.strip() for each in reversed(lines) if _LAST_RESORT.match(each))
    programs = filter(_OF_A_PROGRAM.match, lines)
    message = next(chain(errors, programs, others), None)
    if not message:
        return []
    return [ev.Diagnostic("error", message, origin="stderr"), *_leading_up(lines, message)]


def other_programs_errors(stderr: str) -> list[ev.Diagnostic]:
    """As notes. A pass that runs a linker or an assembler may only say that this failed."""
    lines = (_clipped(each) for each in re.sub(COLOUR, "", stderr).splitlines())
    found = dict.fromkeys(each for each in lines if _OF_A_PROGRAM.match(each))
    return [ev.Diagnostic("note", each, origin="stderr") for each in islice(found, 2)]


def errors_before_death(stderr: str) -> list[ev.Diagnostic]:
    """As notes. LLVM's back end may say what it cannot do, and then abort in other words."""
    before = re.split(r"(?m)^(?:LLVM ERROR|PLEASE submit|Stack dump)", re.sub(COLOUR, "", stderr))
    found = re.findall(r"(?m)^error: .*", before[0]) if before[1:] else []
    return [ev.Diagnostic("note", _clipped(each), origin="stderr") for each in found[-1:]]


def _leading_up(lines: list[str], message: str) -> list[ev.Diagnostic]:
    """LLVM's verifier gives a line and the instructions that it means, with no `error:`."""
    before = takewhile(lambda each: message not in each, lines)
    for said, quoted in pairwise(before):
        if _INSTRUCTION.match(quoted):
            return [ev.Diagnostic("note", _clipped(f"{said}: {quoted.strip()}"), origin="stderr")]
    return []


def _clipped(line: str) -> str:
    """Weights go first, since half a constant can no longer be told for one."""
    if len(line) > _LONGEST_LINE:
        line = ir_without_weights(line.encode(errors="replace"))[0].decode()
    return line[:_LONGEST_LINE]


def _diagnostics(lines: list[str]) -> Iterator[ev.Diagnostic]:
    for line, quoted, caret in zip(lines, [*lines[1:], ""], [*lines[2:], "", ""], strict=False):
        if found := printed_diagnostic(line):
            found.origin = "stderr"
            # What went through a pipe is in no file, so its line is kept.
            is_piped = found.location.startswith(_PIPED) and _CARET.fullmatch(caret)
            if is_piped and found.severity == "note":
                found.message += f": {quoted.strip()}"
            yield found
            if is_piped and found.severity == "error":
                yield replace(found, severity="note", message=f"{CURRENT_OP} {quoted.strip()}")
