"""The types that an op still has, though the type converter was seen to change them."""

from __future__ import annotations

from typing import NamedTuple

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.types import holds, roles
from rewritedbg.report.why.wording import type_list
from rewritedbg.trace import ConversionRun, Snapshot


class Unconverted(NamedTuple):
    role: str
    """Such as `operand #1` or `the signature`."""
    old: str
    new: str


def changed_types(facts: Facts, run: ConversionRun) -> dict[str, str]:
    """Each old type with what it becomes."""
    texts = facts.trace.texts
    return {
        texts[each.type]: type_list([texts[new] for new in each.to])
        for each in run.answers
        if each.to is not None and each.to != (each.type,)
    }


def unconverted(facts: Facts, op: int, at: Snapshot, run: ConversionRun) -> list[Unconverted]:
    """An attribute counts only if it is the op's signature: others may keep their types."""
    changed = changed_types(facts, run)
    found = [
        Unconverted(role, old, new)
        for role, text in roles(facts, op, at)
        for old, new in changed.items()
        if (holds(text, old) if role == "the signature" else text == old)
    ]
    return sorted(found, key=lambda each: each.role != "the signature")
