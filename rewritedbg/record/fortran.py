"""Has the user's flang compile Fortran, up to the point where it would lower FIR to LLVM."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rewritedbg.errors import UserError
from rewritedbg.files import decoded, read_bytes, read_text
from rewritedbg.ir.strings import quoted, unquoted
from rewritedbg.programs import find_program

_FORMS = {
    **dict.fromkeys((".f", ".for", ".fpp", ".ftn", ".f77"), "-ffixed-form"),
    **dict.fromkeys((".f90", ".f95", ".f03", ".f08", ".f18"), "-ffree-form"),
}

# With that one pass off, what flang saves as the LLVM dialect is the pass's input. It then fails to
# translate that, which does no harm. Dumping the IR before every pass is twenty times as slow.
_KEEP_FIR = (
    *("-S", "-emit-llvm", "-w", "-Xflang", "-save-temps=obj"),
    *("-mmlir", "--disable-fir-to-llvmir", "-mmlir", "--mlir-print-debuginfo"),
)
_LOCATED_FILE = re.compile(r'(?<=loc\()"(?:[^"\\\n]|\\.)*"(?=:\d)')
_MAX_MESSAGE_LINES = 40


class Compiled(NamedTuple):
    fir: str
    sources: dict[str, str]
    """The text of each Fortran file, the main one first, by the name that locations give it."""


def is_fortran(file: str) -> bool:
    return Path(file).suffix.lower() in _FORMS


def compile_to_fir(file: str, reader: str = "", data: bytes | None = None) -> Compiled:
    """`reader` is the flang to use, if not PATH's. `data` is the file, if it has been read."""
    data = read_bytes(file) if data is None else data
    sources = {file: decoded(data, file)}
    if b"\r" in data and b"\n" not in data:  # Flang would take it all for the first line.
        raise UserError(f"{file} ends its lines with CR alone; save it with LF or CRLF")
    flang = find_program("flang", reader)
    if flang is None:
        raise UserError(
            f"{file} is Fortran, which flang must turn into FIR, and there is no flang on PATH; "
            "name one with --reader"
        )
    path = Path(file).absolute()
    fir = _run_flang(flang, path, file)
    names = {spelled: unquoted(spelled) for spelled in dict.fromkeys(_LOCATED_FILE.findall(fir))}
    for spelled, name in names.items():
        if Path(name).resolve() == path.resolve():
            names[spelled] = file
        elif not name.endswith(".mod") and Path(name).is_file():
            with suppress(UserError):  # An included file that cannot be shown spoils nothing.
                sources[name] = read_text(name)
    fir = _LOCATED_FILE.sub(lambda found: quoted(names[found[0]]), fir)
    # Flang puts the module on line 0, which no view could show.
    return Compiled(fir.replace(f"({quoted(file)}:0:0)", f"({quoted(file)}:1:1)"), sources)


def _run_flang(flang: str, path: Path, file: str) -> str:
    """Module files are found here and beside the source, and are written to neither place."""
    with tempfile.TemporaryDirectory(prefix="rewritedbg-") as scratch:
        language = ["-x", "f95-cpp-input", _FORMS[path.suffix.lower()]]
        outputs = ["-o", str(Path(scratch, "out.ll")), "-module-dir", scratch]
        try:
            done = subprocess.run(
                [flang, *_KEEP_FIR, *outputs, "-I", str(path.parent), *language, str(path)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**os.environ, "TMPDIR": scratch},
                errors="replace",
                check=False,
            )
        except OSError as error:
            raise UserError(f"cannot run {flang}: {error.strerror}") from None
        if saved := next(Path(scratch).glob("*-llvmir.mlir"), None):
            return saved.read_text(encoding="utf-8", errors="replace")
    said = done.stdout.replace(str(path), file).splitlines()[:_MAX_MESSAGE_LINES]
    headline = (
        f"flang cannot compile {file}:"
        if done.returncode
        else f"{flang} made no FIR of {file}; is it LLVM's flang?"
    )
    raise UserError("\n".join([headline, *said]))
