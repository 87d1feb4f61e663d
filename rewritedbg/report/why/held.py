"""The ops that code had in hand when it died."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from rewritedbg.report.why.bodies import body_of, declined_body, ends_a_body, is_followed
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence, Explanation
from rewritedbg.report.why.known import is_constant, is_module
from rewritedbg.report.why.origins import origin_of, pedigree
from rewritedbg.report.why.subjects import ops_at
from rewritedbg.report.why.symbols import naming
from rewritedbg.report.why.types import type_of
from rewritedbg.report.why.wording import listed
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev

_NAMED = 3


def tell_held(facts: Facts, at: Snapshot, explanation: Explanation) -> int:
    """Gives the op that the crash is likeliest to be about; 0 if the code held none.

    If the explanation has the place of an error, only the ops there count.
    """
    placed = ops_at(facts, explanation.location) if explanation.location else []
    ops = _held_ops(facts, at, placed)
    if placed and not ops:
        op = placed[0]
        text = f"That error has the place of {facts.placed(op)}{_typed(facts, op, at)}"
        explanation.tell(Evidence(text, at.step or None))
        return op
    if not ops:
        return 0
    op = ops[0]
    while ends_a_body(facts, op, at):  # Such an op says little by itself.
        op = at.parent(op)
    text = f"the code that died had in hand {facts.placed(ops[0])}"
    text += f", at the end of {facts.placed(op)}" * (op != ops[0])
    text += _typed(facts, op, at)
    if facts.is_symbol(op) and (users := naming(facts, op, at)):
        text += f", which is named by {listed(map(partial(pedigree, facts), users), _NAMED)}"
    rest = [each for each in ops[1:] if each != op and is_followed(each, at)]
    if rest := [each for each in rest if each == rest[0] or at.regions(each)][:_NAMED]:
        text += f". Its stack also had {listed(map(facts.placed, rest))}"
    shown = [facts.shown(each, at.step) for each in dict.fromkeys([op, *ops])]
    explanation.sentences.append(text)
    explanation.evidence.append(Evidence("in its registers and frames", at.step or None, shown))
    if op == ops[0] and (body := body_of(facts, op, at)):
        body.add_to(explanation)
    explanation.tell(*filter(None, [origin_of(facts, op)]))
    return op


def tell_held_inside(facts: Facts, rewrite: Step, at: Snapshot, explanation: Explanation) -> None:
    """For a pattern that died on an op with a body."""
    if (ops := _held_ops(facts, at)) and rewrite.op in at.ancestors(ops[0]):
        text = f"In its body, the code that died had in hand {facts.placed(ops[0])}"
        explanation.tell(Evidence(text, at.step))
    elif body := declined_body(facts, [rewrite]):
        body.add_to(explanation)


def _typed(facts: Facts, op: int, at: Snapshot) -> str:
    return f", of the type {type}" if (type := type_of(facts, op, at)) else ""


def _held_ops(facts: Facts, at: Snapshot, among: Collection[int] = ()) -> list[int]:
    """Innermost first. Functions, returns and constants count only if no other op was held."""
    events = facts.all(ev.Held)
    ops = [op for op in (events[-1][1].ops if events else ()) if at.exists(op) and at.parent(op)]
    ops = [op for op in ops if not facts.trace.is_cast(op) and (not among or op in among)]
    inner = [op for op in ops if not (facts.is_symbol(op) or is_module(facts.trace.op_name(op)))]
    working = (op for op in inner if is_followed(op, at) or ends_a_body(facts, op, at))
    return [op for op in working if not is_constant(facts.trace.op_name(op))] or (inner or ops)[:1]
