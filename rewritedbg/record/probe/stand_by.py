"""Stands by to take down the logs of programs that turn out to be closed to the probe."""

from __future__ import annotations

import os
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, NamedTuple

from rewritedbg.record.probe.admission import Visitor
from rewritedbg.record.probe.run import Run
from rewritedbg.record.source import Source
from rewritedbg.trace import events as ev

if TYPE_CHECKING:
    from rewritedbg.record.logs.outline import Item
    from rewritedbg.record.logs.tap import LogTap


class _Logged(NamedTuple):
    visitor: Visitor
    tap: LogTap
    stderr: Path


class StandBy:
    """What reads logs is imported only once there is one."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._logged: list[_Logged] = []
        self.saw_death = self.saw_error = False

    def command(self, visitor: Visitor, folder: Path) -> list[str]:
        """What to run in a program's place. Raises `UserError` if it can write no log."""
        from rewritedbg.record.logs import tee
        from rewritedbg.record.logs.tap import LogTap, size_of_inputs

        process, own_folder = visitor.process, Path(mkdtemp(dir=folder))
        arguments, tap = process.arguments[1:], LogTap(self._source, own_folder)
        size = size_of_inputs(process.directory, [*arguments, process.stdin])
        joins_streams = process.stdout == visitor.stderr != os.devnull
        flags = tap.flags(process.program, arguments, process.environment, size, joins_streams)
        (stderr := own_folder / "stderr").touch()
        self._logged.append(_Logged(visitor, tap, stderr))
        preload = process.environment.get("LD_PRELOAD", "")
        return tee.command(str(stderr), preload, process.program, process.arguments, flags)

    def write(self, run: Run, header: ev.Header) -> None:
        """Adds the logs to a run that has finished, and what they lack to its header."""
        if not self._logged:
            return
        from rewritedbg.record.logs.recording import write_log

        items: list[Item] = []
        for visitor, tap, stderr in self._logged:
            outline, own_header = tap.read(stderr.read_bytes()), tap.header(visitor.kept_out)
            self.saw_death |= bool(outline.last_words)
            self.saw_error |= outline.has_error
            if not run.relay.processes:
                header.producer = own_header.producer
            header.missing |= own_header.missing
            header.notes += (each for each in own_header.notes if each not in header.notes)
            if outline.has_steps:
                number = next(n for n, each in enumerate(run.visitors) if each is visitor)
                items += *run.relay.begin_turn(number), *outline.items
        if items:
            has_actions = any(each.tap.kind == "action-log" for each in self._logged)
            write_log(items, "action-log" if has_actions else "debug-log", [], run.following())

    def close(self) -> None:
        for each in self._logged:
            each.tap.close()
