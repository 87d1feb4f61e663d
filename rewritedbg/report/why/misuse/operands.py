"""Patterns that took their op's own operand where the adaptor's was needed."""

from __future__ import annotations

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.misuse.deeds import Deed, doer, frame_of_edit
from rewritedbg.report.why.wording import brief, type_list
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import complaint_in


def old_operand(facts: Facts, op: int, step: int, complaint: str = "") -> Deed | None:
    """In an op that is wrong at a step, or in those from which the same attempt built it.

    Those do not matter to a complaint that counts operands.
    """
    trace, now = facts.trace, Snapshot(facts.trace, step)
    if trace.cast_event(op):
        return None
    is_counted = complaint_in(complaint).about == "arity"
    for number in reversed([facts.birth(op), *trace.changing_steps(op)]):
        if number and trace.stands(number, step) and trace.is_converting(number):
            attempt = facts.step(number)
            for each in [op] if is_counted else _with_its_inputs(facts, op, attempt):
                if deed := _in_op(facts, each, attempt, now):
                    return deed
    return None


def _with_its_inputs(facts: Facts, op: int, attempt: Step) -> list[int]:
    at, found = facts.at(attempt), [op]
    made = {each.id for each in attempt.events(ev.Create) if not facts.trace.is_cast(each.id)}
    for user in found:
        inputs = made.intersection(map(facts.trace.owner, at.operands(user)))
        found += sorted(inputs)
        made -= inputs
    return found


def _in_op(facts: Facts, op: int, attempt: Step, now: Snapshot) -> Deed | None:
    at, remap = facts.at(attempt), next(attempt.events(ev.Remap), None)
    own = facts.before(attempt).operands(attempt.op)
    given = dict(zip(own, remap.operands, strict=False)) if remap else {}
    for position, (value, latest) in enumerate(
        zip(at.operands(op), now.operands(op), strict=False)
    ):
        old = at.type_of(value)
        new = type_list(list(map(at.type_of, given.get(value, (value,)))))
        if brief(old) == new or now.type_of(latest) != old:
            continue
        subject = facts.title(attempt.op)
        which = position if own[position : position + 1] == (value,) else own.index(value)
        did = f"built {facts.trace.op_name(op)} from operand #{which} of the old {subject}"
        if op == attempt.op:
            did = f"left {subject} its old operand #{which}"
        adaptor = "converted operands" if attempt.pattern and attempt.pattern.code else "adaptor"
        return Deed(
            attempt,
            op,
            frame_of_edit(attempt, [op]),
            f"{doer(attempt)} {did}, which is still {brief(old)}",
            [f"the {adaptor} had it as {new}: take it from there"],
            [Evidence(facts.line(op, at), attempt.number)],
        )
    return None
