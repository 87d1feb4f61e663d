"""Times whole commands. Times are CPU seconds, of a process and all that it waited for."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

LLVM_BIN = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def installed(name: str) -> str:
    """A program of this Python environment."""
    found = shutil.which(name, path=Path(sys.executable).parent)
    return found or sys.exit(f"{name} is missing; run: pip install -e '.[bench]'")


def cost(*command: str | Path, runs: int = 1, statuses: tuple[int, ...] = (0,)) -> Cost:
    """The best of some runs. Any exit status but those expected ends the benchmark."""
    costs = []
    for _ in range(runs):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        with process.stderr as stream:
            said = stream.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            sys.exit(f"{command} exited with {process.returncode}:\n{said[-2000:].decode()}")
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs)


def ours(*arguments: str | Path, runs: int = 1, statuses: tuple[int, ...] = (0,)) -> Cost:
    return cost(installed("rewritedbg"), *arguments, runs=runs, statuses=statuses)


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout
