"""Tells a cure from a rerun that is clean only because it goes round the failure."""

from __future__ import annotations

from collections.abc import Iterator

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.known import dialect_of
from rewritedbg.report.why.wording import pass_name
from rewritedbg.rerun.advice.ailment import Ailment
from rewritedbg.rerun.advice.known_passes import is_llvms
from rewritedbg.trace import Snapshot, Step, Trace

_WITH_A_PATTERN = ("declined", "type", "unreplaced", "old-value")


def is_cure(ailment: Ailment, rerun: Trace) -> bool:
    """Whether the op was dealt with, and by the passes that were meant to do that."""
    first, again = Facts(ailment.trace), Facts(rerun)
    if "ir" in rerun.header.missing:  # A log shows no more than that the passes ran.
        return True
    if _is_left_as_it_was(ailment, first, again):
        return False
    name = next(iter(ailment.at_fault), "")
    rewrites = list(_rewrites(again, name))
    finding = ailment.finding
    if finding.kind == "error":
        if finding.pattern:
            return any(_applied(again, finding.pattern))
        return any(rerun.changes_ir(each.span) for each in _runs_of(again, name)) or not name
    if any(_line(again, each.op) == _line_of(finding.location) for each in rewrites):
        return True
    had_a_pattern = finding.kind == "illegal-result" or finding.cause.what in _WITH_A_PATTERN
    # LLVM's own lowerings count on earlier passes to take some ops away.
    if had_a_pattern and not is_llvms(name):
        return False
    is_idle_now = not rewrites and (ailment.is_others_job or any(_rewrites(first, name)))
    return not (is_idle_now or _ends_elsewhere(ailment, again))


def _runs_of(facts: Facts, name: str) -> Iterator[Step]:
    return (each for each in map(facts.step, facts.passes) if pass_name(each) == name)


def _rewrites(facts: Facts, name: str) -> Iterator[Step]:
    for run in _runs_of(facts, name):
        yield from map(facts.step, facts.trace.find("pattern", run.span, outcome="applied"))


def _applied(facts: Facts, pattern: str) -> Iterator[bool]:
    forms = (each for each in facts.trace.tally() if each.kind == "pattern")
    return (facts.trace.patterns[e.detail].name == pattern for e in forms if e.outcome == "applied")


def _line(facts: Facts, op: int) -> str:
    location = facts.location(op)
    return str(location.line) if location else ""


def _line_of(location: str | None) -> str:
    """A rerun's input has another path."""
    return location.rsplit(":", 2)[1] if location else ""


def _is_left_as_it_was(ailment: Ailment, first: Facts, again: Facts) -> bool:
    """As when a pass is told to put up with such ops."""
    finding = ailment.finding
    if finding.kind in ("live-cast", "leftover-cast"):  # The fault may lie at the cast's other end.
        return False

    def states(facts: Facts, at: Snapshot) -> set[object]:
        ops = facts.survivors.named([finding.op])
        own = (at.op(op) for op in ops if _line(facts, op) == _line_of(finding.location))
        return {(op.result_types, *map(at.type_of, op.operands)) for op in own if not op.regions}

    return bool(states(first, first.end) & states(again, again.end))


def _ends_elsewhere(ailment: Ailment, again: Facts) -> bool:
    """Whether an added pass left ops of a dialect that the user's pipeline had no part in."""
    known = set(map(dialect_of, ailment.trace.op_names))
    known.update(word for name in ailment.ran for word in name.split("-"))
    foreign = [name for name in again.survivors.counts() if dialect_of(name) not in known]
    makers = (again.step(again.birth(op)) for op in again.survivors.named(foreign))
    return any(each.number and pass_name(each) not in ailment.ran for each in makers)
