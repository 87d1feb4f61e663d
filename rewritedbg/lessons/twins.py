"""Pairs the definitions of a patterns file with those of its twin, the same lowering in C++."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rewritedbg.views.lines import BLANK, Line, Span, line, muted
from rewritedbg.views.syntax import code_spans

_NAME = re.compile(r"^(?:def|class|struct) (\w+)|^\w[^=(\n]*\b(\w+)\(", re.MULTILINE)


class Twins:
    """`lower_add` is the twin of `LowerAdd` or `lowerAdd`. Neither file is run."""

    def __init__(self, python: str, cpp: str) -> None:
        self._python = {each.key: each for each in _definitions(python) if each.key}
        self._cpp = _definitions(cpp)

    def has(self, name: str) -> bool:
        return any(each.key == _key(name) for each in self._cpp)

    def lines_of(self, name: str) -> Iterator[Line]:
        """The C++ of one pattern."""
        for each in self._cpp:
            if each.key == _key(name):
                yield from _code(".cpp", each.text)

    def lines(self, first: str = "") -> Iterator[Line]:
        """All of the C++, each definition under its Python, beginning with the one named."""
        ordered = sorted(self._cpp, key=lambda each: not first or each.key != _key(first))
        for number, each in enumerate(ordered):
            yield from [BLANK] * bool(number)
            if python := self._python.get(each.key):
                yield line(Span(python.name, "heading"), muted("  in Python"))
                yield from _code(".py", python.text)
                yield BLANK
            if each.name:
                yield line(Span(each.name, "heading"), muted("  in C++"))
            yield from _code(".cpp", each.text)


class _Definition(NamedTuple):
    name: str
    text: str

    @property
    def key(self) -> str:
        return _key(self.name)


def _key(name: str) -> str:
    return name.replace("_", "").lower()


def _definitions(code: str) -> list[_Definition]:
    """One begins at each unindented line that follows a blank one."""
    texts = re.split(r"\n\s*\n(?=\S)", code.expandtabs(4).strip())
    found = ((_NAME.search(text), text) for text in texts if text)
    return [_Definition(name[1] or name[2] if name else "", text) for name, text in found]


def _code(suffix: str, text: str) -> Iterator[Line]:
    """A list that is aligned over several lines is joined, to be wrapped to the pane's width."""
    for row in re.sub(r"(?m)^((?:(?!//|#).)*,)\n +", r"\1 ", text).split("\n"):
        yield line(code_spans(suffix, row), hang=len(row) - len(row.lstrip()) + 4)
