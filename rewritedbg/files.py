"""Reading users' files, and writing files so that a failed run damages nothing."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rewritedbg.errors import UserError

MAX_INPUT_BYTES = 1 << 30
STDIN_NAME = "<stdin>"


def read_text(path: str) -> str:
    """The text of a UTF-8 file, or of standard input for `-`, with plain newlines."""
    try:
        source = sys.stdin.fileno() if path == "-" else path
        with open(source, encoding="utf-8-sig", closefd=path != "-") as file:
            too_large = os.fstat(file.fileno()).st_size > MAX_INPUT_BYTES
            text = "" if too_large else file.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        byte = error.object[error.start]
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{path} is not UTF-8 text (byte 0x{byte:02x} on line {line}); save it as UTF-8"
        ) from None
    if too_large or len(text) > MAX_INPUT_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_INPUT_BYTES >> 30} GiB")
    return text


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """Write to `PATH.PID.partial`, which takes the place of `path` only if the block ends well."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe.
            with open(path, "wb") as file:
                yield file
            return
        target = Path(path).resolve()
        partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
        try:
            with partial.open("wb") as file:
                yield file
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
