"""Gathers the probe's sites while a run goes on, and resolves them once it is over."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from rewritedbg.record.probe.sites.places import identity_of, places_in
from rewritedbg.record.probe.sites.plumbing import RUNTIME_LIBRARIES
from rewritedbg.trace import events as ev

Frames = tuple[ev.Frame, ...]

_QUESTIONS = {
    "stack": "caller",
    "pattern": "entry",
    "pass": "entry",
    "fold": "fold",
    "callback": "callback",
}
"""What is asked about the addresses of each kind of site."""
_BODIES = {"pattern": ("matchAndRewrite", "rewrite", "match"), "pass": ("runOnOperation",)}
_MOST_FRAMES = 8


class _File(NamedTuple):
    start: int
    end: int
    base: int
    path: str
    identity: str


class RawSite(NamedTuple):
    id: int
    kind: str
    addresses: Sequence[int]


class Sites:
    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._files: defaultdict[int, dict[int, _File]] = defaultdict(dict)
        self._pending: defaultdict[int, list[RawSite]] = defaultdict(list)
        self.unread: set[str] = set()
        """The files whose debug information there was no program to read."""
        self.entries: dict[int, Sequence[int]] = {}
        """For a pattern's site, where its body is; if that has no name, each virtual function."""

    def add_file(self, process: int, path: str, base: int, start: int, end: int) -> None:
        if not RUNTIME_LIBRARIES.search(path):
            self._files[process][start] = _File(start, end, base, path, identity_of(path))

    def add(self, process: int, site: RawSite) -> None:
        self._pending[process].append(site)

    def resolved(self) -> list[ev.Site]:
        """Those that were added since it was last asked, if they have a place."""
        pending, self._pending = self._pending, defaultdict(list)
        alike: defaultdict[int, defaultdict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for process, sites in pending.items():
            for _, kind, addresses in sites:
                alike[process][_QUESTIONS[kind]].update(addresses)
        answers = self._answers(alike)
        found = []
        for process, sites in pending.items():
            for number, kind, addresses in sites:
                known = answers[process, _QUESTIONS[kind]]
                if frames := _chosen(kind, map(known.get, addresses)):
                    found.append(ev.Site(number, frames))
                if kind == "pattern":
                    self.entries[number] = [at for at in addresses if known.get(at, ()) == frames]
        return found

    def _answers(
        self, asked: dict[int, defaultdict[str, set[int]]]
    ) -> dict[tuple[int, str], dict[int, Frames]]:
        """By process, question and address. A file is asked once for all processes."""
        of_file: dict[tuple[str, str], defaultdict[str, set[int]]] = {}
        parts = []
        for process, questions in asked.items():
            for question, addresses in questions.items():
                ordered = sorted(addresses)
                for file in self._files[process].values():
                    first = bisect_right(ordered, file.start)
                    if own := ordered[first : bisect_right(ordered, file.end, first)]:
                        wanted = of_file.setdefault((file.path, file.identity), defaultdict(set))
                        wanted[question].update([each - file.base for each in own])
                        parts.append((process, question, file, own))
        places = {file: places_in(*file, wanted, self._cache) for file, wanted in of_file.items()}
        self.unread |= {path for (path, _), each in places.items() if each.lacks_symbolizer}
        answers: dict[tuple[int, str], dict[int, Frames]] = defaultdict(dict)
        for process, question, file, own in parts:
            known = places[file.path, file.identity].answers.get(question, {})
            answers[process, question].update({at: known.get(at - file.base, ()) for at in own})
        return answers


def _chosen(kind: str, answers: Iterable[Frames | None]) -> Frames:
    if kind in _BODIES:
        return _body(kind, list(answers))
    frames = tuple(chain.from_iterable(filter(None, answers)))
    if len(frames) < 2:
        return frames
    # Code that was built with debug information is the user's, beside a library that was not.
    frames = tuple(dict.fromkeys([each for each in frames if each.file] or frames))
    return frames if len(frames) <= _MOST_FRAMES else (*frames[: _MOST_FRAMES - 1], frames[-1])


def _body(kind: str, entries: list[Frames | None]) -> Frames:
    """Among virtual functions, those that a base class calls with more exact types come later."""
    frames = [each[0] for each in reversed(entries) if each]
    for name in _BODIES[kind]:
        for frame in frames:
            if frame.function.rpartition("::")[2] == name:
                return (frame,)
    return entries[-1] or () if kind == "pattern" else ()
