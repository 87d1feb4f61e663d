"""What a pane shows: rows that can be walked both ways, and that nobody has to count."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count, islice, takewhile
from typing import Protocol, TypeVar

from rewritedbg.views.lines import Line

K = TypeVar("K")


class Rows(Protocol[K]):
    def first(self) -> K | None: ...
    def after(self, key: K, /) -> K | None: ...
    def before(self, key: K, /) -> K | None: ...
    def line(self, key: K, /) -> Line: ...


def walk(rows: Rows[K], key: K | None, more: int) -> list[K]:
    """A key and up to `more` others: those after it, or for a negative number those before it."""
    keys, move = [], rows.after if more > 0 else rows.before
    while key is not None:
        keys.append(key)
        key = move(key) if len(keys) <= abs(more) else None
    return keys


class Lazy:
    """Lines that are made only once they are looked at."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._rest: Iterator[Line] = iter(lines)
        self._made: list[Line] = []

    def _reach(self, key: int) -> int | None:
        self._made += islice(self._rest, max(key + 1 - len(self._made), 0))
        return key if key < len(self._made) else None

    def __iter__(self) -> Iterator[Line]:
        keys = takewhile(lambda key: self._reach(key) is not None, count())
        return map(self.line, keys)

    def first(self) -> int | None:
        return self._reach(0)

    def after(self, key: int) -> int | None:
        return self._reach(key + 1)

    def before(self, key: int) -> int | None:
        return key - 1 if key else None

    def line(self, key: int) -> Line:
        return self._made[key]
