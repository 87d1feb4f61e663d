"""A run that can be changed and made again, with nothing written outside a scratch folder."""

from __future__ import annotations

import io
from abc import ABC, abstractmethod
from contextlib import redirect_stderr
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from rewritedbg.errors import UserError
from rewritedbg.record.confinement import can_confine, confined
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.ending import Ended
from rewritedbg.record.recording import Progress
from rewritedbg.record.source import Source
from rewritedbg.report.ir_text import module_text
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev


class Unrepeatable(UserError):
    """Why a run cannot safely be made again."""


class Output(NamedTuple):
    ended: Ended
    printed: bytes
    """What its `-o` file holds, or else its standard output."""


def raise_if_interrupted(end: ev.End | None) -> None:
    if end and end.status == "cancelled" and not end.timed_out:
        raise KeyboardInterrupt


@dataclass(frozen=True)
class Rerun(ABC):
    source: Source
    """Its `text`, if set, stands in for the input."""

    def changed(self, **fields: Any) -> Self:
        return replace(self, source=replace(self.source, **fields))

    @property
    def words(self) -> tuple[str, ...]:
        """Those that hold its passes."""
        return self.source.tool or self.source.flags

    def with_words(self, words: tuple[str, ...]) -> Self:
        return self.changed(tool=words) if self.source.tool else self.changed(flags=words)

    @abstractmethod
    def record(self, progress: Progress) -> Trace:
        """Raises `UserError` if it cannot be run."""

    def trace(self) -> Trace:
        """As `record`, but quiet, and it raises `KeyboardInterrupt` if it is interrupted."""
        with redirect_stderr(io.StringIO()):  # The user's patterns have had their say once.
            trace = self.record(lambda _: None)
        raise_if_interrupted(trace.end)
        return trace

    @abstractmethod
    def output(self) -> Output:
        """Run it for what it prints. Raises as `trace` does."""

    @abstractmethod
    def command(self) -> str:
        """What the user would type for it."""


class EngineRerun(Rerun):
    def record(self, progress: Progress) -> Trace:
        def work() -> Trace:
            return recording_of(self.source).trace(progress)

        # The engine writes nothing, but the user's Python may.
        return confined(work, []) if self.source.patterns and can_confine() else work()

    def output(self) -> Output:
        trace = self.changed(keep_constants=True).trace()
        if not trace.end or trace.end.status != "succeeded":
            return Output(Ended(1, None, ""), b"")
        return Output(Ended(0, None, ""), module_text(Snapshot(trace, len(trace))).encode())

    def command(self) -> str:
        return f"rewritedbg opt {self.source}"
