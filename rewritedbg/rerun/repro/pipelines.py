"""A textual pipeline as a flat list of passes, each with the ops that it is nested on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rewritedbg import pass_options
from rewritedbg.trace import Snapshot, Step

MODULE = "builtin.module"

_MARK = re.compile(r""""[^"]*"|'[^']*'|[(){},]""")
_FLAG = re.compile(r"[a-z][\w.-]*")


class Placed(NamedTuple):
    anchors: tuple[str, ...]
    """From the top op inwards."""
    name: str
    options: tuple[str, ...] = ()

    @staticmethod
    def read(anchors: Sequence[str], spelling: str) -> Placed:
        name, options = pass_options.name_and_options(spelling.strip())
        settings = pass_options.settings(options)
        return Placed(tuple(anchors), name, tuple(each.spelling for each in settings))

    @staticmethod
    def of(step: Step) -> Placed:
        """Of a pass that ran. A tool puts a module around a top op that is none."""
        names = map(step.trace.op_name, reversed(nesting(step)))
        anchors = tuple(names)
        return Placed.read((MODULE,) * (anchors[:1] != (MODULE,)) + anchors, step.detail)

    @property
    def has_flag(self) -> bool:
        """One that has none goes by its C++ class, and no pipeline can name it."""
        return bool(_FLAG.fullmatch(self.name))

    def __str__(self) -> str:
        return f"{self.name}{{{' '.join(self.options)}}}" if self.options else self.name


Pipeline = tuple[Placed, ...]


def nesting(step: Step) -> list[int]:
    """The op that a pass ran on, and those around it, innermost first."""
    return [step.op, *Snapshot(step.trace, step.number - 1).ancestors(step.op)] if step.op else []


def spelled(passes: Sequence[Placed]) -> str:
    """What `--pass-pipeline` takes."""

    def elements(members: Sequence[Placed], depth: int) -> Iterator[str]:
        for anchor, group in groupby(members, lambda each: each.anchors[depth : depth + 1]):
            if anchor:
                yield f"{anchor[0]}({','.join(elements(list(group), depth + 1))})"
            else:
                yield from map(str, group)

    return ",".join(elements(passes, 0)) or f"{MODULE}()"


def parsed(text: str) -> Pipeline:
    """The pipeline that `text` begins with."""
    passes: list[Placed] = []
    anchors: list[str] = []
    braces = start = 0
    for mark in _MARK.finditer(text):
        braces += (mark[0] == "{") - (mark[0] == "}")
        if braces or mark[0] not in ("(", ")", ","):
            continue
        element, start = text[start : mark.start()].strip(), mark.end()
        if mark[0] == "(":
            anchors.append(element)
        elif element:
            passes.append(Placed.read(anchors, element))
        if mark[0] == ")":
            del anchors[-1:]
            if not anchors:
                break
    return tuple(passes)
