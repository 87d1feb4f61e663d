"""Trace files: a header, then one event a line, compressed as docs/trace-format.md tells."""

import gzip
import io
import os
import re
import threading
import weakref
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import msgspec

from rewritedbg.files import explaining_write, replacing
from rewritedbg.runtime import bulk_work
from rewritedbg.trace.errors import Dangling, TraceError
from rewritedbg.trace.events import FORMAT, VERSION, Event, Header
from rewritedbg.trace.history import Trace
from rewritedbg.trace.storage import frames
from rewritedbg.trace.storage.chunks import ReadAt
from rewritedbg.trace.storage.frames import Piece
from rewritedbg.trace.storage.index import Index
from rewritedbg.trace.storage.indexing import Indexer
from rewritedbg.trace.storage.lines import decode, encode

__all__ = ["Sink", "decode", "encode", "is_trace", "load", "save", "writing", "writing_bytes"]

Sink = Callable[[Sequence[Event]], object]
"""Takes a producer's events, a batch at a time."""
Progress = Callable[[str], object]

MAX_TRACE_BYTES = 8 << 30
_SMALL_FILE_BYTES = 1 << 17
_FEW_EVENTS = 50_000
"""These are indexed in less time than anyone notices, so their index is not kept."""
_EVENTS_PER_REPORT = 100_000
_GZIP_MAGIC = b"\x1f\x8b"
_FORMAT_ENTRY = re.compile(rb'(%b)?\s*\{\s*"format"\s*:\s*"%b"' % (BOM_UTF8, FORMAT.encode()))
_START = f'{{"format":"{FORMAT}"'.encode()
_DAMAGE = (gzip.BadGzipFile, zlib.error, frames.ZstdError)


class _Stamp(msgspec.Struct):
    format: str
    version: int


@contextmanager
def writing_bytes(path: str | Path, header: Header) -> Iterator[Callable[[bytes], object]]:
    """Start a trace file, for a producer that has its events already encoded, in whole lines."""
    with replacing(path) as file, ExitStack() as stack:
        stream: BinaryIO | gzip.GzipFile = file
        if str(path).endswith(".gz"):
            stream = stack.enter_context(gzip.GzipFile("", "wb", 1, file, mtime=0))
        pack = bytes if str(path).endswith((".gz", ".jsonl")) else frames.Packer().frames

        def write(data: bytes) -> None:
            with explaining_write(path):  # Here, or the engine would blame the pattern in hand.
                stream.write(pack(data))
                stream.flush()

        write(encode([header]))
        yield write


@contextmanager
def writing(path: str | Path, header: Header) -> Iterator[Sink]:
    """Start a trace file. Each batch is on disk when the sink returns."""
    with writing_bytes(path, header) as write:
        yield lambda events: write(encode(events))


def save(trace: Trace, path: str | Path) -> None:
    with writing_bytes(path, trace.header) as write:
        for lines in trace.events.lines():
            write(lines)


def is_trace(path: str | Path, data: bytes | None = None) -> bool:
    """Whether a file begins as a trace does, whatever it is called."""
    with suppress(OSError, *_DAMAGE), _opened(path, data) as file:
        start = next((each.data for each in _expanded(file) if each.data), b"")
        return bool(_FORMAT_ENTRY.match(start))
    return False


def _opened(path: str | Path, data: bytes | None) -> BinaryIO:
    return open(path, "rb") if data is None else io.BytesIO(data)


def load(path: str | Path, data: bytes | None = None, progress: Progress = lambda _: None) -> Trace:
    """Open a trace. One that was cut opens up to its last whole event, and has no `end`.

    `data` is what the file held, if it has been read already. `progress` hears how far a large
    trace's first reader is.
    """
    try:
        with ExitStack() as stack:
            file = stack.enter_context(_opened(path, data))
            size = len(data) if data is not None else os.fstat(file.fileno()).st_size
            if size > MAX_TRACE_BYTES:
                raise _too_large(path)
            if data is not None or size < _SMALL_FILE_BYTES:
                file = io.BytesIO(data := file.read())
                return Trace.stored(_indexed(file, len(data), path, progress), _reader(file), path)
            trace = _cached(file, size, path, progress)
            stack.pop_all()  # The trace's reader closes it.
            return trace
    except Dangling as error:
        raise Dangling(error.position, path) from None
    except OSError as error:
        raise TraceError(f"cannot read {path}: {error.strerror}") from None


def _cached(file: BinaryIO, size: int, path: str | Path, progress: Progress) -> Trace:
    from rewritedbg.trace.storage import cache

    place = cache.place_for(file)
    if index := cache.fetch(place):
        return Trace.stored(index, _reader(file), path)
    trace = Trace.stored(index := _indexed(file, size, path, progress), _reader(file), path)
    if len(trace.events) > _FEW_EVENTS:
        trace.prepare()
        cache.keep(index, place)
    return trace


def _reader(file: BinaryIO) -> ReadAt:
    lock = threading.Lock()

    def read_at(offset: int, size: int) -> bytes:
        with lock:
            file.seek(offset)
            return file.read(size)

    weakref.finalize(read_at, file.close)
    return read_at


@bulk_work()
def _indexed(file: BinaryIO, size: int, path: str | Path, progress: Progress) -> Index:
    """Any stream of the lines will do, which is how format 1 opens."""
    indexer, told = None, 0
    try:
        pieces = _whole_lines(_expanded(file), path)
        header, _, rest = next(pieces).data.removeprefix(BOM_UTF8).partition(b"\n")
        if not header and _magic_of(file) == frames.MAGIC:
            header = _START  # The first frame is cut.
        indexer = Indexer(_decode_header(header, path), validates=True)
        for data, frame in chain([Piece(rest)], pieces):
            if events := decode(data, path, first_line=len(indexer) + 2):
                indexer.add(events, data if data.endswith(b"\n") else encode(events), frame)
            if len(indexer) > told + _EVENTS_PER_REPORT:
                told = len(indexer)
                progress(f"indexing {os.path.basename(path)}: {file.tell() / size:.0%}")
    except _DAMAGE as error:
        line = 1 if indexer is None else len(indexer) + 2
        raise TraceError(f"{path}:{line}: the trace is compressed, and damaged: {error}") from None
    return indexer.finish()


def _magic_of(file: BinaryIO | gzip.GzipFile) -> bytes:
    file.seek(0)
    magic = file.read(len(frames.MAGIC))
    file.seek(0)
    return magic


def _expanded(file: BinaryIO) -> Iterator[Piece]:
    """The lines, in pieces. Gzip may lie around either kind of file."""
    inner = gzip.GzipFile(fileobj=file) if _magic_of(file).startswith(_GZIP_MAGIC) else None
    read = inner.read1 if inner else file.read
    with suppress(EOFError):  # A gzip stream that was cut.
        if _magic_of(inner or file) == frames.MAGIC:
            yield from (Piece(each.data) if inner else each for each in frames.unpacked(read))
        else:
            yield from map(Piece, iter(lambda: read(frames.FRAME_BYTES), b""))


def _whole_lines(pieces: Iterator[Piece], path: str | Path) -> Iterator[Piece]:
    """Pieces that end with a line, but for the last. A frame that does so already is kept."""
    pending: list[bytes] = []
    size = 0
    for piece in pieces:
        if (size := size + len(piece.data)) > MAX_TRACE_BYTES:
            raise _too_large(path)
        if piece.frame and piece.data.endswith(b"\n") and not any(pending):
            yield piece
            continue
        lines, newline, unfinished = piece.data.rpartition(b"\n")
        if newline:
            yield from map(Piece, frames.parted(b"".join([*pending, lines, newline])))
            pending.clear()
        pending.append(unfinished)
    yield Piece(b"".join(pending))


def _too_large(path: str | Path) -> TraceError:
    return TraceError(f"{path} is larger than the limit of {MAX_TRACE_BYTES >> 30} GiB")


def _decode_header(line: bytes, path: str | Path) -> Header:
    try:
        stamp = msgspec.json.decode(line, type=_Stamp)
        if stamp.format != FORMAT:
            raise TraceError(f"{path} is not a rewritedbg trace")
        if stamp.version > VERSION:
            raise TraceError(
                f"{path} has trace format {stamp.version}, and this rewritedbg reads formats up to "
                f"{VERSION}; upgrade rewritedbg"
            )
        return msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        if line and _START.startswith(line[: len(_START)]):
            raise TraceError(f"{path}:1: the trace's header is cut or damaged: {error}") from None
        raise TraceError(f"{path} is not a rewritedbg trace") from None
