"""Errors that are the user's to mend. They print as a message, never as a traceback."""

import re
from array import array
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from heapq import nlargest
from itertools import takewhile
from operator import eq

from rewritedbg.text import printable

EXCERPT_WIDTH = 160
_MOST_COMPARED = 2000
_LONGEST_COMPARED = 300


class UserError(Exception):
    """Bad usage or unreadable input."""

    def render(self) -> str:
        return f"rewritedbg: error: {self}"


class SourceError(UserError):
    """An error at a place in a file. `text` is the whole file, where it is known."""

    def __init__(self, message: str, file: str, line: int, column: int, text: str = "") -> None:
        super().__init__(message)
        self.file, self.line, self.column, self.text = file, line, column, text

    def render(self) -> str:
        headline, *notes = str(self).split("\n")
        first = f"{self.file}:{self.line}:{self.column}: error: {headline}"
        return "\n".join([first, *excerpt(self.text, self.line, self.column), *notes])


def excerpt(text: str, line: int, column: int) -> list[str]:
    """A line of `text` and a caret under its column; nothing if there is no such line."""
    ends = line_ends(text)
    if not text or not 0 < line <= len(ends):
        return []
    caret = max(column - 1, 0)
    start = 0 if caret < EXCERPT_WIDTH else caret - EXCERPT_WIDTH // 2
    first = start + (ends[line - 2] + 1 if line > 1 else 0)
    shown = text[first : min(first + EXCERPT_WIDTH, ends[line - 1])]
    before = printable(shown[: caret - start]).expandtabs(4)
    return [printable(shown).expandtabs(4), " " * len(before) + "^"]


@lru_cache(maxsize=2)
def line_ends(text: str) -> Sequence[int]:
    """The offset at which each line ends. Kept, as one file may have thousands of cases."""
    return array("q", (each.start() for each in re.finditer(r"\n|\Z", text)))


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A suggestion to append to a message, or nothing if no name is near."""
    if len(word) > _LONGEST_COMPARED:
        return ""

    def shared_ends(name: str) -> int:
        ends = map(eq, word, name), map(eq, reversed(word), reversed(name))
        return sum(sum(takewhile(bool, each)) for each in ends)

    names = list(known)
    if len(names) > _MOST_COMPARED:  # A full comparison is slow.
        names = nlargest(_MOST_COMPARED, names, key=shared_ends)
    nearest = get_close_matches(word, names, n=1, cutoff=cutoff)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""
