"""Finds what is alive at a step without looking at all that has died."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")
_CHUNK = 128


class Lifetimes(Generic[T]):
    """Items, each with the step of its birth and that of its death."""

    def __init__(self, lives: Iterable[tuple[int, int, T]]) -> None:
        self.lives = sorted(lives, key=lambda life: life[0])
        self._births = [life[0] for life in self.lives]
        deaths = [life[1] for life in self.lives]
        self._last_deaths = [max(deaths[at : at + _CHUNK]) for at in range(0, len(deaths), _CHUNK)]
        self._deaths = sorted(deaths)

    def count(self, step: int) -> int:
        return bisect_right(self._births, step) - bisect_right(self._deaths, step)

    def alive(self, step: int, dying: bool = False) -> Iterator[T]:
        """Newest first. With `dying`, also those that die at this very step."""
        born, dead_by = bisect_right(self._births, step), step - dying
        for chunk in reversed(range(-(-born // _CHUNK))):
            if self._last_deaths[chunk] > dead_by:
                lives = self.lives[chunk * _CHUNK : min(born, (chunk + 1) * _CHUNK)]
                yield from (item for _, death, item in reversed(lives) if death > dead_by)
