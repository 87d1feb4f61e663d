"""Runs a tool up to one attempt, where it waits for a debugger. See cpp/hooks/stopping.h."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple, NoReturn

import psutil

from rewritedbg.errors import UserError
from rewritedbg.record.backlog import Backlog
from rewritedbg.record.probe.build import built_probe
from rewritedbg.record.probe.recording import probe_header
from rewritedbg.record.probe.run import Run, with_gate
from rewritedbg.record.process import Command
from rewritedbg.record.recording import Progress
from rewritedbg.record.source import Source
from rewritedbg.trace import Trace

_POLL_SECONDS = 0.02


class Waiting(NamedTuple):
    """The ids of the process and the thread that wait, and addresses in them."""

    process: int
    thread: int
    op: int
    end: int
    """Of the function that is called once the pattern has returned, with whether it applied."""
    entries: Sequence[int]
    """Of the pattern's body; if that has no symbol, of each of its virtual functions."""


class Stopped(NamedTuple):
    trace: Trace
    """Up to the stop, or to the run's end if it did not come."""
    waiting: Waiting | None


@contextmanager
def stopped(source: Source, progress: Progress, is_heard: bool = False) -> Iterator[Stopped]:
    """Runs to `source.stop`, and ends the tool with the block. Its time limit lasts until the stop.

    If it `is_heard`, what it writes to standard error after the stop goes to ours.
    """
    backlog = Backlog()
    deadline = time.monotonic() + (source.time_limit or float("inf"))
    with (
        Run.opened(built_probe(), source, _no_log, backlog.add_lines) as run,
        ThreadPoolExecutor(1) as thread,
    ):
        tool = _Tool(run, is_heard)
        running = thread.submit(tool.run, replace(Command.of(source), time_limit=None))
        try:
            while not (tool.waiting.done() or wait([running], _POLL_SECONDS).done):
                progress(f"{run.counters().steps:,} steps run again")
                if time.monotonic() > deadline:
                    raise UserError("the rerun reached its time limit before that step")
            if not tool.waiting.done():
                running.result()
                run.finish()
            trace = Trace(probe_header(source), backlog.drain())
            yield Stopped(trace, tool.waiting.result() if tool.waiting.done() else None)
        finally:
            tool.end()


class _Tool:
    """It is watched on a thread, so that it is served while the debugger has the terminal."""

    def __init__(self, run: Run, is_heard: bool) -> None:
        self._run, self._is_heard = run, is_heard
        self.waiting = Future[Waiting]()
        self._process: psutil.Process | None = None
        self._is_over = threading.Event()

    def run(self, command: Command) -> None:
        # A Ctrl-C that is meant for the debugger must not reach it, or the processes around it.
        replace(command, has_own_group=True).run(
            with_gate(command.environment(), self._run.folder),
            self._tick,
            pass_through=False,
            on_stderr=self._hear,
            writable=[self._run.folder],
        )

    def end(self) -> None:
        if self._process:
            with suppress(psutil.Error):
                self._process.kill()
        self._is_over.set()

    def _tick(self) -> None:
        if self._is_over.is_set():
            raise KeyboardInterrupt
        if self.waiting.done():
            return
        self._run.forward()
        file = self._run.folder / "stopped"
        if file.exists() and (text := file.read_text()).endswith("\n"):
            process, thread, op, end, site = map(int, text.split())
            with suppress(psutil.Error):
                self._process = psutil.Process(process)
            self._run.finish()
            entries = self._run.relay.sites.entries.get(site, ())
            self.waiting.set_result(Waiting(process, thread, op, end, entries))

    def _hear(self, data: bytes) -> None:
        if self._is_heard and self.waiting.done():
            with suppress(OSError), open(2, "wb", closefd=False) as ours:  # Textual has sys.stderr.
                ours.write(data)


def _no_log(*_: object) -> NoReturn:
    raise UserError("only the probe can stop a tool")
