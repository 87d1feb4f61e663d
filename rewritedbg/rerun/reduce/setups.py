"""A way to run any IR: the user's own command, or an opt tool with some passes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from rewritedbg.rerun.repro.at_hand import as_typed
from rewritedbg.rerun.repro.dumps import pipeline_of
from rewritedbg.rerun.repro.opts import TEST_FILE, Opt, run_line
from rewritedbg.rerun.repro.pipelines import Pipeline, Placed
from rewritedbg.rerun.runs import Rerun
from rewritedbg.rerun.tool_runs import ToolRerun
from rewritedbg.trace import Step, Trace


@dataclass(frozen=True)
class OwnCommand:
    run: Rerun

    def rerun(self, text: str) -> Rerun:
        return self.run.changed(text=text, case=None)

    def run_line(self) -> str:
        source = self.run.source
        words = source.tool or ("rewritedbg", "opt", *self.rerun("").source.arguments())
        spelled = [TEST_FILE if each == source.file else each for each in words]
        if os.path.isabs(spelled[0]):
            spelled[0] = as_typed(os.path.normpath(spelled[0]))
        return run_line([*spelled, *[TEST_FILE] * (TEST_FILE not in spelled)])


@dataclass(frozen=True)
class Passes:
    opt: Opt
    passes: Pipeline

    def rerun(self, text: str) -> Rerun:
        return self.opt.rerun(text, self.passes)

    def run_line(self) -> str:
        return self.opt.run_line(self.passes)


Setup = OwnCommand | Passes


def pipelines(trace: Trace, steps: range, run: Rerun | None = None) -> Iterator[Pipeline]:
    """Those that may do what a run did in some steps, the shortest first."""
    if "ir" not in trace.header.missing:
        ran = [Step(trace, each) for each in trace.find("pass", steps)]
        outer = [each for each in ran if not each.depth]
        inner = [each for each in ran if not any(trace.find("pass", each.span[1:]))]
        yield from dict.fromkeys(
            map(_placed, [filter(_mattered, inner), filter(_mattered, outer), outer])
        )
    if isinstance(run, ToolRerun):
        yield pipeline_of(run)


def _mattered(step: Step) -> bool:
    return step.outcome != "succeeded" or step.trace.changes_ir(step.span)


def _placed(steps: Iterable[Step]) -> Pipeline:
    """A nested pipeline runs once for each op. Its first turn names the passes, and the others add
    only those that are new."""
    passes: list[Placed] = []
    placed = ((Placed.of(each), each.op) for each in steps)
    for _, nest in groupby(placed, lambda each: each[0].anchors):
        known: list[Placed] = []
        for _, turn in groupby(nest, lambda each: each[1]):
            at = 0
            for each, _ in turn:
                if each in known[at:]:
                    at = known.index(each, at) + 1
                else:
                    known.insert(at, each)
                    at += 1
        passes += (each for each in known if each.has_flag)
    return tuple(passes)
