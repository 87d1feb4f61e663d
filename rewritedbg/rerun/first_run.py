"""Finds, in the run that the user asked for, the part that is safe to make again.

That is the engine's work, or one MLIR process as the recorder saw it. What a trace names is never
run.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from rewritedbg.errors import UserError
from rewritedbg.record.confinement import can_confine
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.recording import Recording
from rewritedbg.record.source import Source
from rewritedbg.report.ir_text import module_text
from rewritedbg.report.why import Finding, findings
from rewritedbg.report.why.pipes import inputs
from rewritedbg.rerun.runs import EngineRerun, Rerun, Unrepeatable
from rewritedbg.rerun.tool_runs import ToolRerun, with_its_readers
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev

R = TypeVar("R", bound=Rerun)


class Failure(NamedTuple):
    run: Rerun
    trace: Trace
    finding: Finding


@dataclass(frozen=True)
class FirstRun:
    source: Source
    recording: Recording
    trace: Trace

    def subject(self, found: Sequence[Finding]) -> Finding:
        """The first finding, unless that is only a later program's complaint at what was left."""
        is_complaint = found[0].kind == "error" and not found[0].op
        is_left = len(found) > 1 and found[1].kind in ("leftover-op", "leftover-cast")
        return found[1] if is_complaint and is_left and len(inputs(self.trace)) == 1 else found[0]

    @property
    def is_live(self) -> bool:
        """Whether it was made just now, and is no saved trace or log."""
        return bool(self.source.tool or self.recording.settled)

    @property
    def options(self) -> Source:
        """For one process. Our standard input was its own only if there is no other."""
        return (
            self.source if len(self.recording.processes) == 1 else replace(self.source, data=None)
        )

    def process(self, step: int) -> MlirProcess | None:
        """The one that made a step, if that is known."""
        number, processes = self.process_at(step)[0], self.recording.processes
        return processes[number - 1] if 0 < number <= len(processes) else None

    def rerun(self, found: Sequence[Finding]) -> Rerun:
        """The part in which the `subject` lies. Raises `Unrepeatable`."""
        subject = self.subject(found)
        steps = self.process_at(subject.step)[1]
        has_all = subject is found[0] and all(each.step in steps for each in found)
        # A later program that refused an op is not run again, so the whole is not vouched for.
        is_refused = any(each.origin == "stderr" for each in self.trace.each(ev.Diagnostic))
        return self.rerun_at(subject.step, has_all and not (is_refused and subject.op))

    def rerun_at(self, step: int, has_all: bool = False) -> Rerun:
        """The part that made a step. `has_all` is whether every finding lies in that part."""
        if self.recording.settled:
            return EngineRerun(self.recording.settled)
        if not self.source.tool:
            raise Unrepeatable("a saved trace or a log is never rerun")
        processes = self.recording.processes
        if not (own := self.process(step)):
            raise Unrepeatable("it is not known which process of the command ran MLIR")
        process = with_its_readers(own, processes)
        is_decisive = has_all and process is processes[-1]
        return ToolRerun.of(process, self.options, self.source.tool * is_decisive)

    def reproduced(self, run: Rerun, finding: Finding) -> Failure:
        """A rerun proves nothing until, unchanged, it has failed as the first run did."""
        for each in self.settings(run, finding.step):
            try:
                trace = each.trace()
            except Unrepeatable:
                raise
            except UserError:
                continue
            for again in findings(trace):
                # An error may be a later program's complaint at what this one only left.
                is_left = finding.op and (again.op, again.cause) == (finding.op, finding.cause)
                if is_left or likeness(again) == likeness(finding):
                    return Failure(each, trace, again)
        who = "the tool" if run.source.tool else "the engine"
        raise Unrepeatable(
            f"{who} does not fail in the same way when it is run again by itself, in a scratch "
            "folder"
        )

    def settings(self, run: R, step: int) -> Iterator[R]:
        """A pipe is spent, and a file may be gone or written over; then the trace has the input."""
        if not isinstance(run, ToolRerun):
            yield run
            return
        places = [run, *[replace(run, in_place=True)] * can_confine()]
        is_untouched = run.has_input(unchanged_since=self.recording.started)
        if is_untouched:
            yield from places
        if run.source.file and (text := self._recorded_input(step)):
            yield from (each.changed(text=text) for each in places)
        if run.has_input() and not is_untouched:  # The trace may lack its large constants.
            yield from places

    def process_at(self, step: int) -> tuple[int, range]:
        """The number of the process that made a step, and its steps around that one."""
        number, start = 1, 0
        for before, process in self.trace.all(ev.Process):
            if before and before >= step:
                return number, range(start, before + 1)
            number, start = process.number, before + bool(before)
        return number, range(start, len(self.trace) + 1)

    def _recorded_input(self, step: int) -> str:
        _, steps = self.process_at(step)
        starts = {steps.start, *(each.start for each in inputs(self.trace) if each.start in steps)}
        states = [Snapshot(self.trace, each) for each in sorted(starts)]
        if "ir" in self.trace.header.missing or not all(each.root for each in states):
            return ""
        return "\n// -----\n".join(map(module_text, states))


def likeness(finding: Finding) -> object:
    """An op's cause may lie in an earlier process. Without an op, it is all there is to go by."""
    return finding.kind, finding.op or finding.cause
