"""Has gdb follow an attempt that waits, and reads what in_gdb.py saw."""

from __future__ import annotations

import os
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import msgspec
from msgspec import Struct

from rewritedbg.record.probe.sites.plumbing import PLUMBING_FILES, short_function
from rewritedbg.record.probe.stop import Waiting
from rewritedbg.record.recording import Progress
from rewritedbg.rerun.runs import Unrepeatable
from rewritedbg.trace.events import Frame

_SECONDS = 60
"""For following, once gdb has read the symbols."""
_TICK_SECONDS = 0.1
_SETTINGS = ("auto-load off", "debuginfod enabled off", "may-call-functions off")


class Move(Struct):
    """What an instruction did. Most do nothing of note, and have no move."""

    kind: Literal["line", "compare", "branch", "call", "cleanup", "canary"]
    """`line` only begins one, `cleanup` calls a destructor, `canary` checks the stack."""
    frames: list[Frame]
    """The user's, innermost first. A branch and a helper's call have those inlined too."""
    callee: Call | None = None
    """The last of the user's functions that a call led to, perhaps through MLIR's own."""

    def __post_init__(self) -> None:
        self.frames = [_as_in_traces(each) for each in self.frames]


class Call(Struct):
    moves: list[Move]
    result: Literal["", "false", "failure"]
    """Null, an empty optional and an interrupted walk count as `failure`."""
    is_optimized: bool
    is_callback: bool = False
    """Whether MLIR's code or LLVM's called it, as `TypeSwitch` does."""


class _Answer(Struct):
    ending: Literal["declined", "applied", "died", "slow"]
    call: Call | None = None


def followed(gdb: str, waiting: Waiting, has_failed: bool, progress: Progress) -> Call:
    """The call of the pattern's body, if it ends as it did before. Raises `Unrepeatable`."""
    orders = {
        "thread": waiting.thread,
        "end": waiting.end,
        "body": waiting.entries[0],
        "plumbing": PLUMBING_FILES.pattern,
        "seconds": _SECONDS,
    }
    with TemporaryDirectory(prefix="rewritedbg-") as folder:
        Path(folder, "orders.json").write_bytes(msgspec.json.encode(orders))
        said = _run_script(gdb, waiting.process, folder, progress)
        if not (file := Path(folder, "answer.json")).exists():
            raise Unrepeatable(f"gdb could not follow it: {_complaint(said)}")
        answer = msgspec.json.decode(file.read_bytes(), type=_Answer)
    if answer.ending == "slow":
        raise Unrepeatable(f"the pattern had not returned after {_SECONDS} s under gdb")
    if answer.ending != ("declined" if has_failed else "applied"):
        raise Unrepeatable(f"the rerun took another course: this time the pattern {answer.ending}")
    if not answer.call:
        raise Unrepeatable("gdb did not see the pattern's own code run")
    return answer.call


def _run_script(gdb: str, process: int, folder: str, progress: Progress) -> str:
    """Nobody asked for this gdb, so it runs no script but ours, and fetches nothing.

    Returns what it wrote to standard error.
    """
    settings = (f"-iex=set {each}" for each in _SETTINGS)
    script = str(Path(__file__).with_name("in_gdb.py"))
    with subprocess.Popen(
        [gdb, "-nx", "-batch", *settings, f"-pid={process}", "-x", script],
        cwd=folder,
        env={**os.environ, "DEBUGINFOD_URLS": "", "LC_ALL": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        errors="replace",
    ) as running:
        try:
            while True:
                progress("following the pattern under gdb")
                with suppress(subprocess.TimeoutExpired):
                    return running.communicate(timeout=_TICK_SECONDS)[1]
        finally:
            running.kill()


@cache
def _as_in_traces(frame: Frame) -> Frame:
    return Frame(short_function(frame.function), os.path.normpath(frame.file), frame.line)


def _complaint(said: str) -> str:
    if "ptrace: " in said:
        return "it may not attach to a process here; allow ptrace (in Docker, --cap-add=SYS_PTRACE)"
    if "is not supported in this copy of GDB" in said or "Undefined command" in said:
        return "this gdb has no Python; install a full one"
    return "".join(said.strip().splitlines()[-1:]) or "it said nothing"
