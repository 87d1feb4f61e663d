"""The ops that code had in hand when it died."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from itertools import islice

from rewritedbg.report.why.bodies import body_of, declined_body, ends_a_body, is_followed
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence, Explanation
from rewritedbg.report.why.known import is_constant, is_module
from rewritedbg.report.why.origins import origin_of, pedigree
from rewritedbg.report.why.subjects import ops_at
from rewritedbg.report.why.symbols import naming
from rewritedbg.report.why.types import type_of
from rewritedbg.report.why.wording import first_few, listed
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev

_NAMED, _SHORTEST_WORD = 3, 6


def tell_held(facts: Facts, at: Snapshot, frames: Sequence[str], explanation: Explanation) -> int:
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
    if erased := _just_erased(facts, at):
        text = f"the last edit before it died had erased {facts.placed(erased)}"
        explanation.tell(Evidence(text, at.step))
    if not ops or (erased and ops[0] not in _held(facts).in_registers):
        return erased
    if not at.regions(ops[0]) and (named := _named_by_frames(facts, ops, at, frames)):
        ops = list(dict.fromkeys([named, *ops]))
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
    every = dict.fromkeys([op, *ops])
    shown = first_few((facts.shown(each, at.step) for each in every), len(every))
    explanation.sentences.append(text)
    if ops[0] not in _held(facts).in_registers:
        explanation.sentences.append("That goes by its frames, which may also hold earlier work")
    explanation.evidence.append(Evidence("in its registers and frames", at.step or None, shown))
    is_written = not any(facts.holder(facts.earliest(e)) for e in islice(at.walk(op), 1, 2))
    if op == ops[0] and is_written and (body := body_of(facts, op, at)):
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


def _held(facts: Facts) -> ev.Held:
    return next((each for _, each in reversed(facts.all(ev.Held))), ev.Held(()))


def _held_ops(facts: Facts, at: Snapshot, among: Collection[int] = ()) -> list[int]:
    """Innermost first. Functions and constants count only if no other op was held."""
    held, name_of = _held(facts), facts.trace.op_name
    ops = [op for op in held.ops if at.exists(op) and at.parent(op)]
    ops = [op for op in ops if not facts.trace.is_cast(op) and (not among or op in among)]
    inner = [op for op in ops if not (facts.is_symbol(op) or is_module(name_of(op)))]
    # Every walk over a function ends with its return, which is then left in some frame.
    working = (
        op
        for op in inner
        if op in held.in_registers or is_followed(op, at) or ends_a_body(facts, op, at)
    )
    return [op for op in working if not is_constant(name_of(op))] or (inner or ops)[:1]


def _named_by_frames(facts: Facts, ops: list[int], at: Snapshot, frames: Sequence[str]) -> int:
    """One with a body that a function is named for, as `createTaskloop` is for `omp.taskloop`."""
    called = " ".join(each.partition("(")[0].rpartition("::")[2] for each in frames).lower()
    words = ((op, facts.trace.op_name(op).rpartition(".")[2].replace("_", "")) for op in ops)
    fitting = (op for op, word in words if len(word) >= _SHORTEST_WORD and word in called)
    return next(filter(at.regions, fitting), 0)


def _just_erased(facts: Facts, at: Snapshot) -> int:
    """The op that the dying pass erased in its last step, and may have died of using."""
    step = facts.step(at.step) if at.step and facts.unfinished_pass else None
    erasure = next(step.events(ev.Erase), None) if step and step.kind == "rewrite" else None
    return erasure.id if erasure and not at.is_block(erasure.id) else 0
