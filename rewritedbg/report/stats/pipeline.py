"""The passes in the order in which they ran, with their op counts and times."""

from __future__ import annotations

from collections import Counter

from msgspec import Struct, field

from rewritedbg.trace import Step, Trace
from rewritedbg.views.measures import measure_of


class Stage(Struct, kw_only=True):
    """A pass at one place in the pipeline. Its runs on several ops, such as functions, add up."""

    pass_name: str = field(name="pass")
    step: int
    """Of its first run."""
    depth: int
    runs: int = 0
    ops_before: int = 0
    ops_after: int = 0
    microseconds: int = 0
    """With the time of the passes that it runs itself."""


def pipeline(trace: Trace) -> list[Stage]:
    """Of the passes that were measured."""
    stages: dict[object, Stage] = {}
    stage_of: dict[int, int] = {}
    turns = Counter[object]()
    stretch, anchor = 0, ""
    for step in (Step(trace, number) for number in trace.find("pass")):
        if measure := measure_of(step):
            outer = step.parent and step.parent.enclosing_pass
            if not outer and step.op_name != anchor:  # Only runs on like ops share a stage.
                stretch, anchor = step.number, step.op_name
            place = stretch, stage_of.get(outer.number) if outer else 0, step.detail
            turns[place, step.op] += 1
            first = Stage(pass_name=step.detail, step=step.number, depth=step.depth)
            stage = stages.setdefault((place, turns[place, step.op]), first)
            stage_of[step.number] = stage.step
            stage.runs += 1
            stage.ops_before += measure.ops_before
            stage.ops_after += measure.ops_after
            stage.microseconds += measure.microseconds
    return list(stages.values())
