"""Times whole commands. Times are CPU seconds, of a process and all that it waited for."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")
LLVM_BIN = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))

# A process starts with its parent's peak memory on its record, so its parent must be small.
_LAUNCHER = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def installed(name: str) -> str:
    """A program of this Python environment."""
    found = shutil.which(name, path=Path(sys.executable).parent)
    return found or sys.exit(f"{name} is missing; run: pip install -e '.[bench]'")


def cost(*command: str | Path, statuses: tuple[int, ...] = (0,)) -> Cost:
    """Any exit status but those expected ends the benchmark."""
    launch = sys.executable, "-S", "-c", _LAUNCHER, *command
    done = subprocess.run(launch, input=b"", capture_output=True)
    status, seconds, kilobytes = map(float, done.stdout.split())
    if status not in statuses:
        sys.exit(f"{command} exited with {status:.0f}:\n{done.stderr[-2000:].decode()}")
    return Cost(seconds, kilobytes / 1024)


def ours(*arguments: str | Path, statuses: tuple[int, ...] = (0,)) -> Cost:
    return cost(installed("rewritedbg"), *arguments, statuses=statuses)


def in_turns(runs: int, *measures: Callable[[], T]) -> list[T]:
    """The best of each. Taking turns, all meet the same moods of the machine."""
    rounds = [[measure() for measure in measures] for _ in range(runs)]
    return [min(each) for each in zip(*rounds, strict=True)]


def peak_megabytes(pid: int) -> float:
    """Of a process that still runs."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout
