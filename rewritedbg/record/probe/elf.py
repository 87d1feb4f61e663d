"""Finds functions by name in a program or a library that may have a million."""

from __future__ import annotations

import mmap
import re
import struct
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, Self

from elftools.elf.elffile import ELFFile

ENTRY = struct.Struct("<IBxHQQ")
OBJECT, FUNCTION = 1, 2
# What a compiler adds to a name without changing how the function is called.
_HARMLESS_SUFFIX = rb"(?:\.localalias|\.llvm\.\d+|\.lto_priv\.\d+)*"
_VARIANT = re.compile(rb"\..*|(?<=[CD])[0-2](?=E)")
_KEY_BYTES = 16  # No name that is asked for is shorter.


class Function(NamedTuple):
    address: int
    code: bytes
    is_merged: bool
    """Whether the linker gave its address to another function with the same code."""


class Table(NamedTuple):
    entries: bytes
    names: int
    """Where its names begin in the file."""


class Binary:
    """Raises `ELFError` if it is not one."""

    def __init__(self, data: mmap.mmap) -> None:
        self._data, self._elf = data, ELFFile(data)  # type: ignore[arg-type]
        self._sections = [self._elf._get_section_header(n) for n in range(self._elf.num_sections())]

    @classmethod
    @contextmanager
    def opened(cls, path: str) -> Iterator[Self]:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            yield cls(data)

    def mentions(self, text: bytes) -> bool:
        """Whether its constant data has some text."""
        data = self._elf.get_section_by_name(".rodata")
        return data is not None and self._holds(data.header, text)

    def functions(self, wanted: Collection[str], hint: bytes) -> dict[str, Function]:
        """Those of the names that it defines. A final `*` stands for any ending.

        A table in which no name has `hint` is passed over.
        """
        found: dict[str, Function] = {}
        for section in self._symbol_sections:
            if not found and self._holds(self._sections[section["sh_link"]], hint):
                found = self._search(self._table(section), wanted)
        return found

    @cached_property
    def _symbol_sections(self) -> list[Any]:
        """The fuller first."""
        kinds = "SHT_SYMTAB", "SHT_DYNSYM"
        return [each for kind in kinds for each in self._sections if each["sh_type"] == kind]

    def _bytes(self, section: Any) -> bytes:
        return self._data[section["sh_offset"] : section["sh_offset"] + section["sh_size"]]

    def _table(self, section: Any) -> Table:
        return Table(self._bytes(section), self._sections[section["sh_link"]]["sh_offset"])

    def _name(self, start: int) -> bytes:
        return self._data[start : self._data.find(b"\0", start)]

    def _holds(self, section: Any, text: bytes) -> bool:
        start = section["sh_offset"]
        return self._data.find(text, start, start + section["sh_size"]) >= 0

    def _search(self, table: Table, wanted: Collection[str]) -> dict[str, Function]:
        # pyelftools would take a minute over each entry, so only their columns are looked through.
        data, first, names = self._data, table.names, list(wanted)
        spelled = (re.escape(name).replace(r"\*", r"\w*") for name in names)
        pattern = re.compile(b"(?:(%b))%b\0" % (")|(".join(spelled).encode(), _HARMLESS_SUFFIX))
        keys = {name.encode()[:_KEY_BYTES] for name in names}
        offsets = memoryview(table.entries).cast("I")[:: ENTRY.size // 4]
        places: dict[str, tuple[int, int, int]] = {}
        for index, offset in enumerate(offsets):
            key = data[first + offset : first + offset + _KEY_BYTES]
            if key in keys and (match := pattern.match(data, first + offset)):
                _, kind, section, address, size = ENTRY.unpack_from(
                    table.entries, index * ENTRY.size
                )
                if section and kind % 16 == FUNCTION and match.lastindex:
                    places[names[match.lastindex - 1]] = section, address, size
        sharers = self._sharers(table, {address for _, address, _ in places.values()})
        return {
            name: Function(address, self._code(section, address, size), len(sharers[address]) > 1)
            for name, (section, address, size) in places.items()
        }

    def _sharers(self, table: Table, addresses: set[int]) -> dict[int, set[bytes]]:
        """The different functions at each address."""
        column = memoryview(table.entries).cast("Q")[1 :: ENTRY.size // 8]
        sharers: dict[int, set[bytes]] = {address: set() for address in addresses}
        for index in compress(range(len(column)), map(addresses.__contains__, column)):
            offset, kind, _, address, _ = ENTRY.unpack_from(table.entries, index * ENTRY.size)
            if kind % 16 == FUNCTION:
                sharers[address].add(_VARIANT.sub(b"", self._name(table.names + offset)))
        return sharers

    def _code(self, section: int, address: int, size: int) -> bytes:
        header = self._sections[section]
        start = header["sh_offset"] + address - header["sh_addr"]
        return self._data[start : start + size]
