"""What an op that an error is about has been through, as far as it bears on the error."""

from __future__ import annotations

from collections.abc import Iterator

from rewritedbg.report.why.casts import Casts
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.producers import producers
from rewritedbg.report.why.turning import turning_point
from rewritedbg.report.why.types import holds
from rewritedbg.report.why.wording import brief, pass_label, type_list
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace.diagnostics import complaint_in
from rewritedbg.trace.messages import operand_named, quoted_in, speaks_of_control_flow
from rewritedbg.views.sites import frame_at


def past(facts: Facts, op: int, step: int, message: str, told: int = 0) -> Iterator[Evidence]:
    """Each line is a sentence too. `told` is an attempt that the finding has already named."""
    maker = facts.rewrite_around(facts.birth(op))
    is_told = maker is not None and maker.number == told
    if origin := facts.source_op(maker.op) if maker and is_told else facts.origin(op):
        yield origin
    yield from _conversion(facts, op, message) or _operand(facts, op, step, message)


def splitter(facts: Facts, op: int, step: int, message: str) -> Step | None:
    """The step that broke an op's body into blocks, if the error objects to its control flow."""
    trace = facts.trace

    def is_split(at: Snapshot) -> bool:
        return trace.birth(op) <= at.step and at.block_count(op) > len(at.regions(op))

    if not speaks_of_control_flow(message) or not is_split(Snapshot(trace, step)):
        return None
    number = turning_point(trace, step, is_split)
    return facts.step(number) if number > max(trace.birth(op), facts.span.start) else None


def _conversion(facts: Facts, op: int, message: str) -> list[Evidence]:
    """The answer that gave the op a type which the error quotes."""
    trace, quoted = facts.trace, quoted_in(message)
    for new, old in facts.ancestry(op):
        born = facts.birth(new)
        if not (run := trace.conversion_at(born)):
            continue
        at = Snapshot(trace, run.first - 1)
        state = at.op(old.op)
        had = [*state.result_types, *map(at.type_of, state.operands)]
        fitting = [
            (trace.texts[each.type], trace.texts[each.to[0]], number, each.site)
            for each, number in run.answers.items()
            if each.to and each.to != (each.type,) and trace.texts[each.to[0]] in quoted
        ]
        for before, after, number, site in sorted(fitting, key=lambda each: len(each[0])):
            # A dialect's own type has to become another, so that tells only if it is objected to.
            is_telling = not before.startswith("!") or f"got '{after}'" in message
            if is_telling and any(holds(each, before) for each in had):
                text = (
                    f"the type converter of {pass_label(facts.step(born))} turned {brief(before)}, "
                    f"which that {state.name} had, into {brief(after)}"
                )
                frame = frame_at(trace, site)
                return [Evidence(text, number, [Evidence(f"at {frame}", number)] * bool(frame))]
    return []


def _operand(facts: Facts, op: int, step: int, message: str) -> list[Evidence]:
    """Where the operand comes from that the error names, or those that it may mean."""
    at, position = Snapshot(facts.trace, step), operand_named(message)
    if position is None and complaint_in(message).about == "sources":
        return producers(facts, op, at)
    operands = at.operands(op)
    if position is None or position >= len(operands) or "ir" in facts.trace.header.missing:
        return []
    if not (value := operands[position]):
        return []
    what = Casts(facts).describe(value, at)
    text = f"Operand #{position} of that {facts.trace.op_name(op)} is {what}"
    return [Evidence(f"{text}, of the type {type_list([at.type_of(value)])}", step or None)]
