"""An op's history as hops: back to the input, and on to the output."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from rewritedbg.trace import NEVER, Snapshot, Step
from rewritedbg.trace import events as ev
from rewritedbg.views.history.lineage import Basis, Lineage
from rewritedbg.views.losses import dropped_attributes

Relation = (
    Basis
    | Literal[
        "change",  # the op itself was changed in place
        "merge",  # it was replaced by a value that was there already
        "users",  # inferred: it was erased, and its users were given another value
        "erasure",
        "rollback",
    ]
)
_OPS_READ = 500
"""Of a step that makes very many."""
_NAMESAKES_READ, _USERS_READ = 40, 8
_DEAD_ENDS = 8
"""How many heirs are followed in vain, before the one that lasted longest is taken."""


class Loss(NamedTuple):
    kind: Literal["attribute", "location"]
    name: str
    """The attribute's; empty for a location."""
    value: str


class Hop(NamedTuple):
    step: int
    relation: Relation
    old: int
    new: int
    """0 if nothing is left."""
    losses: Sequence[Loss] = ()
    others: Sequence[int] = ()
    """Going forwards: what else comes from the old op at this step."""


def hops_back(lineage: Lineage, node: int) -> Iterator[Hop]:
    """Latest first. The last one's old op is of the input, unless the trace shows no link."""
    trace, until = lineage.trace, 0
    while True:
        yield from reversed(_changes(lineage, node, range(until)))
        if not (origin := lineage.origin(node)):
            return
        until = trace.birth(node)
        hop = Hop(until, origin.basis, origin.op, node)
        yield hop._replace(losses=_losses(lineage, hop))
        node = origin.op


def hops_on(lineage: Lineage, node: int) -> Iterator[Hop]:
    """Follows one heir at each hop: if it can, one of which something is left at the end."""
    trace, since = lineage.trace, 0
    while node and since < trace.gone_by(node) < NEVER:
        for hop in _main_line(lineage, node):
            yield from _changes(lineage, node, range(since, hop.step))
            yield hop._replace(losses=_losses(lineage, hop)) if hop.new else hop
            node, since = hop.new, hop.step
    if node:
        yield from _changes(lineage, node, range(since, trace.gone_by(node)))


def _main_line(lineage: Lineage, node: int) -> list[Hop]:
    """From an op that does not stay, up to one that does, or that is erased or merged."""
    trace, path, dead_ends = lineage.trace, list[Hop](), list[list[Hop]]()
    choices = [_next_hops(lineage, node)]
    while choices and len(dead_ends) < _DEAD_ENDS:
        del path[len(choices) - 1 :]
        if not (hop := next(choices[-1], None)):
            choices.pop()
            continue
        path.append(hop)
        if not hop.new or hop.relation in ("merge", "users"):
            dead_ends.append(path.copy())
        elif trace.gone_by(hop.new) == NEVER:
            return path
        else:
            choices.append(_next_hops(lineage, hop.new))
    return max(dead_ends, key=lambda each: each[-1].step)


def _next_hops(lineage: Lineage, op: int) -> Iterator[Hop]:
    """The ways to go on from an op that does not stay, the likeliest first."""
    trace, end = lineage.trace, lineage.trace.gone_by(op)
    found, at_end = dict(heirs(lineage, op, _OPS_READ)), Snapshot(trace, end)

    def rank(each: int) -> tuple[int, ...]:
        is_namesake = trace.op_name(each) == trace.op_name(op)
        is_replacement, computes = found[each] == "replacement", bool(at_end.operands(each))
        return trace.birth(each) == end, is_namesake, is_replacement, computes, each

    merge = _merge(lineage, op, end)
    if merge and (merge.relation == "merge" or not found):
        yield merge
    elif not found:
        yield Hop(end, "rollback" if trace.undone_at(trace.birth(op)) else "erasure", op, 0)
    for new in sorted(found, key=rank, reverse=True):
        others = [each for each in found if each != new]
        yield Hop(trace.birth(new), found[new], op, new, others=others)


def heirs(lineage: Lineage, op: int, limit: int | None = None) -> Iterator[tuple[int, Basis]]:
    """The ops that come from an op. With a `limit`, only so many of a step's are looked at."""
    trace, end = lineage.trace, lineage.trace.gone_by(op)
    if trace.is_block(op):
        return
    own = {n for n in trace.steps_on(op) if trace.changes_ir(range(n, n + 1))}
    own.update(trace.replacing_steps(op))
    # What an op holds is rewritten with it, though a conversion erases it only at the commit.
    last = Snapshot(trace, min(end - 1, len(trace)))
    around = last.ancestors(op)
    shared = {step for step in (end, *map(trace.gone_by, around)) if step <= min(end, NEVER - 1)}
    made = [
        each
        for step in sorted(own | shared)
        for each in lineage.made_in(step, limit)
        if step in own or lineage.place(each)[1] in (0, lineage.place(op)[1])
    ]
    for each in dict.fromkeys([*made, *islice(lineage.namesakes(op), limit and _NAMESAKES_READ)]):
        born = trace.birth(each)
        lasts = trace.erased_by(each) > born and not trace.undone_at(born)
        origin = lineage.origin(each) if lasts and not trace.is_cast(each) else None
        if origin and origin.op == op:
            yield each, origin.basis
        elif origin and born == end and op in last.ancestors(origin.op):
            yield each, "rewrite" if trace.form(born).kind == "pattern" else "step"


def survivors(lineage: Lineage, op: int, most: int | None = None) -> list[int] | None:
    """The ops at the end of the run that come from an op; `None` if it leads to over `most` ops."""
    pending, found, seen = [op], [], set[int]()
    while pending:
        op = pending.pop()
        later = dict(heirs(lineage, op, most and most + 1))
        pending += later.keys() - seen
        seen.update(later)
        if most and len(seen) > most:
            return None
        # A program that reads its module anew may never be seen to free the old one.
        if lineage.trace.gone_by(op) == NEVER and not any(map(lineage.is_input, later)):
            found.append(op)
    return sorted(found)


def _merge(lineage: Lineage, op: int, end: int) -> Hop | None:
    """If an older value takes the op's place."""
    trace = lineage.trace
    told = [event for step, event in trace.about(ev.Replace, "op", op) if step == end]
    values = [value for event in told for group in event.values for value in group]
    if not told and trace.form(end).kind == "rewrite":
        values = list(_given_to_users(lineage, op, end))
    owners = list(map(trace.owner, values))
    if owners and all(trace.birth(each) < end for each in owners):
        return Hop(end, "merge" if told else "users", op, owners[0])
    return None


def _given_to_users(lineage: Lineage, op: int, end: int) -> Iterator[int]:
    """A pass may point an op's users elsewhere at one step, and erase it at another."""
    trace, within = lineage.trace, Step(lineage.trace, end).enclosing_pass
    for value in getattr(trace.node(op), "results", ())[:_USERS_READ]:
        for user in trace.ever_used_by(value)[-_USERS_READ:]:
            changes = zip(trace.changing_steps(user), pairwise(trace.states(user)), strict=True)
            for step, (old, new) in changes:
                is_near = within and step >= within.number
                if is_near and len(old.operands) == len(new.operands):
                    pairs = zip(old.operands, new.operands, strict=True)
                    yield from (now for was, now in pairs if was == value != now)


def _changes(lineage: Lineage, op: int, steps: range) -> list[Hop]:
    """The changes in place that cost an op an attribute or its location."""
    trace, hops = lineage.trace, []
    for step in () if trace.is_block(op) else dict.fromkeys(trace.changing_steps(op)):
        if step in steps and step != trace.birth(op) and not trace.undone_at(step):
            old, new = (Snapshot(trace, each).state(op).shape for each in (step - 1, step))
            if old != new and (lost := dropped_attributes(trace, old, [new])):
                hops.append(Hop(step, "change", op, op, _of_attributes(lost)))
    for step, moved in trace.about(ev.Locate, "id", op):
        is_cleared = step in steps and not moved.line
        if is_cleared and (place := Snapshot(trace, step - 1).op(op).location):
            hops.append(Hop(step, "change", op, op, [Loss("location", "", str(place))]))
    return sorted(hops, key=lambda hop: hop.step)


def _losses(lineage: Lineage, hop: Hop) -> list[Loss]:
    trace, step, old, new = lineage.trace, hop.step, hop.old, hop.new
    if trace.is_block(old) or trace.is_block(new) or trace.is_cast(new) or trace.birth(new) < step:
        return []
    before, after = Snapshot(trace, step - 1), Snapshot(trace, trace.last_within(step))
    losses, shape = [], before.state(old).shape
    # An attribute is not lost while its op stands, or if anything that the step made has it.
    is_gone = after.is_doomed(old) or not after.exists(old)
    is_suspect = is_gone and dropped_attributes(trace, shape, [after.state(new).shape])
    if is_suspect and len(made := lineage.made_in(step, _OPS_READ)) < _OPS_READ:
        shapes = {after.state(each).shape for each in (new, *made)}
        losses += _of_attributes(dropped_attributes(trace, shape, shapes))
    if (place := before.op(old).location) and not after.op(new).location:
        losses.append(Loss("location", "", str(place)))
    return losses


def _of_attributes(lost: dict[str, str]) -> list[Loss]:
    return [Loss("attribute", name, value) for name, value in lost.items()]
