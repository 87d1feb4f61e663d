"""Where a reduction begins: the IR, what runs it, and what must stay true."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rewritedbg.errors import UserError
from rewritedbg.ir import Module
from rewritedbg.ir.syntax.reader import read
from rewritedbg.ir.text import cases, print_module
from rewritedbg.record.recording import Progress
from rewritedbg.report.ir_text import module_of
from rewritedbg.report.why import Finding, doubt, findings
from rewritedbg.report.why.pipes import inputs
from rewritedbg.rerun.first_run import FirstRun, likeness
from rewritedbg.rerun.reduce.goals import FailsTest, Goal, SameError, SameFinding
from rewritedbg.rerun.reduce.setups import OwnCommand, Passes, Setup, pipelines
from rewritedbg.rerun.reduce.stand_in import StandIn
from rewritedbg.rerun.repro.at_hand import AtHand
from rewritedbg.rerun.repro.choice import at_fault, outwards
from rewritedbg.rerun.repro.dumps import generic_input
from rewritedbg.rerun.repro.isolation import isolations, names_in
from rewritedbg.rerun.repro.making import reproducer
from rewritedbg.rerun.runs import Rerun, Unrepeatable
from rewritedbg.rerun.tool_runs import ToolRerun
from rewritedbg.trace import Snapshot, Step, Trace

_LEAST_SECONDS, _SLOWER = 10, 10
"""A cut may make a pass loop, so each rerun has a time limit: so many times the first run's."""


class Start(NamedTuple):
    module: Module
    setup: Setup
    goal: Goal
    at_hand: AtHand
    locations: bool
    """Whether the failure needs them."""
    remark: str = ""


def start_of(
    first: FirstRun, test: str | None = None, opt: str = "", progress: Progress = lambda _: None
) -> Start:
    """Raises `UserError` if there is nothing to reduce, or no way to run it again."""
    if first.trace.header.lowers_calls:
        raise UserError("reduce works on MLIR; for LLVM IR, use llvm-reduce")
    if not first.is_live:
        raise UserError("reduce reruns its source, so it takes FILE [PASS…] or -- TOOL ARG…")
    starts = _Starts(first, opt, progress)
    return starts.for_test(test) if test else starts.for_finding()


class _Starts:
    def __init__(self, first: FirstRun, opt: str, progress: Progress) -> None:
        self._first, self._opt, self._progress = first, opt, progress
        taken = time.time() - first.recording.started
        self._limit = first.source.time_limit or max(_LEAST_SECONDS, _SLOWER * taken)

    def for_finding(self) -> Start:
        """The input itself, if the command can be run on another. Else the IR further on."""
        first, found = self._first, findings(self._first.trace)
        if not found:
            why = doubt(first.trace) or "the run is clean"
            raise UserError(
                f"there is nothing to reduce: {why}\nnote: for wrong code, give --test COMMAND"
            )
        finding = first.subject(found)
        why = "the failure does not recur when the input is printed as MLIR and run again"
        try:
            run = first.rerun(found).changed(keep_constants=True, time_limit=self._limit)
            if start := self._from_input(*first.reproduced(run, finding)):
                start.goal.headline = finding.headline
                return start
        except Unrepeatable as error:
            why = str(error)
        self._progress("taking the pass out of its pipeline")
        for way in (self._from_pass, self._from_pipeline, self._in_own_process):
            if start := way(finding):
                return start
        raise UserError(
            f"cannot reduce, since {why}; nor does the pass fail in the same way by itself\n"
            "note: name the tool that has this compiler's passes with --opt TOOL"
        )

    def for_test(self, test: str) -> Start:
        first = self._first
        why = "its input is not one MLIR module"
        try:
            run = first.rerun_at(1).changed(keep_constants=True, time_limit=self._limit)
            for each in first.settings(run, 1) if run.source.file else ():
                with suppress(UserError):
                    trace = each.trace()
                    if len(inputs(trace)) > 1:
                        raise Unrepeatable("it has several cases; take one with --case N")
                    module = next(_modules(each, trace, 0), None)
                    setup = OwnCommand(each.changed(keep_constants=first.source.keep_constants))
                    if module and len(setup.rerun(print_module(module, generic=True)).trace()):
                        break
            else:
                raise Unrepeatable(why)
        except Unrepeatable as error:
            raise UserError(
                f"cannot reduce with --test, since {error}\n"
                "note: `rewritedbg bisect` finds the pass, and `rewritedbg repro --step N` writes "
                "its IR and a command to reduce"
            ) from None
        assert module
        text, at_hand = print_module(module, generic=True), self._at_hand(1)
        opt = next((e for e in at_hand.opts(names_in(module)) if at_hand.is_own(e)), None)
        passes = max(pipelines(trace, inputs(trace)[0], each), key=len, default=())
        whole = Passes(opt, passes) if opt else None
        return Start(module, setup, FailsTest(test, setup, text, whole), at_hand, locations=False)

    def _from_input(self, run: Rerun, trace: Trace, again: Finding) -> Start | None:
        if not run.source.file:
            return None
        setup = OwnCommand(run.changed(keep_constants=self._first.source.keep_constants))
        starts = (self._start(each, setup, again) for each in _modules(run, trace, again.step))
        return next(filter(None, starts), None)

    def _from_pass(self, finding: Finding) -> Start | None:
        first = replace(self._first, source=replace(self._first.source, time_limit=self._limit))
        try:
            made = reproducer(first, opt=self._opt, progress=self._progress)
        except UserError:
            return None
        module, setup = made.isolated.module, Passes(made.opt, made.isolated.passes)
        if made.verdict != "Checked" or not module:
            return None
        remark = made.origin.replace("The IR", "Reduced from the IR")
        if not setup.passes:
            goal = SameError(setup, print_module(module, generic=True))
            return Start(module, setup, goal, self._at_hand(finding.step), False, remark)
        start = self._start(module, setup, finding, is_checked=finding.kind not in _SILENT)
        return start and start._replace(remark=remark)

    def _from_pipeline(self, finding: Finding) -> Start | None:
        """What one pass leaves behind may show only after the others."""
        trace = self._first.trace
        steps = next(each for each in inputs(trace) if finding.step in each)
        for module in _modules(None, trace, finding.step):
            for opt in self._at_hand(finding.step).opts(names_in(module)):
                for passes in pipelines(trace, steps):
                    if start := self._start(module, Passes(opt, passes), finding):
                        return start
        return None

    def _in_own_process(self, finding: Finding) -> Start | None:
        at_hand, subject = self._at_hand(finding.step), None
        with suppress(UserError):
            subject = at_fault(self._first)
        if not (at_hand.process and isinstance(subject, Step) and subject.op):
            return None
        *_, step = outwards(subject)
        self._progress(f"running {step.detail} in the compiler's own process")
        for isolated in isolations(step):
            usual = at_hand.unrun(isolated.names, ())
            opt = StandIn(at_hand.process, step, at_hand.settings, usual)
            assert isolated.module
            if start := self._start(isolated.module, Passes(opt, isolated.passes), finding):
                remark = (
                    f"Reduced from the IR before {isolated.passes[0].name}, inside {opt.name}. The "
                    f"RUN line is unchecked, since no {usual.name} at hand has that pass."
                )
                return start._replace(remark=remark)
        return None

    def _start(
        self, module: Module, setup: Setup, finding: Finding, is_checked: bool = False
    ) -> Start | None:
        """If the finding recurs. With `is_checked`, the pass is known to fail as it did, and a
        finding may differ only for want of the passes before it."""
        for locations in (False, True):
            run = setup.rerun(print_module(module, generic=True, locations=locations))
            try:
                trace = run.trace()
            except UserError:
                return None
            found = findings(trace)
            like = [each for each in found if likeness(each) == likeness(finding)]
            like.sort(key=lambda each: each.cause != finding.cause)
            if again := next(iter(like or found * (is_checked and locations)), None):
                goal = SameFinding(run, trace, again)
                goal.headline = finding.headline
                return Start(module, setup, goal, self._at_hand(finding.step), locations)
        return None

    def _at_hand(self, step: int) -> AtHand:
        first = self._first
        source = replace(first.recording.settled or first.source, time_limit=self._limit)
        return AtHand(source, first.process(step), self._opt)


_SILENT = ("leftover-op", "leftover-cast", "misuse")


def _modules(run: Rerun | None, trace: Trace, step: int) -> Iterator[Module]:
    """The input that a step belongs to. Where the trace has no IR, each case that it may be."""
    start = Snapshot(trace, next(each.start for each in inputs(trace) if step in each))
    if start.root and "ir" not in trace.header.missing:
        yield module_of(start)
    elif isinstance(run, ToolRerun):
        text = generic_input(run)
        for span in cases(text):
            with suppress(UserError):
                yield read(text, run.source.file, *span)
