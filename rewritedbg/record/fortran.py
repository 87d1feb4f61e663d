"""Has the user's flang compile Fortran, up to the point where it would lower FIR to LLVM."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rewritedbg.errors import UserError
from rewritedbg.files import read_text
from rewritedbg.ir.strings import quoted, unquoted
from rewritedbg.programs import find_program

SUFFIXES = (".f", ".for", ".ftn", ".fpp", ".f77", ".f90", ".f95", ".f03", ".f08", ".f18")

# Flang cannot be asked for the IR before one pass, so that is picked out of all the dumps.
_DUMP_ALL = ("--mlir-print-ir-before-all", "--mlir-disable-threading", "--mlir-print-debuginfo")
_DUMP_HEADING = b"// -----// IR Dump Before "
_WANTED_PASS = b"(fir-to-llvm-ir)"
_DIAGNOSTIC = re.compile(rb"error: |LLVM ERROR|PLEASE submit")
_LOCATED_FILE = re.compile(r'(?<=loc\()"(?:[^"\\\n]|\\.)*"(?=:\d)')
_MAX_MESSAGE_LINES = 40


class Compiled(NamedTuple):
    fir: str
    sources: dict[str, str]
    """The text of each Fortran file, the main one first, by the name that locations give it."""


def is_fortran(file: str) -> bool:
    return file.lower().endswith(SUFFIXES)


def compile_to_fir(file: str, reader: str = "") -> Compiled:
    """`reader` is the flang to use; by default it is looked for on PATH."""
    sources = {file: read_text(file)}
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
    return Compiled(_LOCATED_FILE.sub(lambda found: quoted(names[found[0]]), fir), sources)


def _run_flang(flang: str, path: Path, file: str) -> str:
    """Module files are found here and beside the source, and are written to neither place."""
    with tempfile.TemporaryDirectory(prefix="rewritedbg-") as scratch:
        command = [
            *(flang, "-S", "-emit-llvm", "-o", os.devnull, "-w"),
            *("-module-dir", scratch, "-I", str(path.parent)),
            *(word for flag in _DUMP_ALL for word in ("-mmlir", flag)),
            str(path),
        ]
        try:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**os.environ, "TMPDIR": scratch},
            )
        except OSError as error:
            raise UserError(f"cannot run {flang}: {error.strerror}") from None
        with process:
            assert process.stdout
            fir, messages = _sort_output(process.stdout)
    if fir:  # Even if flang's own lowering then failed: that is what there is to debug.
        return fir
    said = messages.replace(str(path), file).rstrip()
    if process.returncode:
        raise UserError(f"flang cannot compile {file}:\n{said}")
    raise UserError(f"{flang} printed no FIR for {file}; is it LLVM's flang?\n{said}".rstrip())


def _sort_output(lines: Iterable[bytes]) -> tuple[str, str]:
    """The wanted dump, and flang's own messages."""
    fir: list[bytes] = []
    messages: list[bytes] = []
    into: list[bytes] | None = messages
    for line in lines:
        if line.startswith(_DUMP_HEADING):
            into = fir if _WANTED_PASS in line else None
            continue
        if _DIAGNOSTIC.match(line):
            into = messages
        if into is not None:
            into.append(line)
    fir_text, said = (b"".join(each) for each in (fir, messages[:_MAX_MESSAGE_LINES]))
    return fir_text.decode(errors="replace"), said.decode(errors="replace")
