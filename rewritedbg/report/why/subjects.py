"""The op that an error is about, where only its words and its place say."""

from __future__ import annotations

import os
from collections.abc import Sequence

from rewritedbg.report.why.facts import Facts
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import parse_location
from rewritedbg.trace.messages import op_names_in
from rewritedbg.trace.snapshot import Location

_COMPARED = 500


def notes_of(facts: Facts, error: ev.Diagnostic) -> list[ev.Diagnostic]:
    said = [each for _, each in facts.all(ev.Diagnostic)]
    following = said[said.index(error) + 1 :]
    others = (at for at, each in enumerate(following) if each.severity != "note")
    return following[: next(others, None)]


def subject_of(facts: Facts, error: ev.Diagnostic, notes: Sequence[ev.Diagnostic]) -> int:
    """One of the survivors; 0 if none fits."""
    if error.op or not facts.end.root or "ir" in facts.trace.header.missing:
        return error.op
    words, place = "\n".join(e.message for e in (error, *notes)), parse_location(error.location)
    here = _ops_at(facts, place) if place else []
    standing = facts.survivors.counts()
    for name in filter(standing.__contains__, op_names_in(words)):
        if named := [op for op in here if facts.survivors[op] == name]:
            return _likest(facts, named, words)
        if not here:  # Its place is one in the text that a tool printed for the next.
            return _likest(facts, facts.survivors.named([name]), words)
    return here[0] if len(here) == 1 else 0


def _ops_at(facts: Facts, place: Location) -> list[int]:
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
        parts = (*facts.entries(op).values(), *facts.end.op(op).result_types)
        return sum(each.strip('"') in words for each in parts)

    return max(ops[:_COMPARED], key=quoted)
