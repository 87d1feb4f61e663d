"""What lit says of the tests that it ran. It keeps their commands' output to itself otherwise."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from rewritedbg.errors import UserError
from rewritedbg.files import read_text
from rewritedbg.record import lit
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.process import Command
from rewritedbg.record.sharing.variables import Variables
from rewritedbg.trace import events as ev

_OWN_REPORT = re.compile(r"-o.*|--ou(t|tp|tpu|tput)?(=.*)?")
_RUN_MARK = re.compile(r"(?m)^(?!\+).*?RUN: at line (\d+).*$")
_EXECUTED = re.compile(r"(?m)^(?:# executed command:|\+|\$) (.*)")
_FRAME = re.compile(r"(?m)^# (?:\| ?|[.`]---.*\n|executed command: .*\n)|^\+ .*\n")
_PASSING = ("PASS", "FLAKYPASS", "XPASS")


class _Test(msgspec.Struct):
    name: str
    code: str
    output: str = ""


class _Report(msgspec.Struct):
    tests: list[_Test]


class LitResults:
    """Has lit write a report into `folder`, if the command is lit and asks for none itself."""

    def __init__(self, command: Command, folder: Path) -> None:
        self._command, self._file = command, folder / "lit.json"
        self.commands: list[ev.RunLine] = []
        self.stderr = ""
        """What the commands that failed a test printed."""

    def variables(self) -> Mapping[str, str]:
        options = self._command.environment().get("LIT_OPTS", "")
        words = [*self._command.words, *options.split()]
        if not lit.is_run_by(self._command.words) or any(map(_OWN_REPORT.fullmatch, words)):
            return {}
        return {"LIT_OPTS": f"{options} --output={shlex.quote(str(self._file))}"}

    def read(self, processes: Sequence[MlirProcess]) -> None:
        """Once the command has ended."""
        waiting: dict[str, list[int]] = {}
        for number, process in enumerate(processes, 1):
            waiting.setdefault(_bare(" ".join(process.arguments[1:])), []).append(number)
        with suppress(OSError, msgspec.MsgspecError):
            for test in msgspec.json.decode(self._file.read_bytes(), type=_Report).tests:
                self._add(test, waiting)

    def _add(self, test: _Test, waiting: dict[str, list[int]]) -> None:
        _, *parts = _RUN_MARK.split(test.output)
        logs = {int(line): log for line, log in zip(parts[::2], parts[1::2], strict=True)}
        tail = re.escape("/" + test.name.partition(" :: ")[2])
        named = re.findall(rf"""'(/[^'\n]*{tail})'|(/[^\s'"]*{tail})(?![\w.])""", test.output)
        file = next(filter(os.path.isfile, map("".join, named)), "")
        written: dict[int, str] = {}
        with suppress(UserError):
            written = lit.commands(read_text(file)) if file and logs else {}
        for line in sorted({*written, *logs}):
            text = Variables(["sh", "-c", written.get(line, "")]).command[-1]
            command = ev.RunLine(file or test.name, line, text)
            self.commands.append(command)
            if line in logs:
                command.outcome, command.processes = "passed", _claimed(logs[line], waiting)
            if line == max(logs, default=0) and test.code not in _PASSING:
                command.outcome, said = "failed", _FRAME.sub("", logs[line])
                error = re.search(rf"(?m)^{re.escape(file)}:(\d+):\d+: error: ", said)
                command.error_line = int(error[1]) if error else 0
                self.stderr += said * (test.code != "XFAIL")


def _claimed(log: str, waiting: dict[str, list[int]]) -> list[int]:
    """In the order in which they ran: a shell logs the commands of a pipe in any.

    A wrapper may start a program by another name, but passes on its arguments.
    """
    numbers = []
    for executed in _EXECUTED.findall(log):
        words = _bare(executed).split(" ")
        tails = (" ".join(words[start:]) for start in range(1, len(words) + 1))
        if own := next(filter(waiting.get, tails), None):
            numbers.append(waiting[own].pop(0))
    return sorted(numbers)


def _bare(command: str) -> str:
    """Each version of lit, and each shell, quotes in its own way."""
    return " ".join(re.sub(r"""['"\\]""", "", command).split())
