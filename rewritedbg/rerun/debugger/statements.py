"""Splits C++ text into statements, as far as it takes to tell which lines belong together."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|^[ \t]*#(?:\\\n|[^\n])*"""
    r"""|(?P<literal>R"(?P<tag>\w*)\(.*?\)(?P=tag)"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.){1,4}')""",
    re.DOTALL | re.MULTILINE,
)
_HEADER = re.compile(r"(} *)?(else\b *)?(if|for|while|switch)\b|(} *)?(else|do)$")
_LABEL = re.compile(r"(case\b.*|\w+):$")


class Statement(NamedTuple):
    """The head of an `if` or a loop is one, and so is each statement of a lambda."""

    first: int
    last: int
    code: str = ""
    """On one line, without comments, and with empty literals. Empty if the text is not at hand."""
    depth: int = 0
    """How many blocks are around it, with or without braces."""

    @property
    def is_header(self) -> bool:
        return bool(_HEADER.match(self.code))


def statements(lines: Sequence[str]) -> Iterator[Statement]:
    parts: list[str] = []
    parentheses, depth, headers = [0], 0, 0
    """How many are open inside each brace; where the statement began; those with no brace."""
    for number, text in enumerate(_code_of(lines), 1):
        if not (parts or text):
            continue
        if not parts:
            depth = len(parentheses) - text.startswith("}") + headers * (text != "{")
        parts.append(text)
        for each in re.findall(r"[(){}]", text):
            if each in "()":
                parentheses[-1] = max(parentheses[-1] + (1 if each == "(" else -1), 0)
            elif each == "{":
                parentheses.append(0)
            elif len(parentheses) > 1:
                parentheses.pop()
        if parentheses[-1] or not re.search(r"([;{}):]|\belse|\bdo)$", text):
            continue
        found = Statement(number - len(parts) + 1, number, " ".join(filter(None, parts)), depth)
        is_closed = text[-1] in ";{}" or _LABEL.match(found.code)
        if is_closed or found.is_header:
            yield found
            parts, headers = [], 0 if is_closed else headers + 1


def _code_of(lines: Sequence[str]) -> Iterator[str]:
    def blanked(found: re.Match[str]) -> str:
        return '""' * bool(found["literal"]) + "\n" * found[0].count("\n")

    return (each.strip() for each in _NOT_CODE.sub(blanked, "\n".join(lines)).split("\n"))
