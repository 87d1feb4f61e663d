"""Drives a program in a real pseudo-terminal of 160 by 48, on Linux."""

import os
import pty
import select
import signal
import termios
import time
from pathlib import Path

_QUIET_SECONDS = 0.08
_PATIENCE_SECONDS = 600


class Terminal:
    def __init__(self, *command: str | Path) -> None:
        self._started = time.perf_counter()
        self.pid, self._fd = pty.fork()
        if not self.pid:
            termios.tcsetwinsize(0, (48, 160))
            # Inherited, these two would count for more than the terminal's own size.
            kept = {
                key: each for key, each in os.environ.items() if key not in ("LINES", "COLUMNS")
            }
            colours = {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
            os.execve(command[0], command, kept | colours)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self._fd)

    def seconds_until(self, text: str) -> float:
        """The time on the clock from the program's start until it has drawn this text."""
        seen = b""
        while text.encode() not in seen:
            if not select.select([self._fd], [], [], _PATIENCE_SECONDS)[0]:
                raise TimeoutError(f"never saw {text!r}")
            seen = seen[-len(text) * 4 :] + os.read(self._fd, 1 << 16)
        elapsed = time.perf_counter() - self._started
        self._drain(first_wait=0.5, quiet=0.5)
        return elapsed

    def press(self, keys: str) -> float:
        """The CPU milliseconds that all threads spend until the screen is quiet again."""
        before = self._cpu_milliseconds()
        os.write(self._fd, keys.encode())
        if not self._drain(first_wait=30, quiet=_QUIET_SECONDS):
            raise TimeoutError(f"{keys!r} drew nothing")
        return self._cpu_milliseconds() - before

    def _drain(self, first_wait: float, quiet: float) -> bool:
        drew = False
        while select.select([self._fd], [], [], quiet if drew else first_wait)[0]:
            drew = bool(os.read(self._fd, 1 << 16))
        return drew

    def _cpu_milliseconds(self) -> float:
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(each.read_text().split()[0]) for each in threads) / 1e6
