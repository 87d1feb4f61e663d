"""Gives the terminal to the user's gdb or lldb, stopped at the entry of a pattern."""

from __future__ import annotations

import os
import posixpath
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from tempfile import NamedTemporaryFile

from rewritedbg.errors import UserError
from rewritedbg.programs import find_program
from rewritedbg.record.probe.stop import Waiting
from rewritedbg.text import one_line
from rewritedbg.trace import Step
from rewritedbg.views.sites import actor_frame

CHOICE = "REWRITEDBG_DEBUGGER"
_MISSED = 86
"""The debugger is told to quit with this status if the attempt ends without a stop."""
_PLAIN_NAME = re.compile(r"[\w.+ -]+")
"""A file's name goes into the debugger's commands only if nothing in it needs escaping."""


def find_debugger(chosen: str = "") -> str:
    """Raises `UserError` if there is none."""
    chosen = chosen or os.environ.get(CHOICE, "")
    if os.sep in chosen:
        found = shutil.which(chosen)
    else:
        found = find_program(chosen) if chosen else find_program("gdb") or find_program("lldb")
    if found:
        return found
    if chosen:
        raise UserError(f"cannot find the debugger '{chosen}'")
    raise UserError("there is no gdb or lldb on PATH; install one")


@dataclass(frozen=True)
class Handover:
    debugger: str
    attempt: Step
    waiting: Waiting

    def _greeting(self) -> str:
        attempt, body = self.attempt, actor_frame(self.attempt)
        text = (
            f"step {attempt.number}: stopping at the entry of {attempt.detail}, with "
            f"{attempt.op_name} in hand (the Operation at {self.waiting.op:#x})"
        )
        if not body:
            return f"{text}; it has no symbol, so this is the first of its virtual functions to run"
        return text if body.file else f"{text}; build it with -g to see its source"

    def run(self) -> int:
        """Returns the debugger's exit status. It must be called on the main thread."""
        is_lldb = "lldb" in os.path.basename(self.debugger)
        print(f"rewritedbg: {one_line(self._greeting())}", file=sys.stderr, flush=True)
        # Ctrl-C is the debugger's. It would inherit a signal's being ignored, but not a handler.
        usual = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            with NamedTemporaryFile("w", prefix="rewritedbg-", encoding="utf-8") as script:
                print(*(self._for_lldb() if is_lldb else self._for_gdb()), sep="\n", file=script)
                script.flush()
                flags: tuple[str, ...] = ("-q", "-x", script.name)
                if is_lldb:
                    flags = ("-o", f"command source -s true '{script.name}'", "-o", "frame select")
                status = subprocess.run([self.debugger, *flags]).returncode
        except OSError as error:
            raise UserError(f"cannot run {self.debugger}: {error.strerror}") from None
        finally:
            signal.signal(signal.SIGINT, usual)
        if status == _MISSED:
            raise UserError(f"the attempt ended without entering the body of {self.attempt.detail}")
        return status

    def _line(self) -> tuple[str, int] | None:
        """At a line, a debugger stops after the prologue, and also where the body was inlined."""
        body = actor_frame(self.attempt)
        name = posixpath.basename(body.file) if body else ""
        return (name, body.line) if body and _PLAIN_NAME.fullmatch(name) else None

    def _for_gdb(self) -> Iterator[str]:
        waiting, line = self.waiting, self._line()
        places = [f"'{line[0]}':{line[1]}"] if line else [f"*{at:#x}" for at in waiting.entries]
        yield from ("define hook-quit", "set confirm off", "end")
        yield f"pipe attach {waiting.process} | cat >/dev/null"
        yield f"break *{waiting.end:#x}"
        yield "set $rewritedbg = $bpnum"
        yield from (f"break {each}" for each in places)
        yield "continue"
        yield from (f"if $pc == {waiting.end:#x}", f"quit {_MISSED}", "end")
        yield 'eval "delete %d-%d", $rewritedbg, $bpnum'

    def _for_lldb(self) -> Iterator[str]:
        waiting, line = self.waiting, self._line()
        places = (
            [f"-f '{line[0]}' -l {line[1]}"] if line else [f"-a {e:#x}" for e in waiting.entries]
        )
        yield "settings set interpreter.prompt-on-quit false"
        yield f"process attach -p {waiting.process}"
        for place in (*places, f"-a {waiting.end:#x} -C 'quit {_MISSED}'"):
            yield f"breakpoint set -N rewritedbg -t {waiting.thread} {place}"
        yield "continue"
        yield "breakpoint delete rewritedbg"
