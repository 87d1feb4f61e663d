"""Edits the passes of a command line, whether they are flags or one `--pass-pipeline`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rewritedbg import pass_options

_OPENING = "--pass-pipeline=builtin.module("
_PIPELINE = re.compile(r"((?:--?(?:pass-pipeline|p)=)?\s*(?:builtin\.module|any)\()(.*)\)\s*", re.S)


@dataclass(frozen=True)
class PassList:
    """Each edit gives a new list. A pass is written `name` or `name=settings`."""

    items: tuple[str, ...]
    """The command's words, or the outermost elements of its textual pipeline."""
    around: tuple[tuple[str, ...], str, tuple[str, ...]] | None = None
    """For a textual pipeline: the words before it, its own opening, and the words after it."""

    @staticmethod
    def of(words: Sequence[str]) -> PassList:
        for position, word in enumerate(words):
            if found := _PIPELINE.fullmatch(word):
                around = (tuple(words[:position]), found[1], tuple(words[position + 1 :]))
                return PassList(_elements(found[2]), around)
        return PassList(tuple(words))

    @property
    def words(self) -> tuple[str, ...]:
        if self.around is None:
            return self.items
        before, opening, after = self.around
        return (*before, f"{opening}{','.join(self.items)})", *after)

    def _spans(self, name: str) -> list[tuple[int, re.Match[str]]]:
        name = re.escape(name)
        spelling = rf"(?<![\w.-]){name}(?![\w.-])(?:\s*\{{((?:\{{[^}}]*\}}|[^}}])*)\}})?"
        pattern = re.compile(spelling if self.around else rf"^--?{name}(?:=(.*))?$", re.S)
        matches = ((position, pattern.search(item)) for position, item in enumerate(self.items))
        return [(position, found) for position, found in matches if found]

    def positions(self, name: str) -> list[int]:
        """The items that are, or hold, a pass."""
        return [position for position, _ in self._spans(name)]

    def settings(self, name: str) -> list[pass_options.Setting]:
        """The options that a pass is first given."""
        spans = self._spans(name)
        text = (spans[0][1][1] or "") if spans else ""
        return list(pass_options.settings(text))

    def as_given(self, name: str) -> str:
        """A pass with the options that it is first given."""
        settings = " ".join(each.spelling for each in self.settings(name))
        return f"{name}={settings}" if settings else name

    def anchor(self, position: int) -> str:
        """The op that an item nests its passes on; empty if it is a pass itself."""
        found = re.match(r"([\w.]+)\s*\(", self.items[position]) if self.around else None
        return found[1] if found else ""

    def holds_one(self, position: int) -> bool:
        """Whether an item has a single pass, however deep that is nested."""
        return "," not in re.sub(r"\{.*?\}", "", self.items[position])

    def nested(self, anchors: Mapping[int, Sequence[str]]) -> PassList:
        """As a textual pipeline. `anchors` has the ops around each item that runs passes."""
        if self.around:
            pipeline, elements = self, dict(enumerate(self.items))
        else:
            first = min(anchors)
            others = [each for at, each in enumerate(self.items) if at not in anchors]
            around = (tuple(others[:first]), _OPENING, tuple(others[first:]))
            pipeline = PassList((), around)
            flags = {at: self.items[at].lstrip("-").partition("=")[::2] for at in sorted(anchors)}
            elements = {at: pipeline._spell(*each) for at, each in flags.items()}
        items = (
            "".join(f"{op}(" for op in anchors.get(at, ())) + each + ")" * len(anchors.get(at, ()))
            for at, each in elements.items()
        )
        return replace(pipeline, items=tuple(items))

    def with_settings(self, name: str, settings: Sequence[pass_options.Setting]) -> PassList:
        items = list(self.items)
        for position, found in self._spans(name):
            spelled = self._spell(name, " ".join(each.spelling for each in settings))
            items[position] = found.string[: found.start()] + spelled + found.string[found.end() :]
        return replace(self, items=tuple(items))

    def inserted(self, position: int, passes: Sequence[str]) -> PassList:
        new = (self._spell(*each.partition("=")[::2]) for each in passes)
        return replace(self, items=(*self.items[:position], *new, *self.items[position:]))

    def without(self, position: int) -> PassList:
        return replace(self, items=(*self.items[:position], *self.items[position + 1 :]))

    def moved(self, old: int, new: int) -> PassList:
        """Put an item where it comes before the one now at `new`."""
        items = list(self.items)
        items.insert(new - (old < new), items.pop(old))
        return replace(self, items=tuple(items))

    def _spell(self, name: str, settings: str) -> str:
        if self.around:
            return f"{name}{{{settings}}}" if settings else name
        return f"--{name}={settings}" if settings else f"--{name}"


def _elements(text: str) -> tuple[str, ...]:
    elements, depth, start = [], 0, 0
    for mark in re.finditer(r"[(){},]", text):
        depth += (mark[0] in "({") - (mark[0] in ")}")
        if mark[0] == "," and not depth:
            elements.append(text[start : mark.start()])
            start = mark.end()
    return tuple(filter(None, (each.strip() for each in (*elements, text[start:]))))
