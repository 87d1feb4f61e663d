"""Work that must see a whole run, done a little at a time so that keys are answered meanwhile."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TypeVar

from rewritedbg.trace import Parts

T = TypeVar("T")
U = TypeVar("U")
Scan = Generator[str, None, T]
"""It yields how far it is, every few milliseconds at most, and returns its result."""
_BATCH = 512


def gathered(
    items: Sequence[T], what: str, find: Callable[[Sequence[T]], Iterable[U]]
) -> Scan[list[U]]:
    """All that `find` gives, for one batch of the items after the other."""
    found: list[U] = []
    for start in range(0, len(items), _BATCH):
        yield f"{start:,} of {len(items):,} {what}"
        found += find(items[start : start + _BATCH])
    return found


def joined(
    parts: Parts[Iterable[T]], what: str, add: Callable[[Iterable[T]], object]
) -> Scan[None]:
    """Gives `add` each part of a trace's answer."""
    for done, part in parts:
        yield f"{done:.0%} of the {what}"
        add(part)


def kept(items: Sequence[T], what: str, keep: Callable[[T], object]) -> Scan[list[T]]:
    return gathered(items, what, lambda batch: filter(keep, batch))


def united(items: Sequence[T], what: str, find: Callable[[T], Iterable[U]]) -> Scan[set[U]]:
    """All that `find` gives for any of the items."""
    found: set[U] = set()

    def add(batch: Sequence[T]) -> tuple[()]:
        found.update(*map(find, batch))
        return ()

    yield from gathered(items, what, add)
    return found


def finished(scan: Scan[T]) -> T:
    """Its result, for a caller that can wait."""
    try:
        while True:
            next(scan)
    except StopIteration as stop:
        result: T = stop.value
        return result
