"""Looks into a binary by address."""

from __future__ import annotations

import os
import struct
from bisect import bisect_right
from functools import cached_property
from itertools import compress, count
from typing import NamedTuple

from rewritedbg.record.probe.elf import ENTRY, FUNCTION, OBJECT, Binary, Table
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
    def symbol_at(self, address: int) -> bytes | None:
        """The mangled name of the function or the object that covers it."""
        found = self._covering(address)
        return found and self._name(self._ordered[0].names + found.name)

    def code_at(self, address: int) -> bytes:
        """Of the function that begins there, if one does."""
        found = self._covering(address)
        is_start = found and found.kind % 16 == FUNCTION and found.start == address
        return self._code(found.section, address, found.size) if found and is_start else b""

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

    @cached_property
    def _ordered(self) -> tuple[Table, list[int]]:
        """The symbol table, and those of its rows that have a size, by address."""
        table = next(map(self._table, self._symbol_sections), Table(b"", 0))
        words = memoryview(table.entries).cast("Q")
        return table, sorted(compress(count(), words[2::3]), key=words[1::3].__getitem__)

    def _covering(self, address: int) -> _Symbol | None:
        table, rows = self._ordered
        starts = memoryview(table.entries).cast("Q")[1::3]
        if rank := bisect_right(rows, address, key=starts.__getitem__):
            found = _Symbol(*ENTRY.unpack_from(table.entries, rows[rank - 1] * ENTRY.size))
            is_there = found.section and found.kind % 16 in (OBJECT, FUNCTION)
            return found if is_there and address < found.start + found.size else None
        return None
