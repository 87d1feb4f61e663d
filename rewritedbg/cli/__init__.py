"""The command line. Each command is a module of `commands`, loaded only when it is run.

This module imports next to nothing, so that Ctrl-C is heard quietly from the first moment.
"""

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from rewritedbg import stopping

_QUIET_ENDS = {KeyboardInterrupt: 130, BrokenPipeError: 141}


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    try:
        from rewritedbg.cli.group import dispatch

        return dispatch(arguments)
    except BaseException as error:
        cause: BaseException | None = error
        while cause:  # Python 3.11 wraps an interrupt that comes as it makes a class.
            if status := _QUIET_ENDS.get(type(cause)):
                return status
            cause = cause.__context__
        if isinstance(error, OSError):  # Not even the message could be written.
            return 2
        raise


def main() -> None:
    gc.disable()  # For good: one collection as the run ends would walk everything that it made.
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        elif stream is None:  # It was closed by whoever started us.
            setattr(sys, name, io.StringIO())
    status = _QUIET_ENDS[KeyboardInterrupt]
    with suppress(KeyboardInterrupt):
        stopping.listen()
        status = run(sys.argv[1:])
        stopping.stop_other_threads()
    # Freeing millions of objects one by one would take as long as making them.
    os._exit(128 + stopping.terminated_by if stopping.terminated_by else status)
