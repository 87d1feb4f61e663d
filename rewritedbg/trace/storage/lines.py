"""Events as JSON, one a line."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from rewritedbg.trace.errors import TraceError
from rewritedbg.trace.events import Event, Header


def _plain(sources: Mapping[str, str]) -> dict[str, str]:
    """A saved trace's sources are read only when they are asked for."""
    return dict(sources)


_encoder = msgspec.json.Encoder(enc_hook=_plain)
_decoder = msgspec.json.Decoder(Event)
decode_one = _decoder.decode


def encode(events: Sequence[Event | Header]) -> bytes:
    try:
        return _encoder.encode_lines(events)
    except UnicodeEncodeError:  # Bytes of a name that are not UTF-8 become `?`.
        spell = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
        lines = (spell(msgspec.to_builtins(each, enc_hook=_plain)) + "\n" for each in events)
        return "".join(lines).encode(errors="replace")


def decode(data: bytes, path: object = "trace", first_line: int = 1) -> list[Event]:
    """The events in `data`. An unfinished last line is dropped."""
    end = data.rfind(b"\n") + 1
    try:
        events: list[Event] = _decoder.decode_lines(memoryview(data)[:end])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        lines = enumerate(data[:end].split(b"\n"), first_line)
        bad = next((number for number, line in lines if line.strip() and not _event(line)), 0)
        raise TraceError(f"{path}:{bad}: the trace is damaged: {error}") from None
    if end < len(data) and (last := _event(data[end:])):
        events.append(last)
    return events


def _event(line: bytes) -> Any:
    try:
        return _decoder.decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
