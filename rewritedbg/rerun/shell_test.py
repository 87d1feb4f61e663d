"""The user's `--test` command, which reads a tool's output and exits 0 if that is good."""

from rewritedbg.errors import UserError
from rewritedbg.record.ending import Ended
from rewritedbg.record.process import Command
from rewritedbg.rerun.runs import raise_if_interrupted

CANNOT_TELL = 125
_NOT_RUN = (126, 127)


class BadTest(UserError):
    """The fault is the test's, so it is no use to rerun the tool in another way."""


def run_test(test: str, output: bytes, limit: float | None, is_first: bool) -> Ended:
    """Raises `BadTest` if the shell cannot run it the first time."""
    command = Command(("/bin/sh", "-c", test), input=output, time_limit=limit)
    ended = command.run({}, lambda: None, pass_through=False)
    raise_if_interrupted(ended.cancelled)
    if is_first and ended.code in _NOT_RUN:
        raise BadTest(f"the shell cannot run the test: {ended.last_lines(3)}")
    return ended
