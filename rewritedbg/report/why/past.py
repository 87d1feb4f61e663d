"""What an op that an error is about has been through, as far as it bears on the error."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from rewritedbg.report.why.bodies import ends_a_body
from rewritedbg.report.why.casts import Casts, users_of
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.known import is_terminator, passes_on
from rewritedbg.report.why.origins import origin_of, pedigree, source_op
from rewritedbg.report.why.producers import producers
from rewritedbg.report.why.symbols import naming, symbols_named_by
from rewritedbg.report.why.turning import turning_point
from rewritedbg.report.why.types import holds, type_of
from rewritedbg.report.why.wording import brief, listed, pass_label, type_list
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace.diagnostics import complaint_in
from rewritedbg.trace.messages import (
    offending_type,
    operand_named,
    quoted_in,
    speaks_of_control_flow,
    speaks_of_symbols,
)
from rewritedbg.views.sites import frame_at

_SEARCHED, _SYMBOLS, _FOLLOWED = 20_000, 2, 100


def past(facts: Facts, op: int, step: int, message: str, told: int = 0) -> Iterator[Evidence]:
    """Each line is a sentence too. `told` is an attempt that the finding has already named."""
    maker = facts.rewrite_around(facts.birth(op))
    is_told = maker is not None and maker.number == told
    if origin := source_op(facts, maker.op) if maker and is_told else origin_of(facts, op):
        yield origin
    yield from (told_types := _conversion(facts, op, message) or _operand(facts, op, step, message))
    if "ir" in facts.trace.header.missing:
        return
    at = Snapshot(facts.trace, step)
    has_values = at.operands(op) or at.op(op).results
    if has_values and not told_types and complaint_in(message).may_mean_unquoted_types:
        yield Evidence(f"That {at.op(op).name} has the type {type_of(facts, op, at)}", step or None)
    if facts.birth(op) and not facts.end.parent(facts.earliest(op)) and not told_types:
        yield from producers(facts, op, at)  # It has no one op behind it.
    if (around := at.parent(op)) and facts.is_symbol(around) and is_terminator(at.op(op).name):
        yield Evidence(f"It ends {facts.placed(around)}, of the type {type_of(facts, around, at)}")
    yield from _type_in_the_input(facts, op, message)
    yield from _named_attribute(facts, op, at, message)
    yield from _symbols(facts, op, at, message)
    if not facts.birth(op):
        yield from _destination(facts, op, at)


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


def _type_in_the_input(facts: Facts, op: int, message: str) -> Iterator[Evidence]:
    """Where ops were fused, the one that an op goes back to may not have the offending type."""
    if not (offending := offending_type(message)):
        return
    start, name_of = Snapshot(facts.trace, facts.span.start), facts.trace.op_name
    first = facts.earliest(op)
    if not (start.root and start.exists(first)):
        return

    def has_it(each: int) -> bool:
        values = (*start.operands(each), *start.op(each).results)
        return any(holds(start.type_of(value), offending) for value in values)

    others = filter(has_it, islice(start.walk(start.root), _SEARCHED))
    if not has_it(first) and (other := next(others, 0)):
        text = f"In the input, that {name_of(first)} has no {brief(offending)}"
        yield Evidence(f"{text}; the first op that has it is {facts.placed(other)}")


def _symbols(facts: Facts, op: int, at: Snapshot, message: str) -> Iterator[Evidence]:
    """What an op names, and the ops of other kinds that name that too."""
    name_of = facts.trace.op_name
    for symbol in symbols_named_by(facts, op, at)[:_SYMBOLS]:
        text = f"That {name_of(op)} names {facts.placed(symbol)}"
        namers = {name_of(each): each for each in naming(facts, symbol, at)}
        others = [pedigree(facts, each) for name, each in namers.items() if name != name_of(op)]
        if others or speaks_of_symbols(message):
            yield Evidence(text + f", as do {listed(others)}" * bool(others), at.step or None)


def _named_attribute(facts: Facts, op: int, at: Snapshot, message: str) -> Iterator[Evidence]:
    """An error may speak of a kind of attribute, such as a target, that an op around it has."""
    kinds = tuple(f"{each}<" for each in re.findall(r"#\w+(?:\.\w+)+(?![\w<])", message))
    for holder in (op, *at.ancestors(op)) if kinds else ():
        for text in (each for each in facts.entries(holder, at).values() if each.startswith(kinds)):
            yield Evidence(f"{facts.title(holder)} has {brief(text)}", at.step or None)
            return


def relays(op: int, at: Snapshot) -> list[int]:
    """The casts and copies through which a value goes, from `op` on; none if that is neither."""
    found, pending = dict[int, None](), [op]
    while pending and len(found) < _FOLLOWED:
        if (each := pending.pop()) not in found and passes_on(at.op(each).name):
            found[each] = None
            pending += users_of(each, at)
    return list(found)


def _destination(facts: Facts, op: int, at: Snapshot) -> Iterator[Evidence]:
    """An op that only passes a value on is there for the sake of what takes it in the end."""
    chain = relays(op, at)
    users = sorted({user for each in chain for user in users_of(each, at)} - set(chain))
    if ends := [at.parent(each) if ends_a_body(facts, each, at) else each for each in users]:
        text = f"That {at.op(op).name} passes its value on to {listed(map(facts.placed, ends))}"
        yield Evidence(text, at.step or None)
