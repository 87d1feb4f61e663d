"""Follows a complaint about an op back to the step and the line that made the op so."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import partial

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.misuse.aspects import NONE, Aspect, Aspects
from rewritedbg.report.why.misuse.deeds import Deed, doer, frame_of_edit
from rewritedbg.report.why.misuse.edits import before_and_after
from rewritedbg.report.why.misuse.erasures import dropped_in_use
from rewritedbg.report.why.misuse.slips import slip_around
from rewritedbg.report.why.turning import turning_point
from rewritedbg.report.why.wording import brief, pass_label
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import complaint_in

View = Callable[[int, Snapshot], Iterator[Aspect]]


def blame(facts: Facts, op: int, step: int, error: ev.Diagnostic) -> Deed | None:
    """None if the op is as the input had it. A slip behind it, if one shows, is the root cause."""
    if not step:
        return None
    step = _when_seen(facts, step)
    complaint = complaint_in(error.message)
    aspects = Aspects(facts, complaint)
    # The conversion that builds an op goes on to convert its body, which is no news by itself.
    run, within = facts.trace.conversion_at(facts.birth(op)), facts.step(step).enclosing_pass
    is_fresh = bool(run and within and run.first in within.span)
    at_issue = partial(aspects.at_issue, with_body=complaint.speaks_of_body or not is_fresh)
    return (
        _lost_operand(facts, op, step)
        or _dropped_operand(facts, op, step)
        or slip_around(facts, op, step, error.message)
        or _last_change(facts, op, step, at_issue, complaint.about == "agreement")
        or _last_change(facts, op, step, aspects.others)
    )


def _when_seen(facts: Facts, step: int) -> int:
    """What a pass did unnoticed is written after the verifier's complaint."""
    within = facts.step(step).enclosing_pass
    is_late = within and step < within.last_nested and facts.step(step + 1).kind == "change"
    return step + 1 if is_late else step


def _lost_operand(facts: Facts, op: int, step: int) -> Deed | None:
    """An operand whose definition has gone is null, or stale, so its earlier values count too."""
    trace, at = facts.trace, Snapshot(facts.trace, step)
    for position, value in enumerate(at.operands(op)):
        if not at.parent(trace.owner(value)):
            since = turning_point(trace, step, lambda then: then.operands(op))
            value = next(iter(Snapshot(trace, max(since - 1, 0)).operands(op)[position:]), value)
        owner = trace.owner(value)

        def is_defined(then: Snapshot, owner: int = owner, value: int = value) -> bool:
            is_listed = not then.is_block(owner) or value in then.arguments(owner)
            return trace.birth(owner) > then.step or (then.exists(owner) and is_listed)

        if not is_defined(at) and (number := turning_point(trace, step, is_defined)):
            author = _author(facts, facts.step(number), op, [owner])
            what = "a block argument" if at.is_block(owner) else facts.placed(owner)
            text = f"{doer(author)} erased {what} while that {trace.op_name(op)} still used it"
            return Deed(author, op, frame_of_edit(author, [owner]), text)
    return None


def _dropped_operand(facts: Facts, op: int, step: int) -> Deed | None:
    """For a cast, or what a materialization built, that stands for a value which was dropped."""
    trace, maker = facts.trace, facts.step(facts.birth(op))
    cast = trace.cast_event(maker.op if maker.kind == "cast" else op)
    if not (cast and cast.original):
        return None
    replacing = (n for n in trace.replacing_steps(trace.owner(cast.original)) if n <= step)
    return next(filter(None, (dropped_in_use(facts, facts.step(n)) for n in replacing)), None)


def _last_change(
    facts: Facts, op: int, step: int, view: View, is_inherited: bool = False
) -> Deed | None:
    """An op that is only a like one over again, such as a clone, leads on to that one.

    If the fault `is_inherited`, that one may have another name.
    """
    trace, copies = facts.trace, list[Evidence]()

    def states(at: Snapshot) -> list[tuple[str, str]] | None:
        return [each[:2] for each in view(op, at)] if trace.birth(op) <= at.step else None

    while (number := turning_point(trace, step, states)) and number > facts.span.start:
        changer = facts.step(number)
        if trace.birth(op) < number:
            deed = _changing(facts, op, changer, view)
        elif (model := _model_of(facts, op, changer, view)) and (
            trace.op_name(model) == trace.op_name(op)
            or (is_inherited and facts.is_touched(model))  # As the input had it, it was valid.
        ):
            text = f"{doer(changer)} of {pass_label(changer)} carried that over to a new"
            copies.append(Evidence(f"{text} {trace.op_name(op)}", number))
            op, step = model, number - 1
            continue
        else:
            deed = _building(facts, op, changer)
        deed.details += reversed(copies)
        deed.remarks += (f"Later, {each.text}" for each in copies[:1])
        return deed
    return None


def _model_of(facts: Facts, op: int, maker: Step, view: View) -> int:
    made, trace = facts.trace.node(op), facts.trace
    model = (made.original if isinstance(made, ev.Create) else 0) or maker.op
    if not model or trace.birth(model) >= maker.number:
        return 0
    old, new = view(model, facts.before(maker)), view(op, facts.at(maker))
    return model if [each[:2] for each in old] == [each[:2] for each in new] else 0


def _building(facts: Facts, op: int, step: Step) -> Deed:
    text = f"{doer(step)} built that {facts.trace.op_name(op)}"
    if step.kind in ("pattern", "fold"):
        text += f" while rewriting {step.op_name}"
    return Deed(step, op, frame_of_edit(step, [op]), text, [], before_and_after(facts, op, step))


def _changing(facts: Facts, op: int, step: Step, view: View) -> Deed:
    old, new = ({e.name: e for e in view(op, at)} for at in (facts.before(step), facts.at(step)))
    absent = Aspect("", NONE, ())
    pairs = ((name, old.get(name, absent), new.get(name, absent)) for name in new | old)
    name, was, now = next((e for e in pairs if e[1].state != e[2].state), ("{}", absent, absent))
    nodes = {*was.nodes, *now.nodes}
    author = _author(facts, step, op, nodes)
    did = now.deed or f"changed {name} from {brief(was.state)} to {brief(now.state)}"
    text = f"{doer(author)} {did.replace('{}', f'that {facts.trace.op_name(op)}', 1)}"
    if author.kind in ("pattern", "fold") and author.op != op:
        text += f", while rewriting {facts.placed(author.op)}"
    shown = before_and_after(facts, op, step)
    return Deed(author, op, frame_of_edit(author, nodes), text, [], shown)


def _author(facts: Facts, step: Step, op: int, nodes: Collection[int]) -> Step:
    """A commit only carries out what a pattern asked for: an operand's or a node's replacement."""
    if step.kind != "commit":
        return step
    trace = facts.trace
    old, new = facts.before(step).operands(op), facts.at(step).operands(op)
    asked = [n for value in old if value not in new for n, _ in trace.mapped_from(value)]
    asked += (n for node in nodes for n in trace.replacing_steps(node))
    standing = (n for n in asked if trace.stands(n, step.number))
    return next(filter(None, map(facts.rewrite_around, standing)), step)
