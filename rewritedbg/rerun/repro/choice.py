"""Which pass a reproducer is for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rewritedbg.errors import UserError
from rewritedbg.report.why import doubt, findings
from rewritedbg.report.why.pipes import inputs
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev


class Translation(NamedTuple):
    """No pass failed, but what made LLVM IR of their result did."""

    last: Snapshot
    errors: str


def pass_at(trace: Trace, number: int) -> Step:
    """The innermost that holds a step; between two, the one that comes next."""
    if step := number and Step(trace, number).enclosing_pass:
        return step
    if following := next(trace.find("pass", range(number, len(trace) + 1)), 0):
        return Step(trace, following)
    raise UserError(f"no pass runs at step {number} or after it")


def at_fault(first: FirstRun) -> Step | Translation:
    """The pass that failed, or that left what it should have lowered, or the only one."""
    trace = first.trace
    if found := findings(trace):
        subject = first.subject(found)
        steps = next(each for each in inputs(trace) if subject.step in each)
        if step := _failed_pass(trace, steps, subject.step):
            return step
        if subject.kind == "error" and (translation := _translation(trace, steps)):
            return translation
        if subject.kind != "error":
            with suppress(UserError):
                return pass_at(trace, subject.step)
    passes = [each for each in trace.find("pass") if not trace.parent_of(each)]
    if len(passes) == 1:
        return Step(trace, passes[0])
    why = "no pass failed" if found else doubt(trace) or "the run is clean"
    raise UserError(f"{why}, so name a pass with --step N; `rewritedbg steps` lists them")


def outwards(step: Step | None) -> Iterator[Step]:
    """A pass, and those that run it."""
    while step:
        yield step
        step = step.parent and step.parent.enclosing_pass


def _failed_pass(trace: Trace, steps: range, near: int) -> Step | None:
    """The innermost. One whose failure another pass got over does not count."""
    numbers = [*trace.find("pass", steps, outcome="failed")]
    numbers += (
        each
        for each in trace.find("pass", steps, outcome="unknown")
        # Of a pass in a log, it is known only whether another followed.
        if "outcomes" not in trace.header.missing or trace.last_within(each) == steps[-1]
    )
    chains = [list(outwards(Step(trace, each))) for each in numbers]
    fatal = [chain for chain in chains if {each.number for each in chain} <= set(numbers)]
    best = max(fatal, key=lambda c: (near in c[-1].span, c[0].number), default=None)
    return best[0] if best else None


def _translation(trace: Trace, steps: range) -> Translation | None:
    said = [each.message for each in trace.each(ev.Diagnostic, steps) if each.severity == "error"]
    last = Snapshot(trace, steps[-1])
    if said and last.root and "ir" not in trace.header.missing:
        is_lowered = any(trace.op_name(op) == "llvm.func" for op in last.walk(last.root))
        if is_lowered and not any(re.search(r"CHECK|FileCheck", each) for each in said):
            return Translation(last, "\n".join(said))
    return None
