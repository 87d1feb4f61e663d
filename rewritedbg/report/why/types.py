"""Which type had no conversion during an attempt, and where the op holds it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.wording import brief, type_list
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import unconverted_type


class TypeFailure(NamedTuple):
    inner: str
    """The innermost type with no conversion."""
    reason: str
    role: str = ""
    """What holds it, such as `operand #1 (%a)`; empty if the op does not show it."""
    outer: str = ""
    """The whole type in that role."""

    @property
    def family(self) -> str:
        """The type without its parameters, such as `tensor`."""
        return self.inner.partition("<")[0]


def type_failure(facts: Facts, attempt: Step) -> TypeFailure | None:
    texts = facts.trace.texts
    failed = [each for each in attempt.events(ev.ConvertType) if each.to is None]
    if not failed:
        said = unconverted_type(attempt.reason or "")
        return TypeFailure(said[1], "", *said) if said else None
    # The pattern gave up on the last type to fail; those just before it that it holds are why.
    chain = [failed.pop()]
    while failed and texts[failed[-1].type] in texts[chain[-1].type]:
        chain.append(failed.pop())
    inner, reason = texts[chain[-1].type], texts[chain[-1].reason]
    places = list(roles(facts, attempt.op, facts.before(attempt)))
    exact = (each for event in chain for each in places if each[1] == texts[event.type])
    holding = (each for each in places if holds(each[1], inner))
    return TypeFailure(inner, reason, *(next(exact, None) or next(holding, ("", ""))))


def answers(facts: Facts, attempt: Step) -> list[Evidence]:
    """The type converter's answers in an attempt, but for types that stay as they are."""
    texts, lines = facts.trace.texts, {}
    for each in attempt.events(ev.ConvertType):
        name = brief(texts[each.type])
        if each.to is None:
            reason = f": {texts[each.reason]}" if each.reason else ""
            lines[each.type] = f"type {name} has no conversion{reason}"
        elif each.to != (each.type,):
            lines[each.type] = f"type {name} converts to {type_list([texts[n] for n in each.to])}"
    return [Evidence(line, attempt.number) for line in lines.values()]


def type_of(facts: Facts, op: int, at: Snapshot) -> str:
    """An op's type as a whole: a function's signature, or its operands and results."""
    state = at.op(op)
    if signature := facts.entries(op, at).get("function_type"):
        return brief(signature)
    if not (state.operands or state.results):
        return ""
    inputs = brief(", ".join(map(at.type_of, state.operands)))
    return f"({inputs}) -> {type_list(state.result_types)}"


def holds(outer: str, inner: str) -> bool:
    return re.search(rf"(?<![a-wyz_.!]){re.escape(inner)}(?![\w.])", outer) is not None


def roles(facts: Facts, node: int, at: Snapshot) -> Iterator[tuple[str, str]]:
    """Each place where an op has a type, with that type."""
    op = at.op(node)
    groups = [("operand", op.operands, ""), ("result", op.results, "")]
    noun = "argument" if "function_type" in op.properties | op.attributes else "block argument"
    for region in op.regions:
        for position, block in enumerate(filter(at.is_block, at.contents(region))):
            of = f" of {facts.trace.block_name(block)}" if position else ""
            groups.append(("block argument" if position else noun, at.arguments(block), of))
    for noun, values, of in groups:
        for position, value in enumerate(values):
            name = facts.value_name(value)
            yield f"{noun} #{position}{f' ({name})' if name else ''}{of}", at.type_of(value)
    for name, text in (op.properties | op.attributes).items():
        yield "the signature" if name == "function_type" else f"the '{name}' attribute", text
