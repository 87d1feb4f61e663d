"""Lines in zstd frames that stand alone, so that any of them can be read without the rest."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAGIC = b"\x28\xb5\x2f\xfd"
FRAME_BYTES = 1 << 15
"""How much a frame holds. It is quick to decode, and larger ones compress little better."""
_FIRST_FRAME_BYTES = 1 << 9
_LONG, _LONGEST_LINE = 8 * FRAME_BYTES, 1 << 28
"""A frame with more than this is handed on in pieces."""
_READ_BYTES = 1 << 13
_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: True,
}

ZstdError = zstd.ZstdError
expand = zstd.decompress


class Piece(NamedTuple):
    data: bytes
    frame: range | None = None
    """Where in the file a frame is that holds just this."""


class Packer:
    def __init__(self) -> None:
        self._compressor = zstd.ZstdCompressor(options=_OPTIONS)
        self._written = 0

    def frame(self, data: bytes) -> bytes:
        return self._compressor.compress(data, zstd.ZstdCompressor.FLUSH_FRAME)

    def frames(self, data: bytes) -> bytes:
        """A cut loses the frame that it falls in, so frames are small while the file is."""
        frames = []
        for part in parted(data, lambda: max(self._written // 8, _FIRST_FRAME_BYTES)):
            frames.append(self.frame(part))
            self._written += len(part)
        return b"".join(frames)


def parted(data: bytes, size: Callable[[], int] = lambda: FRAME_BYTES) -> Iterator[bytes]:
    """Whole lines, as many as a frame takes. A longer line stands alone."""
    start = 0
    while start < len(data):
        limit = start + min(size(), FRAME_BYTES)
        stop = data.rfind(b"\n", start, limit) + 1 or data.find(b"\n", start) + 1 or len(data)
        yield data[start:stop]
        start = stop


def unpacked(read: Callable[[int], bytes]) -> Iterator[Piece]:
    """What a stream of frames holds, as far as it goes. A frame of any size takes little memory."""
    start = taken = 0
    rest = b""
    while rest or (rest := read(_READ_BYTES)):
        frame, parts, size, is_whole = zstd.ZstdDecompressor(), [], 0, True
        while not frame.eof and (rest or not frame.needs_input or (rest := read(_READ_BYTES))):
            parts.append(frame.decompress(rest, _LONG))
            size, taken, rest = size + len(parts[-1]), taken + len(rest), b""
            is_long = size > (_LONG if b"\n" in parts[-1] else _LONGEST_LINE)
            if is_long and not frame.eof:
                yield Piece(b"".join(parts))
                parts, size, is_whole = [], 0, False
        rest = frame.unused_data
        taken -= len(rest)
        yield Piece(b"".join(parts), range(start, taken) if is_whole and frame.eof else None)
        start = taken
