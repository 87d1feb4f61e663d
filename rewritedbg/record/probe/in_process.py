"""Records the MLIR that runs in this Python process, and in the programs that it starts.

The trace is written by a second process, which is this module run as a program. A thread would not
do: a library is loaded with the interpreter's lock held, and the gate then waits for its answer.
"""

from __future__ import annotations

import ctypes
import os
import select
import signal
import subprocess
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from rewritedbg.errors import UserError
from rewritedbg.record.probe import NoProbe
from rewritedbg.record.probe.admission import Visitor
from rewritedbg.record.probe.build import built_probe
from rewritedbg.record.probe.recording import probe_header, unmatched_names
from rewritedbg.record.probe.run import Run, has_gate, with_gate, without_gate
from rewritedbg.record.process import Command
from rewritedbg.record.source import Source
from rewritedbg.record.source_text import sources_of
from rewritedbg.record.trace_output import check_output
from rewritedbg.trace import events as ev
from rewritedbg.trace.file import encode, writing_bytes

_TICK_SECONDS = 0.05


class _Request(msgspec.Struct):
    path: str
    program: str
    only_pass: str
    only_function: str
    disabled: tuple[str, ...]
    keep_constants: bool


class _Reply(msgspec.Struct):
    folder: str = ""
    notes: list[str] = []
    error: str = ""


@contextmanager
def recording(
    path: str | os.PathLike[str],
    *,
    only_pass: str = "",
    only_function: str = "",
    disable_patterns: tuple[str, ...] = (),
    keep_constants: bool = False,
) -> Iterator[None]:
    """Saves a trace of the MLIR that runs meanwhile, also if the block raises.

    The options are those of `rewritedbg record`. What it would note is a `RuntimeWarning`. Raises
    `RuntimeError` if nothing can be recorded. Inside another recording, it leaves all to that one.
    """
    if has_gate(os.environ):
        _warn(f"this process is being recorded already, so {os.fspath(path)} is not written")
        yield
        return
    try:
        gate = ctypes.CDLL(str(built_probe() / "gate.so"), os.RTLD_GLOBAL)
    except NoProbe as why:
        raise RuntimeError(f"cannot record: {why}") from None
    gate.rewritedbg_begin.restype = ctypes.c_bool
    program = os.path.basename(sys.argv[0] if sys.argv else "") or "python"
    options = only_pass, only_function, tuple(disable_patterns), keep_constants
    request = msgspec.json.encode(_Request(os.path.abspath(path), program, *options))
    # The writer must find this very package, wherever that was imported from.
    found = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, request],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**without_gate(os.environ), **found},
        start_new_session=True,  # It outlives an interrupt, to finish the trace.
    ) as writer:
        folder = Path(_reply_of(writer).folder)
        if not gate.rewritedbg_begin(os.fsencode(folder)):
            writer.terminate()
            raise RuntimeError("cannot record: this process is being recorded already")
        status, owner = "failed", os.getpid()
        try:
            with _exported(with_gate(os.environ, folder)):
                yield
            status = "succeeded"
        except KeyboardInterrupt:
            status = "cancelled"
            raise
        except SystemExit as exit:
            status = "failed" if exit.code else "succeeded"
            raise
        finally:
            gate.rewritedbg_end()
            if os.getpid() == owner:  # A child of fork may leave the block too.
                assert writer.stdin
                with suppress(BrokenPipeError):  # Then its reply says why.
                    os.write(writer.stdin.fileno(), f"{status}\n".encode())
                for note in _reply_of(writer).notes:
                    _warn(note)


def _warn(note: str) -> None:
    warnings.warn(f"rewritedbg: {note}", RuntimeWarning, stacklevel=4)


def _reply_of(writer: subprocess.Popen[bytes]) -> _Reply:
    assert writer.stdout
    line = writer.stdout.readline() or b'{"error": "the process that writes the trace died"}'
    if (reply := msgspec.json.decode(line, type=_Reply)).error:
        raise RuntimeError(f"cannot record: {reply.error}")
    return reply


@contextmanager
def _exported(variables: dict[str, str]) -> Iterator[None]:
    earlier = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(earlier)


def _no_log(visitor: Visitor, folder: Path) -> list[str]:
    raise UserError("for its log, record it by itself: rewritedbg -- TOOL ARG…")


def _write_trace(request: _Request) -> list[str]:
    """Until the program says how it went, or dies. Returns what the user should know."""
    source = Source(
        tool=(request.program,),
        only_pass=request.only_pass,
        only_function=request.only_function,
        disabled=request.disabled,
        keep_constants=request.keep_constants,
    )
    header = probe_header(source)
    check_output(request.path, source)
    with writing_bytes(request.path, header) as write:
        with Run.opened(built_probe(), source, _no_log, write) as run:
            _reply(_Reply(folder=str(run.folder)))
            while not select.select([sys.stdin], [], [], _TICK_SECONDS)[0]:
                run.forward()
            status = sys.stdin.readline().strip()
            run.finish()
        run.describe(header)
        if processes := run.relay.processes:
            header.sources = sources_of(Command.of(source), source, processes)
        header.notes += unmatched_names(source, run) if processes else [run.why_empty("the block")]
        write(encode([ev.Revised(header), *_ending(status, run)]))
    return header.notes


def _ending(status: str, run: Run) -> list[ev.Event]:
    if status == "cancelled":
        return [ev.End("cancelled", 128 + signal.SIGINT)]
    if not status or (status == "failed" and run.died_at_work):
        run.place(crash := ev.Crash("the program died"))
        return [crash, ev.End("crashed", 1)]
    return [ev.End("failed", 1) if status == "failed" else ev.End("succeeded")]


def _reply(reply: _Reply) -> None:
    os.write(sys.stdout.fileno(), msgspec.json.encode(reply) + b"\n")


if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        _reply(_Reply(notes=_write_trace(msgspec.json.decode(sys.argv[1], type=_Request))))
    except UserError as error:
        _reply(_Reply(error=str(error)))
