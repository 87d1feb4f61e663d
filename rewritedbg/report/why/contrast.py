"""What is special about an op that a pattern declined: its particulars, beside those of others."""

from __future__ import annotations

from itertools import islice

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.types import type_of
from rewritedbg.report.why.wording import brief, listed, pass_label
from rewritedbg.trace import Step

_COMPARED = 40
_UNTELLING = ("sym_name", "sym_visibility", "operandSegmentSizes", "function_type")


def particulars(facts: Facts, attempt: Step, with_attributes: bool) -> str:
    """A sentence on the op's types and attributes; empty if it has none to speak of."""
    entries = _attributes(facts, attempt) if with_attributes else {}
    spelled = brief(", ".join(f"{name} = {value}" for name, value in entries.items()))
    type = _type(facts, attempt)
    parts = [f"the type {type}"] * bool(type) + [f"the attributes {{{spelled}}}"] * bool(entries)
    return f"the op has {' and '.join(parts)}" if parts else ""


def contrast(facts: Facts, attempt: Step) -> Evidence | None:
    """The most alike op that the same pattern did apply to, if it differs in little."""
    others = map(facts.step, facts.numbers_of("pattern", "applied", attempt.detail_number))
    # Another pass may set the same pattern up otherwise.
    like = facts.kind_of(attempt.op), pass_label(attempt)
    alike = [e for e in islice(others, _COMPARED) if (facts.kind_of(e.op), pass_label(e)) == like]
    if not alike:
        return None
    mine = {"": _type(facts, attempt), **_attributes(facts, attempt)}

    def differences(other: Step) -> list[str]:
        theirs = {"": _type(facts, other), **_attributes(facts, other)}
        keys = [key for key in mine | theirs if mine.get(key) != theirs.get(key)]
        return [_spelled(key, theirs.get(key), mine.get(key)) for key in keys]

    nearest = min(alike, key=lambda each: len(differences(each)))
    if not 0 < len(found := differences(nearest)) <= 2:
        return None
    text = f"the same pattern did apply to {facts.placed(nearest.op)}, which has {listed(found)}"
    return Evidence(text, nearest.number)


def _type(facts: Facts, attempt: Step) -> str:
    return type_of(facts, attempt.op, facts.before(attempt))


def _attributes(facts: Facts, attempt: Step) -> dict[str, str]:
    entries = facts.entries(attempt.op, facts.before(attempt))
    return {name: value for name, value in entries.items() if name not in _UNTELLING}


def _spelled(key: str, theirs: str | None, mine: str | None) -> str:
    if not key:
        return f"the type {theirs or '() -> ()'}"
    if theirs is None:
        return f"no {key} = {brief(mine or '', 80)}"
    return f"{key} = {brief(theirs, 80)}" + (f" and not {brief(mine, 80)}" if mine else "")
