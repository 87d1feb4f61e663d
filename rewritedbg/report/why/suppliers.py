"""A check that stops at a harmless op, such as a constant, which its user keeps alive."""

from __future__ import annotations

from rewritedbg.report.why.blocked import last_failed_turn
from rewritedbg.report.why.casts import users_of
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.known import dialect_of, is_container
from rewritedbg.trace import Snapshot, Step

_FOLLOWED = 200


def keeper(facts: Facts, verdict: Step) -> int:
    """The unlowered op that the verdict's op only supplies with an operand; 0 if there is none.

    That takes a conversion with no pattern for either, after one that had some for their dialect.
    """
    trace, at = facts.trace, facts.before(verdict)
    dialect, run = dialect_of(verdict.op_name), trace.conversion_at(verdict.number)
    earlier = (each for each in facts.lowerers if each.first.number < (run.first if run else 0))
    if not (run and at.root and any(dialect in each.dialects for each in earlier)):
        return 0
    roots = {trace.patterns[each].root for each in run.event.patterns}
    if not _is_supplier(at, verdict.op, set()):
        return 0
    suppliers, pending, keepers = {verdict.op}, [verdict.op], list[int]()
    while pending and len(suppliers) + len(keepers) < _FOLLOWED:
        op = pending.pop(0)
        left = [each for each in users_of(op, at) if _is_unlowered(facts, each, dialect, roots)]
        if not left and op != verdict.op:  # It is itself what the program computes.
            keepers.append(op)
        for user in (each for each in left if each not in suppliers):
            if _is_supplier(at, user, suppliers) and not last_failed_turn(facts, user):
                suppliers.add(user)
                pending.append(user)
            else:
                keepers.append(user)
    return min(keepers, key=lambda op: not last_failed_turn(facts, op), default=0)


def _is_unlowered(facts: Facts, op: int, dialect: str, roots: set[str]) -> bool:
    name = facts.trace.op_name(op)
    return dialect_of(name) == dialect and name not in roots


def _is_supplier(at: Snapshot, op: int, known: set[int]) -> bool:
    """A constant, a list, or what is made of those alone."""
    state = at.op(op)
    if state.regions or not state.results:
        return False
    owners = map(at.trace.owner, state.operands)
    return all(map(is_container, state.result_types)) or all(
        owner in known or (not at.is_block(owner) and not at.operands(owner)) for owner in owners
    )
