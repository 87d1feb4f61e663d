"""The op that an error is about, where only its words and its place say."""

from __future__ import annotations

import os
from collections.abc import Sequence

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.symbols import ever_called
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import parse_location
from rewritedbg.trace.messages import op_names_in, quoted_in
from rewritedbg.trace.snapshot import Location

_COMPARED, _NAMES = 500, 4


def notes_of(facts: Facts, error: ev.Diagnostic) -> list[ev.Diagnostic]:
    said = [each for _, each in facts.all(ev.Diagnostic)]
    following = said[said.index(error) + 1 :]
    own = "note", error.origin
    others = (at for at, each in enumerate(following) if (each.severity, each.origin) != own)
    return following[: next(others, None)]


def printed_notes(facts: Facts) -> list[str]:
    """What the command said on its standard error, beside the errors in the trace."""
    said = (each for _, each in facts.all(ev.Diagnostic))
    return [e.message for e in said if e.origin == "stderr" and e.severity == "note"]


def subject_of(facts: Facts, error: ev.Diagnostic, notes: Sequence[ev.Diagnostic]) -> int:
    """One of the survivors; 0 if none fits."""
    if error.op or not facts.end.root or "ir" in facts.trace.header.missing:
        return error.op
    words, place = "\n".join(e.message for e in (error, *notes)), parse_location(error.location)
    here = ops_at(facts, place) if place else []
    names = [each for each in dict.fromkeys(op_names_in(words)) if each in facts.survivors.counts()]
    for name in names:
        if named := [op for op in here if facts.survivors[op] == name]:
            return _likest(facts, named, words)
    if symbol := _quoted_symbol(facts, error.message):
        return symbol
    if len(here) == 1:
        return here[0]
    # Its place is that of a function, or one in the text that a tool printed for the next.
    elsewhere = [_likest(facts, facts.survivors.named([name]), words) for name in names[:_NAMES]]
    is_listed = any(name in each.message for name in names for each in notes)
    return max(elsewhere, key=lambda op: is_listed and bool(facts.end.operands(op)), default=0)


def _quoted_symbol(facts: Facts, message: str) -> int:
    """The last with a body: an executable and its function may share a name."""
    ops = (op for name in sorted(quoted_in(message))[:_NAMES] for op in ever_called(facts, name))
    standing = [op for op in ops if op in facts.survivors and facts.is_symbol(op)]
    return max(filter(facts.end.regions, standing), key=facts.survivors.place, default=0)


def op_written_at(facts: Facts, place: Location) -> str:
    """The name that stands at a place in a file of MLIR; else empty."""
    text = facts.source_line(place)[max(place.column - 1, 0) :].removeprefix('"')
    name = next(op_names_in(text), "")
    return name if place.file.endswith(".mlir") and text.startswith(name) else ""


def ops_at(facts: Facts, place: Location) -> list[int]:
    """In printed order. A tool may spell a file's path in more than one way."""
    trace, file = facts.trace, os.path.basename(place.file)
    ops = (op for _, some in trace.ops_from_line(place.line) for op in some)
    places = {op: facts.end.op(op).location for op in ops if op in facts.survivors}
    found = (
        op
        for op, own in places.items()
        if own and own.column == place.column and os.path.basename(own.file) == file
    )
    return sorted(found, key=facts.survivors.place)


def _likest(facts: Facts, ops: list[int], words: str) -> int:
    """The first of those that have the most of their attributes and types in the words."""

    def quoted(op: int) -> int:
        state = facts.end.op(op)
        inputs = map(facts.end.type_of, filter(None, state.operands))
        parts = (*facts.entries(op).values(), *state.result_types, *inputs)
        return sum(each.strip('"') in words for each in parts)

    return max(ops[:_COMPARED], key=quoted)
