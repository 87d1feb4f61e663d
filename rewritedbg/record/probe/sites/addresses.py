"""Looks into a binary by address."""

from __future__ import annotations

import os
import struct
from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cached_property, partial
from itertools import compress, count
from operator import add, ne
from typing import NamedTuple

from rewritedbg.record.probe.elf import ENTRY, FUNCTION, OBJECT, Binary
from rewritedbg.record.probe.x86_64 import slot_of_stub

_RELOCATION = struct.Struct("<Q4xI8x")
_STUB_BYTES = 16
_DEBUG_FOLDER = "/usr/lib/debug"


class _Symbol(NamedTuple):
    name: int
    kind: int
    section: int
    start: int
    size: int


class AddressedBinary(Binary):
    def symbols_at(self, addresses: Collection[int]) -> Iterator[tuple[bytes, list[int]]]:
        """The mangled names of the functions and objects that cover any of them, with those."""
        return ((self._name(each.name), covered) for each, covered in self._covering(addresses))

    def code_at(self, addresses: Collection[int]) -> dict[int, bytes]:
        """Of the functions that begin at these."""
        return {
            each.start: self._code(each.section, each.start, each.size)
            for each, covered in self._covering(addresses)
            if each.kind % 16 == FUNCTION and each.start in covered
        }

    def behind(self, address: int) -> int:
        """A library may call its own functions through stubs. Any other address stands as it is."""
        for number in filter(None, map(self._elf.get_section_index, (".plt", ".plt.sec"))):
            stubs = self._sections[number]
            if 0 <= address - stubs["sh_addr"] < stubs["sh_size"]:
                slot = slot_of_stub(self._code(number, address, _STUB_BYTES), address)
                return self._linked.get(slot, 0)
        return address

    def has_debug_information(self, path: str) -> bool:
        """In itself, or in a file of its own where a symbolizer looks for one."""
        link, note = map(self._elf.get_section_by_name, (".gnu_debuglink", ".note.gnu.build-id"))
        name = os.fsdecode(link.data().partition(b"\0")[0]) if link else ""
        build, folder = note.data()[16:].hex() if note else "", os.path.dirname(path)
        files = [f"{each}/{name}" for each in (folder, f"{folder}/.debug", _DEBUG_FOLDER + folder)]
        files.append(f"{_DEBUG_FOLDER}/.build-id/{build[:2]}/{build[2:]}.debug")
        return self._elf.has_section(".debug_line") or any(map(os.path.isfile, files))

    @cached_property
    def _linked(self) -> dict[int | None, int]:
        """For each slot that a stub reads, the address of its function in this file."""
        section = self._sections[self._elf.get_section_index(".rela.plt") or 0]
        symbols = self._bytes(self._sections[section["sh_link"]])
        return {
            slot: _Symbol(*ENTRY.unpack_from(symbols, symbol * ENTRY.size)).start
            for slot, symbol in _RELOCATION.iter_unpack(self._bytes(section))
        }

    def _covering(self, addresses: Collection[int]) -> Iterator[tuple[_Symbol, list[int]]]:
        """One pass over the table's columns, which costs less than sorting it would."""
        ordered = sorted(addresses)
        rank = partial(bisect_left, ordered)
        for table in map(self._table, self._symbol_sections[:1] if ordered else ()):
            words = memoryview(table.entries).cast("Q")
            starts, ends = words[1::3], map(add, words[1::3], words[2::3])
            for index in compress(count(), map(ne, map(rank, starts), map(rank, ends))):
                each = _Symbol(*ENTRY.unpack_from(table.entries, index * ENTRY.size))
                if each.section and each.kind % 16 in (OBJECT, FUNCTION):
                    covered = ordered[rank(each.start) : rank(each.start + each.size)]
                    yield each._replace(name=table.names + each.name), covered
