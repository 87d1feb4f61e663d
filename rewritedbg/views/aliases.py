"""Short names for long types and attributes. Each keeps its name through the whole trace."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice

from xxhash import xxh32_hexdigest

from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev

_LONGEST = 40
"""Of what stands between the angle brackets, for it to do without an alias."""
_NESTED_LENGTH = 8
"""What a dialect's type or attribute counts for within another, so a mere wrapper gets no alias."""
_SHORTEST_STRIPPED = 16
"""Without its head, a shorter one could be of any kind."""
_DEEPEST = 64
_MLIRS_STEMS = {"affine_map": "map", "affine_set": "set"}
_LONG_BUILTINS = ("dense", "sparse", "array")
_MOST_SOURCE_LINES = 2000
_MOST_NUMBERED = 200_000
"""How many characters of a trace's texts are read to number aliases. Later ones get a digest."""
_KEPT = 1 << 14

_NAME = r"[#!][A-Za-z_][\w$]*+(?![.<])"
_NAMES = re.compile(_NAME)
_DEFINITION = re.compile(rf"\s*({_NAME})\s*=\s*(.*\S)")
_FIRST_PART = re.compile(r'[#!"<]|(?<![\w$.])[\w$.]++<')
_HEADLESS = re.compile(r"(?<!\w)<")
_TOKENS = re.compile(
    r"""\"(?:[^"\\]|\\.)*+" |-> |[<>]=
    |(?P<head>[#!]?[\w$.]*+)< |(?P<close>>) |(?P<bare>[#!]\w+\.[\w$.]++) |[\w$.]++""",
    re.VERBOSE,
)

_Namer = Callable[[str, str, int], str | None]
"""Given a type's or an attribute's head, its whole text and its own length."""


class Aliases:
    """The user's own come first, then the tool's, which are numbered in the order of the trace."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._names: dict[str, str] = {}
        self._texts: dict[str, str] = {}
        self._stripped: dict[str, str] = {}
        """An op's syntax may leave out the head of what it expects."""
        self._stems: dict[str, list[tuple[str, str]]] = {}
        """For each head, the texts that the tool gave an alias, with that."""
        self._given: dict[str, str] = {}
        """The user's, by their text with no blanks."""
        self._brief: dict[str, str] = {}
        self._taken: set[str] = set()
        self._counts: defaultdict[str, Iterator[int]] = defaultdict(count)
        self._unread: Iterator[str] | None = None

    def shortened(self, text: str, parts: Iterable[str] = ()) -> str:
        """`parts` are the types and attributes that the text may show without their heads."""
        if not (first := ("<" in text or "#" in text) and _FIRST_PART.search(text)):
            return text
        # Like ops differ in their values' names, which mostly come before their types.
        rest = text[first.start() :]
        if (brief := self._brief.get(rest)) is None:
            for part in parts if _HEADLESS.search(rest) else ():
                _replaced(part, self._name)
            if len(self._brief) > _KEPT:
                self._brief.clear()
            brief = self._brief[rest] = _replaced(rest, self._name)
        return text[: first.start()] + brief

    def text_of(self, word: str) -> str:
        """What an alias that has been shown stands for. Any other word stays as it is."""
        return self._texts.get(word, word)

    def definitions(self, text: str) -> Iterator[str]:
        """Of the aliases in a text, and of those that they use."""
        seen: set[str] = set()

        def defined(text: str) -> Iterator[str]:
            for name in _NAMES.findall(text):
                if name in self._texts and name not in seen:
                    seen.add(name)
                    yield from defined(meaning := self._meaning(self._texts[name]))
                    yield f"{name} = {meaning}"

        return defined(text)

    def _meaning(self, whole: str) -> str:
        return _replaced(whole, lambda *part: None if part[1] == whole else self._name(*part))

    def _name(self, head: str, text: str, length: int) -> str | None:
        if not head:
            return self._stripped.get(text)
        if self._unread is None:
            self._read_definitions()
            self._unread = _first_texts(self._trace)
        if text not in self._names and self._is_wanted(head, text, length):
            while text not in self._names and (earlier := next(self._unread, None)):
                _replaced(earlier, self._number)
            if text not in self._names:
                digest = xxh32_hexdigest(text.encode(errors="surrogatepass"))
                endings = (f"_{digest[:4]}{each or ''}" for each in count())
                is_first = any(text == example for example, _ in self._stems.get(head, ()))
                self._add(head, text, chain([""] * is_first, endings))
        return self._names.get(text)

    def _is_wanted(self, head: str, text: str, length: int) -> bool:
        if head in self._stems or head in _MLIRS_STEMS:
            return True
        if not head.startswith(("#", "!")) and head not in _LONG_BUILTINS:
            return False
        return length > _LONGEST or _squeezed(text) in self._given

    def _number(self, head: str, text: str, length: int) -> None:
        if text not in self._names and self._is_wanted(head, text, length):
            stem = self._stem(head, text)
            joint = "_" * stem[-1].isdigit()
            self._add(head, text, (f"{joint}{each}" if each else "" for each in self._counts[stem]))

    def _add(self, head: str, text: str, endings: Iterable[str]) -> None:
        stem = self._stem(head, text)
        free = (stem + each for each in endings if stem + each not in self._taken)
        name = self._given.get(_squeezed(text)) or next(free)
        self._taken.add(name)
        self._names[text], self._texts[name] = name, text
        if len(text) - len(head) >= _SHORTEST_STRIPPED:
            self._stripped.setdefault(text.removeprefix(head), name)

    def _stem(self, head: str, text: str) -> str:
        """The tool's for a like one serves too, unless it says something of that one's own."""
        sigil = "!" if head[0] == "!" else "#"
        for example, stem in self._stems.get(head, ()):
            own = set(stem.split("_")) - set(_words(head))
            if example == text or own & set(_words(example)) <= set(_words(text)):
                return sigil + stem
        mnemonic = head.partition(".")[2] or head.lstrip("#!")
        return sigil + (_MLIRS_STEMS.get(head) or re.sub(r"\W", "_", mnemonic) or "alias")

    def _read_definitions(self) -> None:
        trace = self._trace
        for event in trace.each(ev.Aliases):
            for name, text in _expanded(event.definitions.split("\n")):
                head = text.partition("<")[0]
                stem = _unnumbered(name[1:], text)
                if head.startswith(("#", "!")):
                    self._stems.setdefault(head, []).append((text, stem))
        for source in trace.header.sources:
            for name, text in _expanded(islice(trace.source_lines(source), _MOST_SOURCE_LINES)):
                if name not in self._taken:
                    self._taken.add(name)
                    self._given.setdefault(_squeezed(text), name)
        for around in trace.each(ev.Definitions):
            self._taken.update(_NAMES.findall(around.aliases))


def _first_texts(trace: Trace) -> Iterator[str]:
    left = _MOST_NUMBERED
    for text in map(trace.texts.at, range(len(trace.texts))):
        has_parts = "<" in text or "#" in text
        if (left := left - (len(text) if has_parts else 1)) < 0:
            return
        if has_parts:
            yield text


def _replaced(text: str, name_of: _Namer) -> str:
    """Inner parts come first. A text that nests too deeply stays as it is."""
    around: list[tuple[int, str, list[str], int]] = []
    pieces: list[str] = []
    done = saved = 0
    for found in _TOKENS.finditer(text):
        if found.lastgroup == "head":
            if len(around) == _DEEPEST:
                return text
            pieces.append(text[done : found.start()])
            around.append((found.start(), found["head"], pieces, saved))
            pieces, done, saved = [], found.start(), 0
        elif found.lastgroup == "bare" and (name := name_of(found[0], found[0], 0)):
            pieces += text[done : found.start()], name
            done = found.end()
        elif found.lastgroup == "close" and around:
            start, head, outer, saved_outside = around.pop()
            whole = text[start : found.end()]
            name = name_of(head, whole, len(whole) - len(head) - len("<>") - saved)
            outer += [name] if name else [*pieces, text[done : found.end()]]
            if head.startswith(("#", "!")):
                saved = max(len(whole) - _NESTED_LENGTH, 0)
            pieces, done, saved = outer, found.end(), saved_outside + saved
    return "".join([*(piece for each in around for piece in each[2]), *pieces, text[done:]])


def _expanded(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The aliases that some lines define, each with its text spelled out."""
    known: dict[str, str] = {}
    for found in filter(None, map(_DEFINITION.match, lines)):
        text = _NAMES.sub(lambda name: known.get(name[0], name[0]), found[2])
        if len(text) < 1 << 20:  # Each alias may double the one before.
            known[found[1]] = text
            yield found[1], text


def _unnumbered(name: str, text: str) -> str:
    """Without the number that tells it from its like. One that the text has is part of it."""
    last = name.rpartition("_")[2]
    return name if last in _words(text) else re.sub(r"(?<=\d)_\d+$|(?<=\D)\d+$", "", name)


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z0-9]+", text)


def _squeezed(text: str) -> str:
    return text.replace(" ", "")
