"""Gives each value and each block the one name that it has from its birth to the end."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count

from rewritedbg.trace.storage.columns import pad
from rewritedbg.trace.storage.index import Names

VALUE_PREFIXES = ("", "v", "n", "t", "new", "new_")
BLOCK_PREFIXES = ("bb", "b", "block", "new")


class Naming:
    def __init__(self, names: Names, prefixes: tuple[str, ...]) -> None:
        self._names, self._prefixes = names, prefixes
        self._numbers = defaultdict(count(1).__next__, {"": 0})

    def add(self, given: Mapping[int, str]) -> None:
        numbers, column = self._numbers, self._names.rows
        pad(column, max(given, default=0) + 1)
        for key, name in given.items():
            column[key] = numbers[name]

    def finish(self, to_number: Iterable[int] = ()) -> None:
        """Those of `to_number` that have no name are numbered in that order, and not by id."""
        names = self._names
        listing = "\n".join(self._numbers)
        # A name that is made up must not be mistaken for one of the source's.
        free = (each for each in self._prefixes if not re.search(rf"(?m)^{each}\d+$", listing))
        names.prefix = next(free, "_" + self._prefixes[-1])
        unnamed = (each for each in to_number if not names.row(each))
        self.add({each: f"{names.prefix}{number}" for number, each in enumerate(unnamed)})
        names.spellings.extend_texts(self._numbers)
