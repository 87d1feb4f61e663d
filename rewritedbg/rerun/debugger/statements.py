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
_HEADED = re.compile(r"(\)|\belse|\bdo)$")
_LABEL = re.compile(r"(case\b.*|\w+):$")


class Statement(NamedTuple):
    """The head of an `if` or a loop is one, and so is each statement of a lambda."""

    lines: tuple[int, ...]
    """Without the bodies of the lambdas that it passes, if those have lines of their own."""
    code: str = ""
    """On one line, without comments, and with empty literals. Empty if the text is not at hand."""
    depth: int = 0
    """How many blocks are around it, with or without braces."""

    @property
    def is_header(self) -> bool:
        return bool(_HEADER.match(self.code))


def statements(lines: Sequence[str]) -> Iterator[Statement]:
    parentheses = [0]
    """How many are open inside each brace."""
    interrupted: dict[int, Statement] = {}
    """By the number of braces around the lambda's body that each has come to."""
    found, bare_headers = None, 0
    for number, text in enumerate(_code_of(lines), 1):
        if not text:
            continue
        if text.startswith("}"):
            found = interrupted.pop(len(parentheses), found)
        depth = len(parentheses) - text.startswith("}") + bare_headers * (text != "{")
        found = found or Statement((), "", depth)
        found = Statement((*found.lines, number), f"{found.code} {text}".lstrip(), found.depth)
        _count_brackets(text, parentheses)
        is_closed = text[-1] in ";{}" or _LABEL.match(found.code)
        if text[-1] == "{" and parentheses[-2]:
            interrupted[len(parentheses)], found, bare_headers = found, None, 0
        elif not parentheses[-1] and (is_closed or (found.is_header and _HEADED.search(text))):
            yield found
            found, bare_headers = None, 0 if is_closed else bare_headers + 1


def _count_brackets(text: str, parentheses: list[int]) -> None:
    for each in re.findall(r"[(){}]", text):
        if each in "()":
            parentheses[-1] = max(parentheses[-1] + (1 if each == "(" else -1), 0)
        elif each == "{":
            parentheses.append(0)
        elif len(parentheses) > 1:
            parentheses.pop()


def _code_of(lines: Sequence[str]) -> Iterator[str]:
    def blanked(found: re.Match[str]) -> str:
        return '""' * bool(found["literal"]) + "\n" * found[0].count("\n")

    return (each.strip() for each in _NOT_CODE.sub(blanked, "\n".join(lines)).split("\n"))
