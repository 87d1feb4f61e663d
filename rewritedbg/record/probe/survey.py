"""What a program or a library has of MLIR. Each is surveyed once, until it changes."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from xxhash import xxh3_128_hexdigest

from rewritedbg.errors import UserError
from rewritedbg.files import replacing

_PRINTERS_WORDS = b"<<UNKNOWN SSA VALUE>>"  # Every version has them, and only where its IR is.


class Survey(msgspec.Struct):
    identity: tuple[int, ...]
    plan: dict[str, str] = {}
    """For each of the probe's functions that it has, in hex: the address, and if it can be patched
    the fields of its `Prologue`."""
    has_mlir: bool = False
    """Whether MLIR is in it, with symbols or without."""
    may_log: bool = False
    """Whether it has the words of MLIR's flags for logs."""
    misfit: str = ""
    """Why the probe could not enter it after all."""


class Surveys:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[str, Survey] = {}

    def of(self, path: str) -> Survey:
        """An empty one for what cannot be read."""
        try:
            found = os.stat(path)
        except OSError:
            return Survey(())
        identity = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
        survey = self._known.get(path) or self._saved(path)
        if not survey or survey.identity != identity:
            self.save(path, survey := _survey(path, identity))
        self._known[path] = survey
        return survey

    def save(self, path: str, survey: Survey) -> None:
        with suppress(OSError, UserError):  # Without a cache it is only slower.
            self._folder.mkdir(exist_ok=True)
            with replacing(self._file(path)) as file:
                file.write(msgspec.json.encode(survey))

    def _saved(self, path: str) -> Survey | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._file(path).read_bytes(), type=Survey)
        return None

    def _file(self, path: str) -> Path:
        return self._folder / xxh3_128_hexdigest(os.fsencode(path))


def _survey(path: str, identity: tuple[int, ...]) -> Survey:
    from elftools.common.exceptions import ELFError

    from rewritedbg.record.probe.elf import Binary
    from rewritedbg.record.probe.symbols import HEART, jobs
    from rewritedbg.record.probe.x86_64 import prologue

    survey = Survey(identity)
    wanted = {key: names for job in jobs() for key, names in job.functions.items()}
    with suppress(OSError, ValueError, ELFError), Binary.opened(path) as binary:
        found = binary.functions([name for names in wanted.values() for name in names], b"4mlir")
        for key, names in wanted.items():
            if function := next((found[name] for name in names if name in found), None):
                survey.plan[key] = f"{function.address:x}"
                if not function.is_merged and (start := prologue(function.code, function.address)):
                    distances = " ".join(f"{each:x}" for each in start.distances)
                    survey.plan[key] += f" {start.original.hex()} {start.moved.hex()} {distances}"
        survey.has_mlir = HEART in survey.plan or binary.mentions(_PRINTERS_WORDS)
        survey.may_log = binary.mentions(b"log-actions-to") or (
            survey.has_mlir and binary.mentions(b"debug-only")
        )
    return survey
