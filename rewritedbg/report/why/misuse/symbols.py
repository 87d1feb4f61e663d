"""The ops that another names by a symbol."""

from __future__ import annotations

import re

from rewritedbg.report.why.facts import Facts
from rewritedbg.trace import Snapshot

_REFERENCE = re.compile(r'(?:.*::)?@"?(.*?)"?')


def references_of(facts: Facts, op: int, at: Snapshot) -> list[str]:
    """The innermost name of each."""
    entries = (each for each in facts.entries(op, at).values() if each.startswith("@"))
    return [found[1] for each in entries if (found := _REFERENCE.fullmatch(each))]


def ever_called(facts: Facts, name: str) -> list[int]:
    """The ops that have this symbol at some step."""
    trace, quoted = facts.trace, f'"{name}"'
    shapes = {
        number
        for number, shape in enumerate(trace.shapes)
        if trace.texts[(shape.properties | shape.attributes).get("sym_name", 0)] == quoted
    }
    return sorted({op for _, ops in trace.ops_of_shapes(shapes) for op in ops})


def is_called(facts: Facts, op: int, name: str, at: Snapshot) -> bool:
    is_there = at.exists(op) and not at.is_doomed(op)
    return is_there and facts.entries(op, at).get("sym_name") == f'"{name}"'


def symbols_named_by(facts: Facts, op: int, at: Snapshot) -> list[int]:
    names = references_of(facts, op, at)
    return [e for name in names for e in ever_called(facts, name) if is_called(facts, e, name, at)]
