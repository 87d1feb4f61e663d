"""Flat arrays, and the few structures made of them.

They are arrays while an index is built, and views of a mapped file when it comes from the cache.
Both are read alike, and neither makes an object until it is asked for one.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate, repeat
from operator import itemgetter, sub
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct, field

from rewritedbg.trace.lazy import LazySequence

if TYPE_CHECKING:
    Numbers = array[int]
    Bytes = bytearray
else:  # msgspec passes a view through only where any type will do.
    Numbers = Bytes = Any

K = TypeVar("K")
T = TypeVar("T")
Parts = Iterator[tuple[float, T]]
"""The answer to a question that must see the whole run: each part, after how much is done."""

NEVER = (1 << 30) - 1
"""Later than any step, and still a number that Python holds in one digit."""
_WINDOW = 1 << 14
_BLOCK = 128


def numbers(*first: int) -> Any:
    """A struct's field that is a column, with these numbers to begin with."""
    return field(default_factory=lambda: array("I", first))


def flags(*first: int) -> Any:
    """As `numbers`, for those that fit a byte."""
    return field(default_factory=lambda: bytearray(first))


def append(column: Numbers, more: list[int] | tuple[int, ...]) -> None:
    column.extend(array(column.typecode, more))  # Twice as fast as extending by the list.


def gather(column: Numbers | Bytes, rows: Collection[int]) -> Sequence[int]:
    """What a column has in some rows. It is several times as fast as asking for each."""
    return itemgetter(*rows)(column) if len(rows) > 1 else [column[each] for each in rows]


def pad(column: Numbers | Bytes, size: int, filler: int = 0) -> None:
    """Make a column at least so long."""
    if (missing := size - len(column)) > 0:
        one = array(column.typecode, [filler]) if isinstance(column, array) else bytes([filler])
        column.extend(one * missing)


def windows(span: range) -> Iterator[slice]:
    """A span in parts, each of which takes a millisecond or so to look through."""
    return (slice(at, min(at + _WINDOW, span.stop)) for at in span[::_WINDOW])


def in_parts(size: int, work: Callable[[slice], T]) -> Parts[T]:
    return ((part.start / size, work(part)) for part in windows(range(size)))


def occurrences(column: Bytes, value: int, span: range, skip: int = 1) -> Iterator[int]:
    """Where a byte is. After each find, the search goes on `skip` places later."""
    at = span.start
    for window in windows(span):
        part = bytes(column[window])
        while (found := part.find(value, max(at - window.start, 0))) >= 0:
            yield window.start + found
            at = window.start + found + skip


def between(ascending: Numbers, span: range, first: int = 0) -> range:
    """The rows, from `first` on, whose numbers lie in a span."""
    return range(*(bisect_left(ascending, each, first) for each in (span.start, span.stop)))


class Memo(dict[K, T]):
    """A function's answers, each worked out when it is first looked up."""

    def __init__(self, function: Callable[[K], T]) -> None:
        self._function = function

    def __missing__(self, key: K) -> T:
        answer = self[key] = self._function(key)
        return answer


class Table(LazySequence[T]):
    """Each item is made when it is first read, and then kept."""

    def __init__(self, size: int, make: Callable[[int], T]) -> None:
        self._size, self.at = size, Memo(make).__getitem__

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[T]:
        return map(self.at, range(self._size))


class Blobs(Struct):
    """Byte strings, end to end."""

    data: Bytes = flags()
    bounds: Numbers = field(default_factory=lambda: array("Q", [0]))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def extend(self, blobs: Sequence[bytes]) -> None:
        append(self.bounds, list(accumulate(map(len, blobs), initial=self.bounds.pop())))
        self.data += b"".join(blobs)

    def extend_texts(self, texts: Iterable[str]) -> None:
        self.extend([each.encode(errors="surrogatepass") for each in texts])

    def blob(self, row: int, count: int = 1) -> Bytes:
        return self.data[self.bounds[row] : self.bounds[row + count]]

    def text(self, row: int, count: int = 1) -> str:
        return str(self.blob(row, count), errors="surrogatepass")


class Chains(Struct):
    """Finds the rows of a table that have a key. Each row links to the one before with its key.

    Rows count from 1.
    """

    latest: Numbers = numbers(0)
    earlier: Numbers = numbers(0)

    def extend(self, keys: Sequence[int]) -> None:
        latest, links = self.latest, []
        pad(latest, max(keys, default=0) + 1)
        for row, key in enumerate(keys, len(self.earlier)):
            links.append(latest[key])
            latest[key] = row
        append(self.earlier, links)

    def last(self, key: int) -> int:
        """0 if no row has the key."""
        return self.latest[key] if key < len(self.latest) else 0

    def rows(self, key: int) -> list[int]:
        """In order."""
        found, row, earlier = [], self.last(key), self.earlier
        while row:
            found.append(row)
            row = earlier[row]
        found.reverse()
        return found


class Lifetimes(Struct):
    """Finds what is alive at a step without looking at all that has died. Rows go by birth."""

    births: Numbers
    deaths: Numbers
    items: Numbers
    last_deaths: Numbers
    """Of each block of rows."""
    sorted_deaths: Numbers
    crowds: Numbers
    """How many are alive at each birth."""

    @staticmethod
    def of(lives: Iterable[tuple[int, int, int]]) -> Lifetimes:
        """From the step of birth, that of death, and the item."""
        ordered = sorted(lives, key=itemgetter(0))
        births, deaths, items = ([*map(itemgetter(at), ordered)] for at in range(3))
        blocks = (deaths[at : at + _BLOCK] for at in range(0, len(deaths), _BLOCK))
        in_order = sorted(deaths)
        born, dead = (map(bisect_right, repeat(each), births) for each in (births, in_order))
        columns = births, deaths, items, map(max, blocks), in_order, map(sub, born, dead)
        return Lifetimes(*(array("I", each) for each in columns))

    def count(self, step: int) -> int:
        return bisect_right(self.births, step) - bisect_right(self.sorted_deaths, step)

    def most(self, steps: range) -> int:
        """The most that are alive at one of these steps."""
        born = between(self.births, steps)
        return max(self.count(steps.start), max(self.crowds[born.start : born.stop], default=0))

    def alive(self, step: int, dying: bool = False) -> Iterator[tuple[int, int]]:
        """Births and items, newest first. With `dying`, also those that die at this very step."""
        born, dead_by = bisect_right(self.births, step), step - dying
        for first in reversed(range(0, born, _BLOCK)):
            if self.last_deaths[first // _BLOCK] > dead_by:
                for row in reversed(range(first, min(first + _BLOCK, born))):
                    if self.deaths[row] > dead_by:
                        yield self.births[row], self.items[row]
