"""Keeps users' text from acting on the terminal."""

import os
import re
from contextlib import suppress

COLOUR = r"\x1b\[[0-9;]*[A-Za-z]"
"""The expression for a code that a tool writes to a terminal."""

# C0 and C1 controls but tab and newline, bidirectional overrides, and undecodable bytes.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with each control code spelled out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    """`printable`, with tabs and line breaks as spaces."""
    return printable(text).replace("\n", " ").replace("\t", " ")


def near_path(path: str) -> str:
    """As a compiler would say it: relative, if it lies under the current folder."""
    with suppress(OSError):
        return path.removeprefix(os.getcwd() + "/")
    return path


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
