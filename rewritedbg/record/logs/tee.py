"""Stands in the place of a program that has been told to write a log, and runs it.

It copies the program's standard error to a file, and passes on only the program's own part, to
wherever that would have gone. So the program may be anywhere in a script, a pipe or a lit test.
"""

import os
import resource
import select
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

from rewritedbg.record.logs.own_output import OwnOutput

_PASSED_ON = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
_TICK_SECONDS = 0.05


def command(
    copy: str, preload: str, program: str, arguments: Sequence[str], flags: Sequence[str]
) -> list[str]:
    """`preload` is the program's own `LD_PRELOAD`. `arguments` begin with its name."""
    root = __file__.rsplit(os.sep, __name__.count(".") + 1)[0]
    start = f"import sys; sys.path += {[root, *sys.path]!r}; import {__name__} as tee; tee.main()"
    fields = copy, preload, program, str(len(flags)), *flags, *arguments
    return [sys.executable, "-I", "-S", "-c", start, *fields]


def main() -> None:
    copy, preload, program, count, *words = sys.argv[1:]
    flags, (name, *arguments) = words[: int(count)], words[int(count) :]
    with open("/proc/self/environ", "rb") as file:  # As it was before Python set a locale.
        environment = dict(each.partition(b"=")[::2] for each in file.read().split(b"\0") if each)
    environment.pop(b"LD_PRELOAD", None)
    environment |= {b"LD_PRELOAD": os.fsencode(preload)} if preload else {}
    ours, theirs = os.pipe()
    tool = subprocess.Popen(
        [name, *flags, *arguments],
        executable=program,
        env=environment,
        stdout=theirs if _streams_are_joined() else None,  # Which keeps their order.
        stderr=theirs,
        close_fds=False,
    )
    os.close(theirs)
    for each in _PASSED_ON:
        signal.signal(each, lambda number, _: tool.send_signal(number))
    own = OwnOutput(flags, arguments, _show)
    with open(copy, "wb", buffering=0) as file, suppress(BrokenPipeError):
        for data in _pieces(ours, tool):
            file.write(data)
            own.take(data)
        own.finish()
    os.close(ours)
    _end_as(tool.wait())


def _streams_are_joined() -> bool:
    with suppress(OSError):
        is_null = os.path.samestat(os.fstat(1), os.stat(os.devnull))
        return os.path.sameopenfile(1, 2) and not is_null
    return False


def _pieces(pipe: int, tool: "subprocess.Popen[bytes]") -> Iterator[bytes]:
    """There may be no end of file to wait for: a child of the tool may outlive it."""
    while True:
        has_ended = tool.poll() is not None
        if select.select([pipe], [], [], 0 if has_ended else _TICK_SECONDS)[0]:
            if not (data := os.read(pipe, 1 << 16)):
                return
            yield data
        elif has_ended:
            return


def _show(data: bytes) -> None:
    while data:
        data = data[os.write(2, data) :]


def _end_as(code: int) -> None:
    if code < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # The tool's own is the one to keep.
        with suppress(OSError):
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    os._exit(code)
