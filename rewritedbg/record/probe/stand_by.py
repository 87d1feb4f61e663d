"""Stands by to take down the log of a program that turns out to be closed to the probe."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rewritedbg.errors import UserError
from rewritedbg.record.probe.admission import Visitor
from rewritedbg.record.process import to_our_stderr
from rewritedbg.record.source import Source

if TYPE_CHECKING:
    from rewritedbg.record.logs.tap import LogTap


class StandBy:
    def __init__(self, source: Source, pass_through: bool) -> None:
        self._source, self._pass_through = source, pass_through
        self.tap: LogTap | None = None
        """Once a program has been told to write a log."""

    def flags(self, visitor: Visitor, folder: Path) -> Sequence[str]:
        """Raises `UserError` if it cannot be made to write one."""
        from rewritedbg.record.logs.tap import LogTap, size_of_inputs

        if not _is_read_here(visitor.stderr):
            raise UserError("a log would be mixed into its standard error, which is redirected")
        process, tap = visitor.process, self.tap or LogTap(self._source, folder, self._pass_through)
        arguments = process.arguments[1:]
        size = size_of_inputs(process.directory, [*arguments, process.stdin])
        flags = tap.flags(process.program, arguments, process.environment, size)
        self.tap = tap
        return flags

    def take_stderr(self, data: bytes) -> None:
        if self.tap:
            self.tap.take_stderr(data)
        elif self._pass_through:
            to_our_stderr(data)

    def close(self) -> None:
        if self.tap:
            self.tap.close()


def _is_read_here(pipe: str) -> bool:
    def link(number: str) -> str:
        with suppress(OSError):
            return os.readlink(f"/proc/self/fd/{number}")
        return ""

    return pipe.startswith("pipe:") and any(
        link(each) == pipe for each in os.listdir("/proc/self/fd") if int(each) > 2
    )
