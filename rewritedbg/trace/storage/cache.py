"""The index of a large trace is kept in the user's cache, so that only its first reader waits.

A kept index is its columns end to end, then a table of where each is, then that table's offset.
It is mapped into memory, and only the pages that are looked at are ever read.
"""

from __future__ import annotations

import hashlib
import mmap
import os
from array import array
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from msgspec.msgpack import Ext
from platformdirs import user_cache_path

from rewritedbg import __version__
from rewritedbg.trace.storage.index import Index

MAX_CACHE_BYTES = 2 << 30
_SAMPLE_BYTES = 1 << 16
_PIECE = 1 << 16
"""Linux caches a file in pieces as large as its writes, and maps a whole one at a touch."""
_WORD = 8


def place_for(file: BinaryIO) -> Path:
    """It stays the same when the trace is renamed, and changes with the trace or with this code."""
    status = os.fstat(file.fileno())
    key = hashlib.blake2b(f"{__version__} {status.st_size} {status.st_mtime_ns}".encode())
    for offset in (max(status.st_size - _SAMPLE_BYTES, 0), 0):
        file.seek(offset)
        key.update(file.read(_SAMPLE_BYTES))
    file.seek(0)
    for source in sorted(Path(__file__).parent.parent.rglob("*.py")):
        key.update(source.read_bytes())
    return user_cache_path("rewritedbg") / "indexes" / key.hexdigest()[:32]


def fetch(place: Path) -> Index | None:
    def column(typecode: int, where: memoryview) -> Any:
        start, stop = msgspec.msgpack.decode(where)
        return data[start:stop].cast(chr(typecode))  # type: ignore[call-overload]

    with suppress(OSError, ValueError, TypeError), place.open("rb") as file:
        data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        table = data[int.from_bytes(data[-_WORD:]) : -_WORD]
        index = msgspec.msgpack.decode(table, type=Index, ext_hook=column)
        with suppress(OSError):
            os.utime(place)
        return index
    return None


def keep(index: Index, place: Path) -> None:
    """Without a cache that can be written, each reader builds the index anew."""

    def written(part: Any) -> Any:
        if isinstance(part, array | bytearray):
            start = file.tell()
            with memoryview(part).cast("B") as data:
                file.writelines(data[at : at + _PIECE] for at in range(0, len(data), _PIECE))
            where = msgspec.msgpack.encode((start, stop := file.tell()))
            file.write(bytes(-stop % _WORD))
            return Ext(ord(getattr(part, "typecode", "B")), where)
        if isinstance(part, msgspec.Struct):
            part = msgspec.structs.asdict(part)
        if isinstance(part, dict):
            return {key: written(each) for key, each in part.items()}
        return list(map(written, part)) if isinstance(part, tuple) else part

    partial = place.with_suffix(f".{os.getpid()}.partial")
    with suppress(OSError):
        place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                table = msgspec.msgpack.encode(written(index))
                file.write(table + file.tell().to_bytes(_WORD))
            partial.replace(place)
        finally:
            partial.unlink(missing_ok=True)
        _trim(place.parent)


def _trim(folder: Path) -> None:
    """The longest unused go first. The latest stays, however large."""
    kept = sorted(((each.stat(), each) for each in folder.iterdir()), key=lambda e: -e[0].st_mtime)
    total = 0
    for number, (status, path) in enumerate(kept):
        total += status.st_size
        if number and total > MAX_CACHE_BYTES:
            path.unlink(missing_ok=True)
