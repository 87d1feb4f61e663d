"""Takes apart an op that a log printed on one line.

The IR's own reader cannot: the line has no context, and may be of any dialect and MLIR version.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*+"'
_RESULTS = r"(?:(%[^=\"]*?) = )?"
_HEAD = re.compile(rf'{_RESULTS}(?:"([\w.$-]+)"\(|([A-Za-z_][\w.$]*+)(?!:))')
_GENERIC = re.compile(rf'{_RESULTS}"[\w.$-]+"\(([^()]*)\)(?:\[([^\]]*)\])?(.*)')
_PUNCTUATION = re.compile(rf"{_STRING}|->|[<>]=|[][(){{}}<>,:]")
_LOCATION = re.compile(r' loc\("([^"]*)"(:\d+:\d+)\)$')
_VALUE = re.compile(r"[%^][\w$.#-]+|<<[A-Z ]+>>")
_SHORT_NAMES = {"module": "builtin.module", "return": "func.return", "call": "func.call"}


class Signature(NamedTuple):
    """What follows an op's operands in the generic form."""

    properties: tuple[tuple[str, str], ...]
    attributes: tuple[tuple[str, str], ...]
    inputs: tuple[str, ...]
    results: tuple[str, ...]


class GenericOp(NamedTuple):
    """Names are as printed, without `%` and `^`; empty for an operand that MLIR could not name."""

    results: list[str]
    operands: list[str]
    successors: list[str]
    signature: Signature


def name_of(line: str) -> str:
    """Empty if the line begins no op."""
    head = _HEAD.match(line)
    return (head[2] or _SHORT_NAMES.get(head[3], head[3])) if head else ""


def is_generic(line: str, name: str) -> bool:
    head = _HEAD.match(line)
    return head is not None and head[2] == name


def location_of(line: str) -> str:
    found = _LOCATION.search(line) if line.endswith(")") else None
    return found[1] + found[2] if found else ""


def nameless(line: str) -> str:
    """The same for each printing of an op, though MLIR numbers values anew every time."""
    return _VALUE.sub("%", line)


def take_apart(line: str) -> GenericOp | None:
    """`None` unless it is whole, and in generic form."""
    found = _GENERIC.match(line)
    signature = _signature(found[4].partition(" loc(")[0]) if found else None
    if not (found and signature):
        return None
    operands = [each[1:] if each[0] == "%" else "" for each in _VALUE.findall(found[2])]
    results = [found[1][1:]] if found[1] else []
    if len(signature.results) > 1 and results:
        group = re.split("[:,]", results[0])[0]
        results = [f"{group}#{number}" for number in range(len(signature.results))]
    if len(operands) != len(signature.inputs) or len(results) != len(signature.results):
        return None
    successors = [each[1:] for each in _VALUE.findall(found[3])] if found[3] else []
    return GenericOp(results, operands, successors, signature)


def split(text: str, separator: str) -> list[str]:
    """At each separator that no bracket or string holds."""
    pieces, depth, start = [], 0, 0
    for found in _PUNCTUATION.finditer(text):
        token = found[0]
        if token in "([{<":
            depth += 1
        elif token in ")]}>":
            depth -= 1
        elif token == separator and not depth:
            pieces.append(text[start : found.start()].strip())
            start = found.end()
    return [*pieces, text[start:].strip()]


@lru_cache(maxsize=1 << 14)
def _signature(text: str) -> Signature | None:
    before, *types = split(text, ":")
    if before.endswith("({"):  # The first line of an op with regions.
        before, types = before.removesuffix("({").rstrip(), ["() -> ()"]
    sides = split(types[0], "->") if len(types) == 1 else []
    if len(sides) != 2:
        return None
    before = re.sub(r" ?\(\{\.\.\.\}[{}., ]*\)", "", before).strip()
    properties = ""
    if before.startswith("<{"):
        # No space stands between the two groups but the one that parts them.
        properties, *rest = split(before.replace("}> {", "}>, {"), ",")
        properties, before = properties[1:-1].replace("}>, {", "}> {"), "".join(rest)
    return Signature(_entries(properties), _entries(before), _types(sides[0]), _types(sides[1]))


def _types(text: str) -> tuple[str, ...]:
    return tuple(filter(None, split(text[1:-1], ","))) if text.startswith("(") else (text,)


def _entries(dictionary: str) -> tuple[tuple[str, str], ...]:
    pairs = (each.partition(" = ") for each in split(dictionary[1:-1], ",") if each)
    return tuple((name.strip('"'), value or "unit") for name, _, value in pairs)
