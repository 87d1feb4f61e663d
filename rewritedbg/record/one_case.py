"""Gives a tool just one of its input's `// -----` cases, in a copy that keeps the line numbers."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from rewritedbg.errors import UserError
from rewritedbg.files import STDIN_NAME, decoded, read_bytes, read_text
from rewritedbg.ir.syntax.splitting import cases, numbered_case
from rewritedbg.record import lit
from rewritedbg.record.given import Given
from rewritedbg.record.process import Command

_PIECE = re.compile(r"""[^\s=<>;|&'"]+""")
_IR_FILE = re.compile(r"(?i).*\.(mlir|fir|hlfir)")
_OUTPUT_FLAG = re.compile(r"--?(o|output)(=.*)?")


def only_case(text: str, number: int, name: str) -> str:
    """The other cases become blank lines, but for what they tell lit."""
    start, end = numbered_case(text, number, name)
    before, after = (
        "\n".join(each * lit.is_directive(each) for each in part.split("\n"))
        for part in (text[:start], text[end:])
    )
    kept = before + text[start:end] + after.rstrip("\n")
    # FileCheck refuses a prefix that has no check, so each gets one that cannot fail.
    unused = (each for each in lit.check_prefixes(text) if not lit.has_check(kept, each))
    return kept + "".join(f"\n// {each}-NOT: the other cases" for each in unused)


@contextmanager
def with_one_case(command: Command, number: int) -> Iterator[Given]:
    """Raises `UserError` unless the command names one file that has such a case."""
    if not (name := _input_of(command)):
        is_given = command.input is not None or command.directory or sys.stdin.isatty()
        if not (data := command.input if is_given else read_bytes("-")):
            raise UserError("--case needs a command that names a file with `// -----` cases")
        text = only_case(decoded(data, STDIN_NAME), number, STDIN_NAME)
        yield Given(replace(command, input=text.encode()))
        return
    path = Path(command.directory, name)
    text = only_case(read_text(str(path)), number, name)
    with ExitStack() as stack:
        if lit.is_run_by(command.words):  # It finds a test's configuration by the test's folder.
            name_there = os.path.abspath(path)
            copy = Path(name_there).with_suffix(f".case{number}{path.suffix}")
        else:
            folder = stack.enter_context(TemporaryDirectory(prefix="rewritedbg-"))
            name_there, copy = name, Path(folder, "case" + path.suffix)
        try:
            with copy.open("x", encoding="utf-8") as file:
                stack.callback(copy.unlink, missing_ok=True)
                file.write(text)
        except OSError as error:
            raise UserError(f"cannot write case {number} to {copy}: {error.strerror}") from None

        def swapped(word: str) -> str:
            if word == name or word.partition("=")[2] == name:
                return word.removesuffix(name) + str(copy)
            if os.path.isfile(os.path.join(command.directory, word)):
                return word
            return _PIECE.sub(lambda piece: str(copy) if piece[0] == name else piece[0], word)

        words = [command.words[0], *map(swapped, command.words[1:])]
        yield Given(replace(command, words=words), str(copy), name_there)


def _input_of(command: Command) -> str:
    """The file of several cases that the command names, or else its one file of IR."""

    def is_file(name: str) -> bool:
        return os.path.isfile(os.path.join(command.directory, name))

    files: dict[str, None] = {}
    for before, word in pairwise(command.words):
        if not (_OUTPUT_FLAG.fullmatch(word) or before in ("-o", "--o", "--output")):
            whole = list(filter(is_file, [word, word.partition("=")[2]]))
            files |= dict.fromkeys(whole or filter(is_file, _PIECE.findall(word)))
    split = []
    for name in files:
        with suppress(UserError):
            text = read_text(os.path.join(command.directory, name)) if _is_text(name) else ""
            split += [name] * (len(cases(text)) > 1)
    if len(split) > 1:
        raise UserError(f"--case cannot tell whether {split[0]} or {split[1]} is meant")
    return next(iter(split or filter(_IR_FILE.fullmatch, files)), "")


def _is_text(name: str) -> bool:
    """A plugin or a program may be huge, and has no cases."""
    return bool(_IR_FILE.fullmatch(name)) or Path(name).suffix in (".test", ".txt", ".log")
