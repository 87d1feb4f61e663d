"""Records a command, with the probe inside each of its processes that has MLIR."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from rewritedbg import __version__
from rewritedbg.errors import UserError, did_you_mean
from rewritedbg.record.backlog import Backlog
from rewritedbg.record.ending import Ended
from rewritedbg.record.given import Given
from rewritedbg.record.lit_results import LitResults
from rewritedbg.record.probe.build import built_probe
from rewritedbg.record.probe.run import Run, Write, with_gate
from rewritedbg.record.probe.stand_by import StandBy
from rewritedbg.record.process import Command, to_our_stderr
from rewritedbg.record.recording import Progress, Recording
from rewritedbg.record.sharing.messages import shareable
from rewritedbg.record.sharing.variables import shown_command
from rewritedbg.record.source import Source
from rewritedbg.record.source_text import sources_of
from rewritedbg.trace import events as ev
from rewritedbg.trace.file import Sink, decode, encode, writing_bytes
from rewritedbg.trace.pattern_names import expression_for, short_name


def probe_header(source: Source) -> ev.Header:
    header = ev.Header(
        producer="probe",
        producer_version=__version__,
        command=shown_command(source),
        disabled=list(source.disabled),
    )
    limits = {"pass": source.only_pass.lstrip("-"), "function": source.only_function.lstrip("@")}
    if kept := " of ".join(f"the {what} {name}" for what, name in limits.items() if name):
        header.missing["verdicts"] = f"only {kept} was recorded; record it all to see more"
    return header


class ProbeRecording(Recording):
    """Raises `NoProbe` where there can be no probe."""

    def __init__(self, source: Source, command: Command) -> None:
        self._source, self._command = source, command
        command.program()
        self._built = built_probe()
        self.header = probe_header(source)

    def run(self, sink: Sink, progress: Progress) -> ev.End:
        return self._record(lambda data: sink(decode(data)), progress, pass_through=False)

    def _collect(self, backlog: Backlog, progress: Progress) -> None:
        self._record(backlog.add_lines, progress, pass_through=False)

    def save(self, path: str | Path) -> tuple[ev.End, Sequence[ev.Event]]:
        with writing_bytes(path, self.header) as write:
            return self._record(
                write, lambda _: None, pass_through=True
            ), []  # The tool has spoken.

    def count(self) -> ev.End:
        """Run it only for `counters` and `ended`: the events are dropped unread."""
        return self._record(lambda _: None, lambda _: None, pass_through=False)

    def _record(self, write: Write, progress: Progress, pass_through: bool) -> ev.End:
        if self._source.case is None:
            return self._run(Given(self._command), write, progress, pass_through)
        from rewritedbg.record.one_case import with_one_case

        with with_one_case(self._command, self._source.case) as given:
            end = self._run(
                given, lambda data: write(given.restored_events(data)), progress, pass_through
            )
        for process in self.processes:
            given.restore(process)
        return end

    def _run(self, given: Given, write: Write, progress: Progress, pass_through: bool) -> ev.End:
        command = given.command
        with (
            closing(StandBy(self._source)) as logs,
            Run.opened(self._built, self._source, logs.command, write) as run,
        ):
            tests = LitResults(command, run.folder)
            ended = command.run(
                {**with_gate(command.environment(), run.folder), **tests.variables()},
                lambda: progress(f"{run.forward():,} steps recorded"),
                pass_through,
                (lambda data: to_our_stderr(given.restored_bytes(data))) if pass_through else None,
                workers=run.writers,
                writable=[run.folder],
                steps=lambda: None if (now := run.counters()).error else now.steps,
            )
            run.finish()
            self.counters, self.ended = run.counters(), ended
            logs.write(run, self.header)
            tests.read(run.relay.processes)
        ended.stderr, self.header.run_lines = (
            given.restored(ended.stderr + tests.stderr),
            tests.commands,
        )
        died, has_error = run.died_at_work or logs.saw_death, run.has_error or logs.saw_error
        self.processes = run.relay.processes
        run.describe(self.header)
        if self.processes:
            texts = sources_of(command, self._source, self.processes)
            self.header.sources = {given.restored(name): text for name, text in texts.items()}
        *last, end = shareable(ended.events(died, has_error), self._source)
        assert isinstance(end, ev.End)
        for crash in (each for each in last if isinstance(each, ev.Crash)):
            run.place(crash)
        # `record` stands in for the tool in a build, so a run with no pass is no error there.
        if end.status in ("succeeded", "failed") and (self.processes or not pass_through):
            self._check(ended, run)
        elif not (self.processes or ended.code):
            self.header.notes.append(run.why_empty(self._command.words[0]))
        write(encode([ev.Revised(self.header), *last, end]))
        return end

    def _check(self, ended: Ended, run: Run) -> None:
        """Raises `UserError` if the run did not come to what was asked for."""
        name, failure = self._command.words[0], ended.failure()
        if not self.processes and ended.code and not run.kept_out:
            raise UserError(f"{name} failed before any pass ran:\n{failure}".strip())
        problems = unmatched_names(self._source, run) if self.processes else [run.why_empty(name)]
        for message in problems:
            raise UserError(message + f"\nnote: the run failed:\n{failure}" * bool(ended.code))


def unmatched_names(source: Source, run: Run) -> Iterator[str]:
    """What to say of each name in the options that nothing in the run had."""
    seen = run.relay.names
    wanted = {"pass": source.only_pass.lstrip("-"), "function": source.only_function.lstrip("@")}
    for kind, name in wanted.items():
        if name and name not in seen[kind]:
            yield f"no {kind} of this run is called '{name}'{did_you_mean(name, seen[kind])}"
    for name in source.disabled:
        if not any(map(re.compile(expression_for(name)).match, seen["pattern"])):
            hint = did_you_mean(name, set(map(short_name, seen["pattern"])))
            yield f"no pattern of this run's conversions is called '{name}'{hint}"
