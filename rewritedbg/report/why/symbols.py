"""The ops that another names by a symbol."""

from __future__ import annotations

import re

from rewritedbg.report.why.facts import Facts
from rewritedbg.trace import Snapshot

_REFERENCE = re.compile(r'(?:.*::)?@"?(.*?)"?')


def references_of(facts: Facts, op: int, at: Snapshot) -> list[str]:
    """The innermost name of each."""
    return [name for each in facts.entries(op, at).values() for name in _names_in(each)]


def _names_in(entry: str) -> list[str]:
    """Of a reference, or a list of them."""
    parts = entry[1:-1].split(", ") if entry.startswith("[@") else [entry]
    found = (_REFERENCE.fullmatch(each) for each in parts if each.startswith("@"))
    return [each[1] for each in found if each]


def naming(facts: Facts, symbol: int, at: Snapshot) -> list[int]:
    """The ops that refer to one by its name."""
    trace, name = facts.trace, facts.entries(symbol, at)["sym_name"].strip('"')
    shapes = {
        number
        for number, shape in enumerate(trace.shapes)
        for text in (shape.properties | shape.attributes).values()
        if name in _names_in(trace.texts[text])
    }
    ops = sorted({op for _, some in trace.ops_of_shapes(shapes) for op in some})
    return [op for op in ops if _is_there(op, at) and name in references_of(facts, op, at)]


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
    return _is_there(op, at) and facts.entries(op, at).get("sym_name") == f'"{name}"'


def symbols_named_by(facts: Facts, op: int, at: Snapshot) -> list[int]:
    names = references_of(facts, op, at)
    return [e for name in names for e in ever_called(facts, name) if is_called(facts, e, name, at)]


def _is_there(op: int, at: Snapshot) -> bool:
    """The modules of earlier inputs are never erased."""
    return at.exists(op) and not at.is_doomed(op) and at.root in at.ancestors(op)
