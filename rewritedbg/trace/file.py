"""Trace files: a header, then one event a line. A name that ends in `.gz` means compressed."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import msgspec

from rewritedbg.files import replacing
from rewritedbg.runtime import bulk_work
from rewritedbg.trace.errors import TraceError
from rewritedbg.trace.events import FORMAT, VERSION, Event, Header
from rewritedbg.trace.history import Trace
from rewritedbg.trace.validation import validate

Sink = Callable[[Sequence[Event]], object]
"""Takes a producer's events, a batch at a time."""

MAX_TRACE_BYTES = 8 << 30
MAGIC = f'{{"format":"{FORMAT}"'.encode()

_encoder = msgspec.json.Encoder()
_decoder = msgspec.json.Decoder(Event)


class _Stamp(msgspec.Struct):
    format: str
    version: int


def encode(events: Sequence[Event | Header]) -> bytes:
    return _encoder.encode_lines(events)


@contextmanager
def writing_bytes(path: str | Path, header: Header) -> Iterator[Callable[[bytes], object]]:
    """Start a trace file, for a producer that has its events already encoded."""
    compress = str(path).endswith(".gz")
    with (
        replacing(path) as file,
        gzip.GzipFile("", "wb", 1, file, mtime=0) if compress else nullcontext(file) as stream,
    ):

        def write(data: bytes) -> None:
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


def is_trace(path: str | Path) -> bool:
    """Whether a file begins as a trace does, whatever it is called."""
    with suppress(OSError), open(path, "rb") as file:
        return file.read(len(MAGIC)) == MAGIC
    return False


def load(path: str | Path) -> Trace:
    """Open a trace. One that was cut opens up to its last whole event, and has no `end`."""
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_TRACE_BYTES:
                raise _too_large(path)
            data = file.read()
        if str(path).endswith(".gz"):
            data = zlib.decompressobj(wbits=31).decompress(data, MAX_TRACE_BYTES + 1)
    except OSError as error:
        raise TraceError(f"cannot read {path}: {error.strerror}") from None
    except zlib.error as error:
        raise TraceError(f"{path} is not a compressed trace: {error}") from None
    if len(data) > MAX_TRACE_BYTES:
        raise _too_large(path)
    data = data.removeprefix(b"\xef\xbb\xbf")
    first_break = data.find(b"\n") + 1 or len(data)
    header = _decode_header(data[:first_break], path)
    with bulk_work():
        events = decode(data, first_break, path)
        del data
        trace = Trace(header, events)
        validate(trace)
    return trace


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


def decode(data: bytes, start: int = 0, path: str | Path = "trace") -> list[Event]:
    """The events in `data` from `start` on. An unfinished last line is dropped."""
    end = max(data.rfind(b"\n") + 1, start)
    try:
        events: list[Event] = _decoder.decode_lines(memoryview(data)[start:end])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        lines = enumerate(data[start:end].split(b"\n"), data.count(b"\n", 0, start) + 1)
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
