"""Trace files: a header, then one event a line. A name that ends in `.gz` means compressed."""

import gzip
import io
import json
import os
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain
from pathlib import Path

import msgspec

from rewritedbg.files import explaining_write, replacing
from rewritedbg.runtime import bulk_work
from rewritedbg.trace.errors import Dangling, TraceError
from rewritedbg.trace.events import FORMAT, VERSION, Event, Header
from rewritedbg.trace.history import Trace
from rewritedbg.trace.validation import Validator

Sink = Callable[[Sequence[Event]], object]
"""Takes a producer's events, a batch at a time."""

MAX_TRACE_BYTES = 8 << 30
_CHUNK_BYTES = 1 << 17
_GZIP_MAGIC = b"\x1f\x8b"
_FORMAT_ENTRY = re.compile(rb'(%b)?\s*\{\s*"format"\s*:\s*"%b"' % (BOM_UTF8, FORMAT.encode()))
MAGIC = f'{{"format":"{FORMAT}"'.encode()

_encoder = msgspec.json.Encoder()
_decoder = msgspec.json.Decoder(Event)


class _Stamp(msgspec.Struct):
    format: str
    version: int


def encode(events: Sequence[Event | Header]) -> bytes:
    try:
        return _encoder.encode_lines(events)
    except UnicodeEncodeError:  # Bytes of a name that are not UTF-8 become `?`.
        spell = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
        lines = (spell(msgspec.to_builtins(each)) + "\n" for each in events)
        return "".join(lines).encode(errors="replace")


@contextmanager
def writing_bytes(path: str | Path, header: Header) -> Iterator[Callable[[bytes], object]]:
    """Start a trace file, for a producer that has its events already encoded."""
    compress = str(path).endswith(".gz")
    with (
        replacing(path) as file,
        gzip.GzipFile("", "wb", 1, file, mtime=0) if compress else nullcontext(file) as stream,
    ):

        def write(data: bytes) -> None:
            with explaining_write(path):  # Here, or the engine would blame the pattern in hand.
                stream.write(data)
                stream.flush()

        write(encode([header]))
        yield write


@contextmanager
def writing(path: str | Path, header: Header) -> Iterator[Sink]:
    """Start a trace file. Each batch is on disk when the sink returns."""
    with writing_bytes(path, header) as write:
        yield lambda events: write(encode(events))


def save(trace: Trace, path: str | Path) -> None:
    with writing(path, trace.header) as sink:
        sink(trace.events)


def is_trace(path: str | Path, data: bytes | None = None) -> bool:
    """Whether a file begins as a trace does, whatever it is called."""
    with suppress(OSError, EOFError, zlib.error), _opened(path, data) as file:
        return bool(_FORMAT_ENTRY.match(file.read(2 * len(MAGIC))))
    return False


@contextmanager
def _opened(path: str | Path, data: bytes | None) -> Iterator[io.BufferedIOBase]:
    with open(path, "rb") if data is None else io.BufferedReader(io.BytesIO(data)) as file:
        yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file


def load(path: str | Path, data: bytes | None = None) -> Trace:
    """Open a trace. One that was cut opens up to its last whole event, and has no `end`.

    `data` is what the file held, if it has been read already.
    """
    try:
        with _opened(path, data) as file:
            if data is None and os.path.getsize(path) > MAX_TRACE_BYTES:
                raise _too_large(path)
            chunks = _whole_lines(file.read1, path)
            header, _, rest = next(chunks, b"").removeprefix(BOM_UTF8).partition(b"\n")
            trace = Trace(_decode_header(header, path))
            validator = Validator(trace)
            with bulk_work():
                for chunk in chain([rest], chunks):
                    batch = decode(chunk, path, first_line=len(trace.events) + 2)
                    validator.check(trace.extend(batch))
            validator.finish()
    except Dangling as error:
        raise Dangling(error.position, path) from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise TraceError(f"{path} is compressed, and damaged: {error}") from None
    except OSError as error:
        raise TraceError(f"cannot read {path}: {error.strerror}") from None
    return trace


def _whole_lines(read: Callable[[int], bytes], path: str | Path) -> Iterator[bytes]:
    """Pieces that end with a line, but for the last. Small ones stay in the processor's cache."""
    pending: list[bytes] = []
    size = 0
    with suppress(EOFError):  # A compressed stream that was cut.
        while data := read(_CHUNK_BYTES):
            size += len(data)
            if size > MAX_TRACE_BYTES:
                raise _too_large(path)
            lines, newline, unfinished = data.rpartition(b"\n")
            if newline:
                yield b"".join([*pending, lines, newline])
                pending.clear()
            pending.append(unfinished)
    yield b"".join(pending)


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
        if line and MAGIC.startswith(line[: len(MAGIC)]):
            raise TraceError(f"{path}:1: the trace's header is cut or damaged: {error}") from None
        raise TraceError(f"{path} is not a rewritedbg trace") from None


def decode(data: bytes, path: str | Path = "trace", first_line: int = 1) -> list[Event]:
    """The events in `data`. An unfinished last line is dropped."""
    end = data.rfind(b"\n") + 1
    try:
        events: list[Event] = _decoder.decode_lines(memoryview(data)[:end])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        lines = enumerate(data[:end].split(b"\n"), first_line)
        bad = next((number for number, line in lines if line.strip() and not _event(line)), 0)
        raise TraceError(f"{path}:{bad}: the trace is damaged: {error}") from None
    if last := _event(data[end:]):
        events.append(last)
    return events


def _event(line: bytes) -> Event | None:
    try:
        event: Event = _decoder.decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    return event
