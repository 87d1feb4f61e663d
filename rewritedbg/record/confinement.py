"""Has the kernel keep a process, and all that it starts, from writing outside some folders.

This is Landlock, which Linux has had since 5.13 and which needs no rights. From 6.7 on it also
refuses TCP. See landlock(7).
"""

from __future__ import annotations

import ctypes
import os
import struct
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from rewritedbg import stopping

T = TypeVar("T")

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_SET_NO_NEW_PRIVS = 38

_WRITE_FILE, _REFER, _TRUNCATE = 1 << 1, 1 << 13, 1 << 14
_REMOVE_OR_MAKE = sum(1 << bit for bit in range(4, 13))
_BIND_OR_CONNECT_TCP = 0b11
_STACK_BYTES = 256 << 20  # Room for the most deeply nested input.
_HARMLESS_DEVICES = ("/dev/null", "/dev/zero", "/dev/full")


@cache
def _version() -> int:
    with suppress(OSError):
        return _call(_CREATE_RULESET, None, 0, _ASK_VERSION) if sys.platform == "linux" else 0
    return 0


def can_confine() -> bool:
    return _version() > 0


def confined(work: Callable[[], T], writable: Sequence[Path]) -> T:
    """Call `work`. It, and the processes that it starts, can write only those folders and files.

    Landlock binds one thread and its offspring for good, so a thread is given up for it.
    """
    result = Future[T]()

    def restricted() -> None:
        try:
            _restrict_thread(writable)
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=restricted, daemon=True)
    usual = threading.stack_size(_STACK_BYTES)
    thread.start()
    threading.stack_size(usual)
    try:
        result.exception()
    except KeyboardInterrupt:  # Only the main thread hears of it.
        with stopping.held():
            interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
            interrupt(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(KeyboardInterrupt))
            thread.join()
        raise
    return result.result()


def _restrict_thread(writable: Sequence[Path]) -> None:
    on_files = _WRITE_FILE | _TRUNCATE * (_version() >= 3)
    on_folders = on_files | _REMOVE_OR_MAKE | _REFER * (_version() >= 2)
    handled = struct.pack("=QQ", on_folders, _BIND_OR_CONNECT_TCP * (_version() >= 4))
    ruleset = _call(_CREATE_RULESET, handled, len(handled), 0)
    try:
        for path in (*writable, *filter(Path.exists, map(Path, _HARMLESS_DEVICES))):
            _allow(ruleset, path, on_folders if path.is_dir() else on_files)
        ctypes.CDLL(None).prctl(_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        _call(_RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)


def _allow(ruleset: int, path: Path, rights: int) -> None:
    opened = os.open(path, os.O_PATH)
    try:
        _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, opened), 0)
    finally:
        os.close(opened)


def _call(*arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = ctypes.CDLL(None, use_errno=True).syscall(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
