"""Reading users' files, and writing files so that a failed run damages nothing."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from rewritedbg.errors import UserError

MAX_INPUT_BYTES = 1 << 30
STDIN_NAME = "<stdin>"


class WriteFailed(UserError):
    """Writing stopped part of the way, as on a full disk. What came before is sound."""


def read_bytes(path: str) -> bytes:
    """What a file holds, or standard input for `-`."""
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            too_large = os.fstat(file.fileno()).st_size > MAX_INPUT_BYTES
            data = bytearray()
            while not too_large and (more := file.read(1 << 20)):
                data += more
                too_large = len(data) > MAX_INPUT_BYTES
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    if too_large:
        raise UserError(f"{path} is larger than the limit of {MAX_INPUT_BYTES >> 30} GiB")
    return bytes(data)


def decoded(data: bytes, path: str) -> str:
    """UTF-8 text, with plain newlines and no byte order mark."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        byte = error.object[error.start]
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{path} is not UTF-8 text (byte 0x{byte:02x} on line {line}); save it as UTF-8"
        ) from None


def read_text(path: str) -> str:
    return decoded(read_bytes(path), path)


@contextmanager
def explaining_write(path: str | Path) -> Iterator[None]:
    """A failure becomes a `WriteFailed`. A closed pipe is left to end the program quietly."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteFailed(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """Write to `PATH.PID.partial`, which takes the place of `path` if the block ends well.

    A file that appears or changes at `path` meanwhile is someone's output, and is left alone. A
    block that flushes as it goes says that a part is worth having: if it fails, other than with a
    plain `UserError`, that part is kept, but never in the place of another file.
    """
    if not path:
        raise UserError("the name of the file to write is empty")
    if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe.
        with explaining_write(path), open(path, "wb") as device:
            yield device
        return
    target = Path(os.path.realpath(path))
    with explaining_write(path):
        partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
        before, raw = _version_of(target), _Patient(partial, "wb")
    file = _Flushed(raw)
    try:
        with explaining_write(path):
            try:
                yield file
            finally:
                is_streamed = file.was_flushed
                file.close()
            if raw.failure:
                raise raw.failure
    except BaseException as error:
        is_refusal = isinstance(error, UserError) and not isinstance(error, WriteFailed)
        if is_refusal or not (is_streamed and _size_of(partial)):
            partial.unlink(missing_ok=True)
            raise
        kept = partial if os.path.lexists(target) else partial.replace(target)
        if isinstance(error, WriteFailed):
            raise WriteFailed(f"{error}\nnote: what was written until then is in {kept}") from None
        raise
    with explaining_write(path):
        if _version_of(target) not in (before, None):
            raise UserError(
                f"something else wrote {path} meanwhile, so it is left as it is\n"
                f"note: what was to go there is in {partial}"
            )
        with suppress(FileNotFoundError):
            shutil.copymode(target, partial)
        partial.replace(target)


class _Patient(io.FileIO):
    """Saves a failure for later and drops the rest, so that a recorded tool can finish its work."""

    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        if not self.failure:
            try:
                return super().write(data)
            except OSError as error:
                self.failure = error
        return len(data)


class _Flushed(io.BufferedWriter):
    was_flushed = False

    def flush(self) -> None:
        self.was_flushed = True
        super().flush()


def _size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _version_of(path: Path) -> tuple[int, int, int] | None:
    with suppress(FileNotFoundError):
        found = path.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns
    return None
