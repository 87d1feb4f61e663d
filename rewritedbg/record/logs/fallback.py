"""Records a command that the probe cannot enter, through the best log that its tool can write."""

from __future__ import annotations

import os
import re
import select
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rewritedbg.errors import UserError
from rewritedbg.record.ending import Ended
from rewritedbg.record.kinds import refuse_options
from rewritedbg.record.logs.own_output import OwnOutput
from rewritedbg.record.logs.recognition import Kind, Log
from rewritedbg.record.logs.recording import log_header, read_log, write_log
from rewritedbg.record.process import Command
from rewritedbg.record.recording import Progress, Recording
from rewritedbg.record.source import Source
from rewritedbg.record.source_text import sources_of
from rewritedbg.trace import events as ev
from rewritedbg.trace.file import Sink

_HELP_SECONDS = 30
_QUIET_SECONDS = 0.02
_LARGE_INPUT = 1 << 17
_LAUNCHERS = ("env", "nice", "time", "timeout", "stdbuf", "taskset")
_LACKING: dict[Kind, str] = {
    "debug-log": "its debug log, which lacks the value mapping, type answers and casts",
    "action-log": "its action log, which lacks verdicts, outcomes, reasons, the mapping and casts",
}


class LogRecording(Recording):
    """Raises `UserError` if the tool can write no log either."""

    def __init__(self, source: Source, why_no_probe: object) -> None:
        self._command = command = Command.of(source)
        self._position = _position_of_tool(command)
        tool = replace(command, words=command.words[self._position :])
        self._name = tool.program().name
        listing, given = _help_of(tool), _flags_among(tool.words)
        offered = set(re.findall(r"(?m)^  --?([\w-]+)", listing))
        self._kind: Kind = "debug-log" if "debug-only" in offered else "action-log"
        if "debug-only" not in offered and "log-actions-to" not in offered:
            raise UserError(
                f"cannot record: {self._name} has neither --debug-only nor --log-actions-to, and "
                f"{why_no_probe}"
            )
        if self._kind == "action-log" and "log-actions-to" in given:
            raise UserError(
                f"{self._name} can only be recorded through --log-actions-to, which the command "
                "already has; leave it out, or open that log with: rewritedbg LOG"
            )
        what = f"a tool that the probe cannot enter ({why_no_probe})"
        refuse_options(source, what, "directory", "keep_constants")
        self._flags = _helpful_flags(offered, given)
        if self._kind == "debug-log" and "debug" not in given:
            # The patterns' names come with a dump after each, unless a level can be asked for.
            names = ",pattern-application:1" * ("type[:level]" in listing)
            self._flags.append(f"--debug-only=dialect-conversion{names}")
        self._passes_through = False
        self.header = log_header(self._kind, source, str(why_no_probe))
        self.header.sources = sources_of(command, source, [])
        self.header.notes = [f"recorded through {_LACKING[self._kind]}; {why_no_probe}"]

    def save(self, path: str | Path) -> tuple[ev.End, Sequence[ev.Event]]:
        self._passes_through = True
        return super().save(path)[0], []  # The tool has spoken.

    def run(self, sink: Sink, progress: Progress) -> ev.End:
        stderr, actions = bytearray(), bytearray()
        is_small = sum(map(len, self.header.sources.values())) < _LARGE_INPUT
        with _channel(actions.extend, unbuffered=is_small) as channel:
            ended = self._run(channel, stderr, lambda: progress("the tool is writing its log"))
        outline = read_log([bytes(stderr), bytes(actions)], Log(self._kind, ""), lambda _: None)
        ending = ended.events(bool(outline.last_words), outline.has_error)
        if not outline.has_steps and not (self._passes_through or ended.cancelled):
            said = f"; it exited with status {ended.code}:\n{ended.last_lines()}" * bool(ended.code)
            raise UserError(f"{self._name} logged no pass and no conversion{said}")
        return write_log(outline, self._kind, ending, sink)

    def _run(self, channel: str, stderr: bytearray, tick: Callable[[], object]) -> Ended:
        flags = self._flags + [f"--log-actions-to={channel}"] * (self._kind == "action-log")
        words, cut = self._command.words, self._position + 1
        own = OwnOutput(flags, words[cut:], self._passes_through)

        def on_stderr(data: bytes) -> None:
            stderr.extend(data)
            own.take(data)

        command = replace(self._command, words=[*words[:cut], *flags, *words[cut:]])
        ended = command.run({}, tick, self._passes_through, on_stderr)
        return replace(ended, stderr=own.finish())


def _position_of_tool(command: Command) -> int:
    """Past a launcher and its options, as in `env X=1 nice mlir-opt`."""
    command.program()
    for position, word in enumerate(command.words):
        if Path(word).name not in _LAUNCHERS:
            with suppress(UserError):
                replace(command, words=[word]).program()
                return position
    return 0


def _help_of(tool: Command) -> str:
    """It is asked in an empty folder, in case it is a script that does its work regardless."""
    with (
        TemporaryDirectory(prefix="rewritedbg-") as folder,
        suppress(OSError, subprocess.TimeoutExpired),
    ):
        return subprocess.run(
            [tool.program().absolute(), "--help-hidden"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_HELP_SECONDS,
        ).stdout
    return ""


def _flags_among(words: Sequence[str]) -> set[str]:
    return {word.lstrip("-").partition("=")[0] for word in words if word.startswith("-")}


def _helpful_flags(offered: set[str], given: set[str]) -> list[str]:
    """Threads would shuffle the lines. Dumps bring the IR, and the passes' names."""
    wanted = ["mlir-disable-threading"]
    if not any(each.startswith("mlir-print-ir-") for each in given):
        wanted.append("mlir-print-ir-before-all")
    return [f"--{each}" for each in wanted if each in offered - given]


@contextmanager
def _channel(take: Callable[[bytes], object], unbuffered: bool) -> Iterator[str]:
    """A path for the tool to write to.

    LLVM buffers all but a terminal, and a crash loses the buffer. A terminal is ten times slower.
    """
    try:
        import tty
    except ImportError:  # Python may be built without termios.
        unbuffered = False
    ours, theirs = os.openpty() if unbuffered else os.pipe()
    if unbuffered:
        tty.setraw(theirs)
    else:
        os.set_inheritable(theirs, True)
    has_ended = threading.Event()

    def drain() -> None:
        # There is no end of file to wait for: a child of the tool may outlive it.
        while True:
            was_over = has_ended.is_set()
            if select.select([ours], [], [], _QUIET_SECONDS)[0]:
                take(os.read(ours, 1 << 16))
            elif was_over:
                return

    thread = threading.Thread(target=drain, daemon=True)
    thread.start()
    try:
        yield os.ttyname(theirs) if unbuffered else f"/dev/fd/{theirs}"
    finally:
        has_ended.set()
        thread.join()
        os.close(theirs)
        os.close(ours)
