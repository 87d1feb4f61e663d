"""Answers the gate in each process of a run, which waits meanwhile.

Both speak in words that end with a zero byte. The gate says what happened (`start`, `load`, `join`
or `unfit`), why if it is `unfit`, how many probes it has loaded, and the files concerned. The
answer is a list of orders: `process NUMBER`, `resume`, `load PROBE`, `enter FILE_INDEX PLAN` and
`restart PROGRAM ARGUMENT…`.
"""

from __future__ import annotations

import os
import socket
import struct
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from rewritedbg.errors import UserError
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.probe.build import probe_copy
from rewritedbg.record.probe.survey import Survey, Surveys
from rewritedbg.record.probe.symbols import HEART, needed

_ALREADY_ENTERED = "-"


@dataclass
class Visitor:
    """A process that has MLIR."""

    process: MlirProcess
    stderr: str
    files: list[str] = field(default_factory=list)
    """Those that are an MLIR of their own."""
    may_log: bool = False
    kept_out: str = ""
    """Why the probe is not in it."""
    is_logged: bool = False


LogCommand = Callable[[Visitor, Path], Sequence[str]]
"""What runs a program so that it writes a log into a folder. Raises `UserError` if it cannot."""


class Admission:
    def __init__(
        self,
        built: Path,
        own_environment: Callable[[dict[str, str]], Mapping[str, str]],
        log_command: LogCommand,
    ) -> None:
        self._built, self._own_environment, self._log_command = built, own_environment, log_command
        self._surveys = Surveys(built / "surveys")
        self.visitors: list[Visitor] = []
        """The probe knows each by its index."""
        self._numbers: dict[int, int] = {}
        self._restarted: set[int] = set()
        self.failure: Exception | None = None

    @contextmanager
    def listening(self, folder: Path) -> Iterator[None]:
        self._folder = folder
        directory = os.open(folder, os.O_PATH)
        with socket.socket(socket.AF_UNIX) as server:
            server.bind(f"/proc/self/fd/{directory}/admission")  # A socket's path must be short.
            os.close(directory)
            server.listen(socket.SOMAXCONN)
            thread = threading.Thread(target=self._serve, args=[server], daemon=True)
            thread.start()
            try:
                yield
            finally:
                server.shutdown(socket.SHUT_RDWR)
                thread.join()

    def _serve(self, server: socket.socket) -> None:
        while True:
            try:
                line, _ = server.accept()
            except OSError:
                return
            try:
                with line, suppress(OSError):  # The process may be killed at any time.
                    line.settimeout(10)
                    peer = line.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
                    words = _words(b"".join(iter(lambda: line.recv(1 << 16), b"")))  # noqa: B023
                    orders = self._answer(struct.unpack("3i", peer)[0], *words) if words[2:] else []
                    line.sendall(b"".join(os.fsencode(each) + b"\0" for each in orders))
            except Exception as error:  # No process may be left waiting.
                self.failure = error

    def _answer(self, pid: int, what: str, why: str, probes: str, *names: str) -> list[str]:
        if what == "unfit":
            return self._keep_out(pid, why, is_untouched=False) if pid in self._numbers else []
        if what == "start":
            self._numbers.pop(pid, None)
            if pid in self._restarted:
                self._restarted.remove(pid)
                return []
        paths = [_path(pid, name) for name in names]
        surveys = [self._survey(path) for path in paths]
        resumes = _ALREADY_ENTERED in names
        if not (resumes or any(each.has_mlir or (each.plan and int(probes)) for each in surveys)):
            return []
        visitor = self._visitor(pid, is_host=what != "start")
        visitor.files += (path for path, each in zip(paths, surveys, strict=True) if each.has_mlir)
        visitor.process.libraries = tuple(visitor.files)
        visitor.may_log |= what == "start" and any(each.may_log for each in surveys)
        orders = ["process", str(self._numbers[pid]), *["resume"] * resumes]
        if why := _why_not(surveys, has_all_files=what == "start"):
            return orders + self._keep_out(pid, why, is_untouched=True)
        count = int(probes)
        for index in _in_order_of_entry(surveys):
            if HEART in surveys[index].plan:
                orders += "load", str(probe_copy(self._built, count))
                count += 1
            plan = "".join(f"{name} {place}\n" for name, place in surveys[index].plan.items())
            orders += "enter", str(index), plan
        return orders

    def _survey(self, path: str) -> Survey:
        """A probe has some of MLIR's words, and would pass for a stripped one."""
        is_probe = os.path.dirname(path) == str(self._built)
        return self._surveys.of(path) if path and not is_probe else Survey(())

    def _visitor(self, pid: int, is_host: bool) -> Visitor:
        if pid not in self._numbers:
            links = (_link(pid, name) for name in ("exe", "cwd", "fd/0", "fd/1", "fd/2"))
            program, directory, stdin, stdout, stderr = links
            arguments, variables = (
                _words(Path(f"/proc/{pid}/{name}").read_bytes()) for name in ("cmdline", "environ")
            )
            environment = self._own_environment(
                dict(each.partition("=")[::2] for each in variables)
            )
            process = MlirProcess(program, tuple(arguments), directory, environment, stdin, stdout)
            process.is_host, process.started_ns = is_host, time.time_ns()
            self._numbers[pid] = len(self.visitors)
            self.visitors.append(Visitor(process, stderr))
        return self.visitors[self._numbers[pid]]

    def _keep_out(self, pid: int, why: str, is_untouched: bool) -> list[str]:
        """A program is started again to write a log, unless it may have read a pipe."""
        visitor = self.visitors[self._numbers[pid]]
        process, file = visitor.process, (visitor.files or [visitor.process.program])[-1]
        visitor.kept_out = f"the probe cannot enter {os.path.basename(file)}: {why}"
        if not is_untouched and why.startswith("it lays out"):
            (survey := self._surveys.of(file)).misfit = why
            self._surveys.save(file, survey)
        if visitor.may_log and not is_untouched and process.stdin.startswith(("pipe:", "socket:")):
            visitor.kept_out += "; run this again to record its log"
        elif visitor.may_log:
            try:
                command = self._log_command(visitor, self._folder)
            except UserError as error:
                visitor.kept_out += f"; {error}"
                return []
            visitor.is_logged = True
            self._restarted.add(pid)
            return ["restart", command[0], *command]
        return []


def _why_not(surveys: Sequence[Survey], has_all_files: bool) -> str:
    """Why the probe should stay out; empty if it should not."""
    found = {name for each in surveys for name in each.plan}
    if any(each.has_mlir for each in surveys) and HEART not in found:
        return "it has no symbols for MLIR; use a build that is not stripped"
    if misfit := next((each.misfit for each in surveys if each.misfit), ""):
        return misfit
    if has_all_files and (lacking := [name for name in needed() if name not in found]):
        return f"it lacks a function of MLIR 19 to 24 ({lacking[0]})"
    return ""


def _in_order_of_entry(surveys: Sequence[Survey]) -> list[int]:
    """Each MLIR, and after the first of them the files that are parts of one."""
    hearts = [index for index, each in enumerate(surveys) if HEART in each.plan]
    parts = [index for index, each in enumerate(surveys) if each.plan and index not in hearts]
    return [*hearts[:1], *parts, *hearts[1:]]


def _words(data: bytes) -> list[str]:
    return [os.fsdecode(each) for each in data.split(b"\0")[:-1]]


def _link(pid: int, name: str) -> str:
    with suppress(OSError):
        return os.readlink(f"/proc/{pid}/{name}")
    return ""


def _path(pid: int, name: str) -> str:
    """The loader has no name for the program, and one that is no path for the kernel's own code."""
    if not name:
        return _link(pid, "exe")
    return os.path.join(_link(pid, "cwd"), name) if "/" in name else ""
