"""Finds out which MLIR a command uses, and where that has its headers."""

from __future__ import annotations

import mmap
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

RUN_VARIABLE = "REWRITEDBG_RUN_"
"""With the probe's version after it. A program that holds this name has the probe linked in."""

_MAX_SCRIPT_BYTES = 1 << 16
_MAX_WRAPPERS = 3
_SYSTEM_FOLDERS = ("/lib", "/usr/lib")


class NoProbe(Exception):
    """The probe cannot go here. The message says why, and how to get it, in one line."""


@dataclass(frozen=True)
class Installation:
    includes: tuple[Path, ...]
    version: str

    @staticmethod
    def under(prefixes: Sequence[Path]) -> Installation | None:
        """The first of some installed or build trees that has MLIR's headers and LLVM's."""
        for prefix in prefixes:
            includes = tuple(dict.fromkeys([prefix / "include", *_configured_includes(prefix)]))
            configs = [each / "llvm/Config/llvm-config.h" for each in includes]
            if any((each / "mlir/Transforms/DialectConversion.h").exists() for each in includes):
                for config in filter(Path.exists, configs):
                    if version := re.search(r'LLVM_VERSION_STRING "(.*)"', config.read_text()):
                        return Installation(includes, version[1])
        return None


@dataclass(frozen=True)
class SharedMLIR:
    program: Path
    """What the command runs in the end, behind any wrappers."""
    library: Path
    libraries: tuple[Path, ...]
    """All of MLIR's and LLVM's that it loads."""

    def installation(self) -> Installation:
        places = (self.library.parent.resolve(), self.library.resolve().parent, self.program.parent)
        found = Installation.under([each.parent for each in places])
        major = re.search(r"\.so\.(\d+)", self.library.name)
        if not found or (major and not found.version.startswith(f"{major[1]}.")):
            number = major[1] if major else "N"
            raise NoProbe(
                f"the headers of {self.library.name} were not found; install them (on Debian, "
                f"libmlir-{number}-dev and llvm-{number}-dev)"
            )
        return found


def find_mlir(program: Path, arguments: Sequence[str], version: str) -> SharedMLIR | None:
    """The shared MLIR to preload the probe into; `None` if this `version` is linked in."""
    if sys.platform != "linux":
        raise NoProbe("the probe needs Linux; record there, and open the trace here")
    for each in _programs([str(program), *arguments], _MAX_WRAPPERS):
        loaded = _libraries(each)
        ours = tuple(path for path in loaded if re.match(r"lib(MLIR|LLVM)", path.name))
        for path in ours:
            if path.name.startswith("libMLIR.so"):
                return SharedMLIR(each, path, ours)
        own = [each, *(path for path in loaded if not str(path).startswith(_SYSTEM_FOLDERS))]
        if linked := next(filter(None, map(_linked_version, own)), ""):
            if linked != version:
                raise NoProbe(f"{each.name} has another version's probe; run rewritedbg link again")
            return None
    raise NoProbe(
        f"{program.name} does not load libMLIR.so; for a full trace, link the probe into it: "
        "rewritedbg link --help"
    )


def _configured_includes(prefix: Path) -> Iterator[Path]:
    """A build tree's headers are partly in the source tree, which its CMake package names."""
    for package in ("mlir/MLIRConfig.cmake", "llvm/LLVMConfig.cmake"):
        with suppress(OSError):
            text = (prefix / "lib/cmake" / package).read_text()
            for value in re.findall(r'(?m)^set\(\w+_INCLUDE_DIRS "([^"$]*)"\)', text):
                yield from map(Path, value.split(";"))


def _programs(words: Sequence[str], wrappers: int) -> Iterator[Path]:
    """The binaries that some words name, as in `env X=1 mlir-opt`, or that scripts there name."""
    pieces = (piece for word in words for piece in (word, *re.findall(r"[\w./+-]+", word)))
    for found in filter(None, map(shutil.which, dict.fromkeys(pieces))):
        path, start = Path(found).resolve(), b""
        with suppress(OSError), path.open("rb") as file:
            start = file.read(_MAX_SCRIPT_BYTES)
        if start.startswith(b"\x7fELF"):
            yield path
        elif start.startswith(b"#!") and wrappers:
            named = re.findall(r"(?m)#.*|([\w./+-]+)", start.decode(errors="replace"))
            # As in `exec "$(dirname "$0")/real-tool"`.
            beside = [f"{path.parent}{each}" for each in named if each.startswith("/")]
            yield from _programs([*beside, *named], wrappers - 1)


def _libraries(program: Path) -> list[Path]:
    try:
        listing = subprocess.run(["ldd", program], capture_output=True, errors="replace").stdout
    except OSError:
        raise NoProbe("ldd is not on PATH; install it") from None
    return list(map(Path, re.findall(r"(?m)=> (/.*) \(0x\w+\)$", listing)))


def _linked_version(binary: Path) -> str:
    with (
        suppress(OSError, ValueError),
        binary.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        if (at := data.find(RUN_VARIABLE.encode())) >= 0:
            name = data[at + len(RUN_VARIABLE) : data.find(b"\0", at)]
            return name.decode(errors="replace")
    return ""
