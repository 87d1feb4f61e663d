"""Gives the words of a line of MLIR, Python or C++ their roles."""

import keyword
import re
from collections.abc import Mapping
from typing import cast

from rewritedbg.views.lines import Link, Role, Span

_LONGEST = 2000
"""The rest of a longer line stays plain."""

_ANGLES = "<[^<>]*+>"
for _ in range(5):
    _ANGLES = f"<(?:[^<>]++|{_ANGLES})*+>"

_MLIR = re.compile(
    rf"""(?P<muted>//.*)
    |(?P<value>%[\w$.\#-]+) |(?P<block>\^[\w$.-]+) |(?P<symbol>@(?:[\w$.-]+|"[^"]*"))
    |(?P<op>"\w+\.[\w.]+"(?=\()|\b[a-z_]\w*\.[\w.]+|^\s*(?:module|return|cast)\b|(?<==\ )cast\b)
    |(?P<type>(?:![\w.]+|\b(?:memref|tensor|vector|complex|tuple))(?:{_ANGLES})?
        |\b(?:[su]?i\d+|[bt]?f\d+\w*|index|none)\b)
    |(?P<literal>"(?:[^"\\]|\\.)*+"|\#[\w.]+|\b\d[\w.]*(?:[+-]\d+)?|\b(?:true|false)\b)""",
    re.VERBOSE,
)
_PYTHON = re.compile(
    rf"""(?P<muted>\#.*) |(?P<literal>"[^"]*"|'[^']*'|\b\d+\b) |(?P<symbol>@[\w.]+)
    |(?P<keyword>\b(?:{"|".join(keyword.kwlist)})\b) |(?P<op>\b\w+(?=\())""",
    re.VERBOSE,
)
_CPP = re.compile(
    r"""(?P<muted>//.*|/\*.*?\*/)
    |(?P<literal>"(?:[^"\\]|\\.)*+"|\b(?:\d[\w.]*|true|false|nullptr)\b)
    |(?P<keyword>\b(?:auto|bool|break|case|const|continue|do|else|for|if|int|override|return|static
        |switch|template|typename|unsigned|using|void|while)\b) |(?P<op>\b\w+(?=\())""",
    re.VERBOSE,
)
_FORTRAN = re.compile(
    r"""(?P<muted>!.*|^[c*](?=\s|$).*) |(?P<literal>"[^"]*"|'[^']*'|\b\d[\w.]*|\.(?:true|false)\.)
    |(?P<type>\b(?:integer|real|complex|logical|character|double\ precision|type|class)\b)
    |(?P<keyword>\b(?:allocate|call|case|contains|cycle|deallocate|do|else|end\w*|exit|function|if
        |implicit|interface|module|print|program|read|return|select|stop|subroutine|then|use|where
        |while|write)\b)
    |(?P<op>\b\w+(?=\())""",
    re.VERBOSE | re.IGNORECASE,
)


def mlir_spans(text: str, links: Mapping[str, Link] | None = None) -> list[Span]:
    """`links` says where the names of values and blocks lead."""
    return _spans(_MLIR, text, links or {})


def code_spans(file: str, text: str) -> list[Span]:
    return _spans(_PYTHON if file.endswith(".py") else _CPP, text, {})


def python_spans(text: str) -> list[Span]:
    return _spans(_PYTHON, text, {})


def fortran_spans(text: str) -> list[Span]:
    return _spans(_FORTRAN, text, {})


def _spans(words: re.Pattern[str], text: str, links: Mapping[str, Link]) -> list[Span]:
    spans, done = [], 0
    for found in words.finditer(text, 0, _LONGEST):
        if found.start() > done:
            spans.append(Span(text[done : found.start()]))
        spans.append(Span(found[0], cast(Role, found.lastgroup), links.get(found[0])))
        done = found.end()
    return [*spans, Span(text[done:])] if done < len(text) else spans
