"""Keeps a part of a source text where it stands, with the rest blank."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator

Span = tuple[int, int]

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_COMMENT = r"//[^\n]*+"
_ALIAS = r"[#!][\w$.-]++"
_OP_NAME = r'(?<![\w.#!@%$^-])(?:[A-Za-z_]\w*+\.[A-Za-z_][\w.]*+|module\b|"[\w.$]+"(?=\())'
# An arrow or a comparison is no bracket.
_TOKEN = re.compile(
    rf"(?P<next>{_OP_NAME}|{_ALIAS}(?=\s*=)|%[\w$.-]+|\{{-#)|(?P<comment>{_COMMENT})|{_STRING}"
    r"|->|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<angle>[<>](?!= ))|[\w$.#!@^-]++|\S"
)
_BRACKET = re.compile(rf"([(\[{{])|([)\]}}])|{_STRING}|{_COMMENT}")
_WORDS = re.compile(rf"{_STRING}|{_COMMENT}|(?P<name>{_ALIAS})(?P<defined>\s*=(?!=))?")
_RESOURCE_NAME = rf"[\w$.-]++|{_STRING}"


def spans_only(text: str, spans: Iterable[Span]) -> str:
    """Lines and columns keep their numbers."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        start = max(start, done)
        line_start = max(text.rfind("\n", done, start) + 1, done)
        pieces += ["\n" * text.count("\n", done, start), " " * (start - line_start)]
        pieces.append(text[start:end])
        done = max(end, done)
    return "".join(pieces)


def lines_only(text: str, numbers: Collection[int]) -> str:
    return spans_only(text, _lines(text, numbers))


def function_only(text: str, name: str, numbers: Collection[int]) -> str:
    """The ops of that symbol name that begin on these lines, with what they refer to."""
    spans = list(_definitions_of(text, name, numbers))
    spans += _aliases_used(text, spans)
    return spans_only(text, [*spans, *_resources_used(text, spans)])


def _lines(text: str, numbers: Collection[int]) -> Iterator[Span]:
    lines = zip(range(1, max(numbers, default=0) + 1), re.finditer(r"(?m)^.*", text), strict=False)
    return (line.span() for number, line in lines if number in numbers)


def _definitions_of(text: str, name: str, numbers: Collection[int]) -> Iterator[Span]:
    name = re.escape(name)
    custom = re.compile(rf'(?:\s+(?:\w++(?!\.)|{_STRING}))*+\s*@(?:{name}(?![\w$.])|"{name}")')
    generic = re.compile(rf'sym_name\s*=\s*"{name}"')
    op_names, done = re.compile(rf"({_OP_NAME})|{_STRING}|{_COMMENT}"), 0
    for line in _lines(text, numbers):
        for op in op_names.finditer(text, *line) if line[1] > done else ():
            is_generic = op[0][0] == '"'
            if not op[1] or op.start() < done or not (is_generic or custom.match(text, op.end())):
                continue
            parts = list(_parts(text, op.end()))
            # In custom syntax, a body tells it from a call. In generic, a dictionary names it.
            braces = [each for each in parts if text[each[0]] == "{"]
            if any(not is_generic or generic.search(text, *each) for each in braces):
                done = parts[-1][1]
                yield op.start(), done


def _parts(text: str, offset: int) -> Iterator[Span]:
    """The tokens and bracketed groups from here to the end of an op or an alias's definition."""
    angles = 0
    while token := _TOKEN.search(text, offset):
        kind, offset = token.lastgroup, token.end()
        if kind == "close" or (kind == "next" and angles <= 0):
            return
        if kind == "open":
            offset = _group_end(text, token.start())
        elif kind == "angle":
            angles += 1 if token[0] == "<" else -1
        if kind != "comment":
            yield token.start(), offset


def _group_end(text: str, start: int) -> int:
    """A group that never closes is taken to be its bracket alone."""
    depth = 0
    for token in _BRACKET.finditer(text, start):
        depth += bool(token[1]) - bool(token[2])
        if not depth:
            return token.end()
    return start + 1


def _aliases_used(text: str, spans: list[Span]) -> list[Span]:
    defined = {each["name"]: each for each in _WORDS.finditer(text) if each["defined"]}
    found, pending = [], spans.copy()
    while pending:
        for use in _WORDS.finditer(text, *pending.pop()):
            if head := defined.pop(use["name"], None):
                ends = [head.end(), *(end for _, end in _parts(text, head.end()))]
                found.append((head.start(), ends[-1]))
                pending.append(found[-1])
    return found


def _resources_used(text: str, spans: list[Span]) -> Iterator[Span]:
    use = re.compile(rf"dense_resource\s*<\s*({_RESOURCE_NAME})")
    names = {each.strip('"') for span in spans for each in use.findall(text, *span)}
    entry = re.compile(rf"({_RESOURCE_NAME})\s*:\s*{_STRING}")
    for section in re.finditer(r"(?s)\{-#.*?#-\}", text) if names else ():
        entries = entry.finditer(text, *section.span())
        yield from (each.span() for each in entries if each[1].strip('"') in names)
