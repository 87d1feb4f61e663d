"""Stops a command, with every process that it started."""

from __future__ import annotations

import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

_GRACE_SECONDS = 2
_POLL_SECONDS = 0.02


def stop(
    command: subprocess.Popen[bytes], mark: tuple[str, str], known: Sequence[int], first: int
) -> None:
    """Send them the signal `first`, and kill those that are still there after a while.

    The command shares our process group, as it would in a shell, so the group cannot be signalled.
    `mark` is a variable that only its processes have. `known` are some of them.
    """
    members: set[psutil.Process] = set()
    for pid in [*known, *[command.pid] * (command.poll() is None)]:
        with suppress(psutil.Error):
            members.add(psutil.Process(pid))
    members = _with_offspring(members | _marked(*mark))
    _send(first, members)
    deadline = time.monotonic() + _GRACE_SECONDS
    while members := _with_offspring(members) or _marked(*mark):
        if time.monotonic() > deadline:
            _send(signal.SIGKILL, members)
        if time.monotonic() > deadline + _GRACE_SECONDS:  # They are not ours to kill.
            break
        time.sleep(_POLL_SECONDS)


def _send(number: int, members: set[psutil.Process]) -> None:
    for each in members:
        with suppress(psutil.Error):
            each.send_signal(number)


def _with_offspring(members: set[psutil.Process]) -> set[psutil.Process]:
    """Without those that have ended."""
    found: set[psutil.Process] = set()
    for each in members:
        with suppress(psutil.Error):
            if each not in found:
                found.update([each, *each.children(recursive=True)])
    return set(filter(_is_alive, found))


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _marked(name: str, value: str) -> set[psutil.Process]:
    """This finds orphans too. A daemon has left our session to live on, as a build server does."""
    found = set()
    for each in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if os.getsid(each.pid) == os.getsid(0) and each.environ().get(name) == value:
                found.add(each)
    return found
