"""Records a command through its log, where there is no probe to find the tool in it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rewritedbg.errors import UserError
from rewritedbg.record.logs.own_output import OwnOutput
from rewritedbg.record.logs.recording import log_header, write_log
from rewritedbg.record.logs.tap import LogTap, size_of_inputs
from rewritedbg.record.process import Command, to_our_stderr
from rewritedbg.record.recording import Progress, Recording
from rewritedbg.record.sharing.messages import shareable
from rewritedbg.record.source import Source
from rewritedbg.record.source_text import sources_of
from rewritedbg.trace import events as ev
from rewritedbg.trace.file import Sink

_LAUNCHERS = ("env", "nice", "time", "timeout", "stdbuf", "taskset")


class LogRecording(Recording):
    def __init__(self, source: Source, why_no_probe: object) -> None:
        if source.case is not None:
            raise UserError(f"--case needs the probe, and {why_no_probe}")
        self._source, self._why_no_probe = source, why_no_probe
        self._command = Command.of(source)
        self._position = _position_of_tool(self._command)
        self._passes_through = False
        self.header = log_header("action-log", source, str(why_no_probe))

    def save(self, path: str | Path) -> tuple[ev.End, Sequence[ev.Event]]:
        self._passes_through = True
        return super().save(path)[0], []  # The tool has spoken.

    def run(self, sink: Sink, progress: Progress) -> ev.End:
        """Raises `UserError` if the tool can write no log either."""
        command, cut = self._command, self._position + 1
        words = command.words
        program = replace(command, words=words[self._position :]).program().absolute()
        with (
            TemporaryDirectory(prefix="rewritedbg-") as folder,
            closing(LogTap(self._source, Path(folder))) as tap,
        ):
            size = size_of_inputs(command.directory, words[cut:]) + len(command.input or b"")
            try:
                flags = tap.flags(str(program), words[cut:], command.environment(), size)
            except UserError as error:
                raise UserError(f"cannot record: {self._why_no_probe}; {error}") from None
            self.header = tap.header(self._why_no_probe)
            self.header.sources = sources_of(command, self._source, [])
            stderr, own_part = bytearray(), bytearray()

            def show(data: bytes) -> None:
                own_part.extend(data)
                if self._passes_through:
                    to_our_stderr(data)

            def take(data: bytes) -> None:
                stderr.extend(data)
                own.take(data)

            own = OwnOutput(flags, words[cut:], show)
            ended = replace(command, words=[*words[:cut], *flags, *words[cut:]]).run(
                {},
                lambda: progress("the tool is writing its log"),
                self._passes_through,
                take,
                writable=[Path(folder)],
            )
            own.finish()
            outline, ended.stderr = tap.read(bytes(stderr)), own_part.decode(errors="replace")
        if not outline.has_steps and not (self._passes_through or ended.cancelled):
            said = f"; it exited with status {ended.code}:\n{ended.last_lines()}" * bool(ended.code)
            raise UserError(f"{program.name} logged no pass and no conversion{said}")
        ending = shareable(ended.events(bool(outline.last_words), outline.has_error), self._source)
        return write_log(outline.items, tap.kind, [ev.Revised(self.header), *ending], sink)


def _position_of_tool(command: Command) -> int:
    """Past a launcher and its options, as in `env X=1 nice mlir-opt`."""
    command.program()
    for position, word in enumerate(command.words):
        if Path(word).name not in _LAUNCHERS:
            with suppress(UserError):
                replace(command, words=[word]).program()
                return position
    return 0
