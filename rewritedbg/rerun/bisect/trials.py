"""One rerun with rewrites held back, and whether it was good."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from rewritedbg.errors import UserError
from rewritedbg.record.ending import Ended
from rewritedbg.record.probe.recording import ProbeRecording
from rewritedbg.record.probe.spool import Counters
from rewritedbg.record.process import Command
from rewritedbg.record.source import Holding, Source
from rewritedbg.report.why.wording import brief, gist
from rewritedbg.rerun.bisect.narrowing import Verdict
from rewritedbg.rerun.runs import raise_if_interrupted
from rewritedbg.rerun.shell_test import CANNOT_TELL, run_test
from rewritedbg.rerun.subjects import Subject
from rewritedbg.rerun.tool_runs import first_written
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev

ALL = (1 << 32) - 1
"""The count that holds nothing back."""
_ERROR = re.compile(r"(?im)(?:\berror: |^\w*(?:Error|Exception)\b).*")


@dataclass(frozen=True)
class Scope:
    """The rewrites that are counted. All others are let through."""

    holding: Holding
    patterns: tuple[str, ...] = ()

    def applied(self, source: Source, most: int) -> Source:
        disabled = self.patterns or source.disabled
        return replace(source, holding=self.holding._replace(most=most), disabled=disabled)


class Trial(NamedTuple):
    verdict: Verdict
    rewrites: int
    """How many were let through."""
    steps: int
    was_cut_short: bool
    """Whether the tool died, or was stopped."""
    failure: object
    """Equal for runs in which the tool fails in the same way; `None` if it succeeded."""
    remark: str
    """What the tool or the test said, if one failed."""


class Trials:
    def __init__(
        self, subject: Subject, test: str | None, limit: float, tell: Callable[[str], object]
    ) -> None:
        """Runs it once in full. `limit` is in seconds, for each run of the tool and of the test."""
        self.subject, self._test, self._limit, self._tell = subject, test, limit, tell
        self.count = 0
        self._known: dict[tuple[Scope, int], Trial] = {}
        self.whole: Trial | None = None
        self.whole = self.run(Scope(Holding(0)), ALL, "all rewrites")

    def run(self, scope: Scope, most: int, label: str) -> Trial:
        if (scope, most) not in self._known:
            trial = self._known[scope, most] = self._run(scope, most)
            self.count += 1
            self._tell(f"run {self.count}: {label}: {trial.verdict}")
        return self._known[scope, most]

    def traced(self, scope: Scope, most: int) -> tuple[Trace, Counters]:
        """The one rerun whose events are read."""
        with self.subject.prepared() as (source, _):
            recording = self._recording(scope.applied(source, most))
            trace = recording.trace()
        raise_if_interrupted(trace.end)
        return trace, recording.counters

    def leave_as_typed(self) -> None:
        """So that the files which a script writes are not those of a partial compilation."""
        if self.subject.writes_files:
            with self.subject.prepared() as (source, _):
                raise_if_interrupted(self._recording(source).count())

    def _recording(self, source: Source) -> ProbeRecording:
        source = replace(source, time_limit=self._limit)
        return ProbeRecording(source, Command.of(source))

    def _run(self, scope: Scope, most: int) -> Trial:
        with self.subject.prepared() as (source, outputs):
            recording = self._recording(scope.applied(source, most))
            try:
                end = recording.count()
            except UserError as error:
                if not self.whole:
                    raise
                return Trial("skip", 0, 0, False, "refused", str(error))
            raise_if_interrupted(end)
            remark = _first_error(recording.ended)
            failure = _failure(end, remark)
            verdict: Verdict = "bad" if failure else "good"
            if failure and self.whole and failure != self.whole.failure:
                verdict = "skip"
            elif self._test:
                assert source.stdout
                verdict, remark = self._tested(self._test, [*outputs, source.stdout])
        now, was_cut_short = recording.counters, end.status in ("crashed", "cancelled")
        return Trial(verdict, now.rewrites, now.steps, was_cut_short, failure, remark)

    def _tested(self, test: str, outputs: Sequence[Path]) -> tuple[Verdict, str]:
        ended = run_test(test, first_written(outputs), self._limit, is_first=not self.whole)
        if ended.cancelled:
            return "bad", "the test reached the time limit"
        verdict: Verdict = "skip" if ended.code == CANNOT_TELL else "bad" if ended.code else "good"
        return verdict, ended.last_lines(3)


def _first_error(ended: Ended) -> str:
    error = None if ended.cancelled else _ERROR.search(ended.stderr)
    return brief(error[0]) if error else ""


def _failure(end: ev.End, said: str) -> object:
    """An op's name stays in the first error: to fail on another op is to fail otherwise."""
    if end.status == "succeeded":
        return None
    return end.status, end.exit_code, gist(said), re.findall(r"'(\w+\.[\w.]+)'", said)[:1]
