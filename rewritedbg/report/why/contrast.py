"""What is special about an op that a pattern declined: its particulars, beside those of others."""

from __future__ import annotations

from itertools import islice

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.wording import brief, listed, pass_label, type_list
from rewritedbg.trace import Step

_COMPARED = 40
_UNTELLING = ("sym_name", "sym_visibility", "operandSegmentSizes", "function_type")


def type_of(facts: Facts, attempt: Step) -> str:
    """The op's type as a whole: a function's signature, or its operands and results."""
    at = facts.before(attempt)
    op = at.op(attempt.op)
    if signature := facts.entries(op.id, at).get("function_type"):
        return brief(signature)
    if not (op.operands or op.results):
        return ""
    inputs = brief(", ".join(map(at.type_of, op.operands)))
    return f"({inputs}) -> {type_list(op.result_types)}"


def particulars(facts: Facts, attempt: Step, with_attributes: bool) -> str:
    """A sentence on the op's types and attributes; empty if it has none to speak of."""
    entries = _attributes(facts, attempt) if with_attributes else {}
    spelled = brief(", ".join(f"{name} = {value}" for name, value in entries.items()))
    type = type_of(facts, attempt)
    parts = [f"the type {type}"] * bool(type) + [f"the attributes {{{spelled}}}"] * bool(entries)
    return f"the op has {' and '.join(parts)}" if parts else ""


def contrast(facts: Facts, attempt: Step) -> Evidence | None:
    """The most alike op that the same pattern did apply to, if it differs in little."""
    others = map(facts.step, facts.numbers_of("pattern", "applied", attempt.detail_number))
    # Another pass may set the same pattern up otherwise.
    like = attempt.op_name, pass_label(attempt)
    alike = [each for each in islice(others, _COMPARED) if (each.op_name, pass_label(each)) == like]
    if not alike:
        return None
    mine = {"": type_of(facts, attempt), **_attributes(facts, attempt)}

    def differences(other: Step) -> list[str]:
        theirs = {"": type_of(facts, other), **_attributes(facts, other)}
        keys = [key for key in mine | theirs if mine.get(key) != theirs.get(key)]
        return [_spelled(key, theirs.get(key), mine.get(key)) for key in keys]

    nearest = min(alike, key=lambda each: len(differences(each)))
    if not 0 < len(found := differences(nearest)) <= 2:
        return None
    text = f"the same pattern did apply to {facts.placed(nearest.op)}, which has {listed(found)}"
    return Evidence(text, nearest.number)


def _attributes(facts: Facts, attempt: Step) -> dict[str, str]:
    entries = facts.entries(attempt.op, facts.before(attempt))
    return {name: value for name, value in entries.items() if name not in _UNTELLING}


def _spelled(key: str, theirs: str | None, mine: str | None) -> str:
    if not key:
        return f"the type {theirs or '() -> ()'}"
    if theirs is None:
        return f"no {key} = {brief(mine or '', 80)}"
    return f"{key} = {brief(theirs, 80)}" + (f" and not {brief(mine, 80)}" if mine else "")
