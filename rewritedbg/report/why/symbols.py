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
    name = facts.entries(symbol, at)["sym_name"].strip('"')
    ops = facts.ops_with_entry(lambda text: name in _names_in(text))
    return [op for op in ops if _is_there(op, at) and name in references_of(facts, op, at)]


def ever_called(facts: Facts, name: str) -> list[int]:
    """The ops that may have this symbol at some step."""
    return facts.ops_with_entry(f'"{name}"'.__eq__)


def is_called(facts: Facts, op: int, name: str, at: Snapshot) -> bool:
    return _is_there(op, at) and facts.entries(op, at).get("sym_name") == f'"{name}"'


def symbols_named_by(facts: Facts, op: int, at: Snapshot) -> list[int]:
    names = references_of(facts, op, at)
    return [e for name in names for e in ever_called(facts, name) if is_called(facts, e, name, at)]


def _is_there(op: int, at: Snapshot) -> bool:
    """The modules of earlier inputs are never erased."""
    return at.exists(op) and not at.is_doomed(op) and at.root in at.ancestors(op)
