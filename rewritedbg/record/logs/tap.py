"""Has a tool write the best log that it can, and takes that down beside its own output."""

from __future__ import annotations

import math
import os
import re
import select
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rewritedbg.errors import UserError
from rewritedbg.record.kinds import refuse_options
from rewritedbg.record.logs.action_log import without_greedy_work
from rewritedbg.record.logs.outline import Outline
from rewritedbg.record.logs.recognition import Kind, Log
from rewritedbg.record.logs.recording import log_header, read_log
from rewritedbg.record.source import Source
from rewritedbg.trace import events as ev

_HELP_SECONDS = 30
_QUIET_SECONDS = 0.02
_LITTLE_WORK = 1 << 14
"""In bytes of input, once for each pass."""
_PASS_FLAG = r"(?m)^ {6}--([\w-]+)"
_LACKING: dict[Kind, str] = {
    "debug-log": "its debug log, which lacks the value mapping, type answers and casts",
    "action-log": "its action log, which lacks verdicts, outcomes, reasons, the mapping and casts",
}


class LogTap:
    """For one process, which must be able to write in `folder`."""

    def __init__(self, source: Source, folder: Path) -> None:
        self._source, self._file = source, folder / "actions"
        self.kind: Kind = "action-log"
        self._channels = ExitStack()

    def flags(
        self,
        program: str,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        input_bytes: int,
        joins_streams: bool = False,
    ) -> list[str]:
        """What to add to a program's arguments. Raises `UserError` if it can write no log.

        With `joins_streams`, a log on standard error could not be told from the program's output.
        """
        name, listing = os.path.basename(program), _help_of(program, environment)
        offered, given = set(re.findall(r"(?m)^  --?([\w-]+)", listing)), _flags_among(arguments)
        if joins_streams:
            offered -= {"debug-only", "mlir-print-ir-before-all"}
        if "debug-only" not in offered and "log-actions-to" not in offered:
            raise UserError(
                f"{name} has neither --debug-only nor --log-actions-to"
                if not joins_streams
                else f"{name} has no --log-actions-to, and its two outputs are joined"
            )
        refuse_options(
            self._source,
            "a tool that the probe cannot enter",
            "case",
            "directory",
            "keep_constants",
            "time_limit",
        )
        self.kind = "debug-log" if "debug-only" in offered else "action-log"
        # Threads would shuffle the lines. Dumps bring the IR and the passes' flags, but LLVM
        # writes them a word at a time, so a long run goes without.
        is_small = max(input_bytes, 1) * _count_of_passes(arguments, listing) < _LITTLE_WORK
        wanted = ["mlir-disable-threading"]
        if is_small and not any(each.startswith("mlir-print-ir-") for each in given):
            wanted.append("mlir-print-ir-before-all")
        flags = [f"--{each}" for each in wanted if each in offered - given]
        if self.kind == "action-log":
            if "log-actions-to" in given:
                raise UserError(
                    f"{name} can only be recorded through --log-actions-to, which the command "
                    "already has; leave it out, or open that log with: rewritedbg LOG"
                )
            flags.append(f"--log-actions-to={self._channel(is_small and not self._source.scratch)}")
        elif "debug" not in given:
            # The patterns' names come with a dump after each, unless a level can be asked for.
            names = ",pattern-application:1" * ("type[:level]" in listing)
            flags.append(f"--debug-only=dialect-conversion{names}")
        return flags

    def close(self) -> None:
        self._channels.close()

    def read(self, stderr: bytes) -> Outline:
        """`stderr` is all that the process wrote there."""
        self.close()
        streams = [stderr, *([without_greedy_work(self._file)] if self._file.exists() else [])]
        return read_log(streams, Log(self.kind, ""), lambda _: None, self._source.keep_constants)

    def header(self, why_no_probe: object) -> ev.Header:
        header = log_header(self.kind, self._source, str(why_no_probe))
        header.notes = [f"recorded through {_LACKING[self.kind]}; {why_no_probe}"]
        return header

    def _channel(self, unbuffered: bool) -> str:
        """LLVM buffers all but a terminal, which is far slower. A crash loses the buffer."""
        (file := self._file).touch()
        if unbuffered:
            with suppress(ImportError, OSError):  # Python may be built without termios.
                copy = self._channels.enter_context(file.open("wb"))
                return self._channels.enter_context(_terminal(copy.write))
        return str(file)


def size_of_inputs(directory: str, words: Sequence[str]) -> int:
    paths = (os.path.join(directory, each) for each in words)
    return sum(os.path.getsize(each) for each in paths if os.path.isfile(each))


def _help_of(program: str, environment: Mapping[str, str]) -> str:
    """It is asked in an empty folder, in case it is a script that does its work regardless."""
    with (
        TemporaryDirectory(prefix="rewritedbg-") as folder,
        suppress(OSError, subprocess.TimeoutExpired),
    ):
        return subprocess.run(
            [program, "--help-hidden"],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_HELP_SECONDS,
        ).stdout
    return ""


def _count_of_passes(arguments: Sequence[str], listing: str) -> float:
    """A pipeline that the tool has a name for may be of any length."""
    passes, _, pipelines = listing.partition("Pass Pipelines:")
    words = re.findall(r"\w[\w-]*", " ".join(arguments))
    single, several = (set(re.findall(_PASS_FLAG, each)) for each in (passes, pipelines))
    return math.inf if several.intersection(words) else max(1, sum(map(single.__contains__, words)))


def _flags_among(words: Sequence[str]) -> set[str]:
    return {word.lstrip("-").partition("=")[0] for word in words if word.startswith("-")}


@contextmanager
def _terminal(take: Callable[[bytes], object]) -> Iterator[str]:
    """The path of one for the tool to write to."""
    import tty

    ours, theirs = os.openpty()
    tty.setraw(theirs)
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
        yield os.ttyname(theirs)
    finally:
        has_ended.set()
        thread.join()
        os.close(theirs)
        os.close(ours)
