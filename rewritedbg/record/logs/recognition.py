"""Tells a log from IR by what it holds."""

import re
from typing import Literal, NamedTuple

from rewritedbg.text import COLOUR

Kind = Literal["debug-log", "action-log"]

ACTION_NOTICE = "ExecutionContext registered on the context"
"""What a tool says on standard error when it begins an action log."""

_TAG = re.compile(rb"\[dialect-conversion[^\]]*\]")  # Only the log's own lines have it.
_LONGEST_PREFIX = 300
# In IR, a log's words can only stand in a comment, a string or a dialect's brackets.
_QUOTING = re.compile(rb'//|["<;!]')
_SIGNS: list[tuple[Kind, bytes]] = [
    ("debug-log", rb"Legalizing operation : '"),
    ("debug-log", rb"\} -> (?:SUCCESS|FAILURE)\b"),
    ("action-log", rb"\[thread [^\]\n]{0,80}\] (?:begins|skipping|completed) "),
    ("action-log", ACTION_NOTICE.encode()),
    ("debug-log", rb"Processing operation : '"),  # The greedy driver's, and so with no steps.
]


class Log(NamedTuple):
    kind: Kind
    prefix: str
    """What stands before the log's own words on its first line, such as a time."""


def with_plain_spaces(data: bytes) -> bytes:
    """A log that is copied from a web page or a chat has no-break spaces."""
    return data.replace("\N{NO-BREAK SPACE}".encode(), b" ")


def recognise(data: bytes) -> Log | None:
    """A debug log holds more, so a mix of both kinds counts as one."""
    data = with_plain_spaces(data)
    for kind, sign in _SIGNS:
        for found in re.finditer(sign, data):
            near = data[max(found.start() - _LONGEST_PREFIX, 0) : found.start()]
            _, newline, prefix = near.replace(b"\r", b"\n").rpartition(b"\n")
            prefix = re.sub(COLOUR.encode(), b"", prefix)
            if (newline or len(near) < _LONGEST_PREFIX) and not _QUOTING.search(prefix):
                return Log(kind, _TAG.sub(b"", prefix).decode("utf-8-sig", "replace").strip())
    return None
