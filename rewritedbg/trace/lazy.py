"""A sequence too long to hold, whose items are made when they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import eq
from typing import TypeVar, overload

T = TypeVar("T")


class LazySequence(Sequence[T]):
    """A subclass gives `at` and `__len__`. It equals any sequence of the same items."""

    at: Callable[[int], T]
    """As indexing, but quicker, and only from 0."""

    @overload
    def __getitem__(self, where: int) -> T: ...
    @overload
    def __getitem__(self, where: slice) -> list[T]: ...
    def __getitem__(self, where: int | slice) -> T | list[T]:
        places = range(len(self))[where]
        return list(map(self.at, places)) if isinstance(places, range) else self.at(places)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and all(map(eq, self, other))
