"""Errors that are the user's to mend. They print as a message, never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

EXCERPT_WIDTH = 160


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
    lines = text.split("\n", max(line, 0))
    if not text or not 0 < line <= len(lines):
        return []
    caret = max(column - 1, 0)
    start = 0 if caret < EXCERPT_WIDTH else caret - EXCERPT_WIDTH // 2
    shown = lines[line - 1][start : start + EXCERPT_WIDTH]
    return [shown.expandtabs(4), " " * len(shown[: caret - start].expandtabs(4)) + "^"]


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A suggestion to append to a message, or nothing if no name is near."""
    nearest = get_close_matches(word, list(known), n=1, cutoff=cutoff)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""
