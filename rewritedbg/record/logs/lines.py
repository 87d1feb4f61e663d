"""A log's lines, without colours, indentation, or what a build system put before them."""

import io
import re
from collections.abc import Iterator

from rewritedbg.record.logs.recognition import with_plain_spaces
from rewritedbg.record.recording import Progress
from rewritedbg.text import COLOUR

_CHUNK_CHARACTERS = 1 << 22
_PREFIXES = (
    r"\[(?!thread )[^\]\n]{1,120}\]",  # LLVM's own [dialect-conversion:1], or a time
    r"(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[\d.,:+Z-]*",
    r"# \|",  # lit
    r">",
)


def clean_lines(data: bytes, prefix: str, progress: Progress) -> Iterator[str]:
    """Those that are not blank. `prefix` is one more to take off, whatever its digits."""
    learned = r"\d++".join(map(re.escape, re.split(r"\d+", prefix)))
    choices = "|".join(filter(None, [learned, *_PREFIXES]))
    content = re.compile(rf"^[ \t]*+(?:(?:{choices})[ \t]*+)*+(.+)", re.MULTILINE)
    file = io.TextIOWrapper(io.BytesIO(with_plain_spaces(data)), "utf-8-sig", "replace")
    while chunk := file.read(_CHUNK_CHARACTERS) + file.readline():
        yield from map(str.rstrip, content.findall(re.sub(COLOUR, "", chunk)))
        progress(f"{file.buffer.tell() >> 20} of {len(data) >> 20} MB read")
