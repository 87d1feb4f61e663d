"""Says which function, file and line an address of one binary belongs to."""

from __future__ import annotations

import ctypes
import os
import re
import subprocess
from collections.abc import Collection
from functools import cache

from rewritedbg.programs import find_program
from rewritedbg.record.probe.sites.addresses import AddressedBinary
from rewritedbg.record.probe.sites.plumbing import short_function
from rewritedbg.trace.events import Frame

_PLACE = re.compile(r"(?!\?\?)(.+?):([1-9]\d*)(?: \(discriminator \d+\))?")
_UNKNOWN = "??"


class Symbolizer:
    def __init__(self, path: str, binary: AddressedBinary) -> None:
        self._path, self.binary = path, binary
        has_information = binary.has_debug_information(path)
        self._command = _program() if has_information else []
        self._frames: dict[int, list[Frame]] = {}
        self._demangled, self._shortened = cache(_demangled), cache(short_function)
        self.has_lines = bool(self._command)
        self.lacks_program = has_information and not self._command

    def names(self, addresses: Collection[int]) -> dict[int, str]:
        """The full name of the symbol that covers each, if one does."""
        names = {at: self.binary.symbol_at(at) for at in addresses}
        return {at: self._demangled(name) for at, name in names.items() if name}

    def frames(self, addresses: Collection[int]) -> dict[int, list[Frame]]:
        """For each, the functions that were inlined there and then the one that holds them.

        The program reads the whole file's index each time, so ask about many at once.
        """
        known, new = self._frames, set(addresses) - self._frames.keys()
        known |= self._lines(new) if self.has_lines and new else {}
        named = self.names(new - known.keys())
        known |= {at: [Frame(self._shortened(name))] for at, name in named.items()}
        known |= {at: [] for at in new - known.keys()}
        return {at: known[at] for at in addresses if known[at]}

    def _lines(self, addresses: Collection[int]) -> dict[int, list[Frame]]:
        """For those that the debug information covers."""
        ordered = sorted(addresses)
        printed = subprocess.run(
            [*self._command, "-a", "-f", "-i", "-C", "-e", self._path],
            input="".join(f"{each:#x}\n" for each in ordered),
            capture_output=True,
            errors="replace",
            env={"PATH": os.environ.get("PATH", "")},  # Nothing is asked of a debuginfod server.
        ).stdout
        found, shortened = {}, self._shortened
        for address, answer in zip(ordered, re.split(r"(?m)^0x\w+\n", printed)[1:], strict=False):
            rows = answer.splitlines()
            frames = [
                Frame(shortened(name) * (name != _UNKNOWN), os.path.normpath(at[1]), int(at[2]))
                for name, place in zip(rows[::2], rows[1::2], strict=False)
                if (at := _PLACE.fullmatch(place))
            ]
            if frames:
                found[address] = frames
        return found


def _program() -> list[str]:
    """Both answer in GNU's way. LLVM's is the quicker, and GNU's comes with the C++ compiler."""
    if llvm := find_program("llvm-symbolizer"):
        return [llvm, "--output-style=GNU"]
    return list(filter(None, [find_program("addr2line")]))


@cache
def _runtime() -> ctypes.CDLL:
    return ctypes.CDLL("libstdc++.so.6")


def _demangled(name: bytes) -> str:
    demangle = _runtime().__cxa_demangle
    demangle.restype = ctypes.c_void_p
    text = ctypes.c_void_p(demangle(name, None, None, None) if name.startswith(b"_Z") else None)
    readable = ctypes.string_at(text) if text else name
    _runtime().free(text)
    return readable.decode(errors="replace")
