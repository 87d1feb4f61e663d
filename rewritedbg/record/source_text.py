"""Chooses the source text that a trace holds: what MLIR read, and of that what was recorded.

A location is no proof that a file was read, since IR may name any file, and nor is an argument. So
a tool's file is taken where both name it, or where it is evidently the tool's input.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from mmap import ACCESS_READ, mmap
from typing import NamedTuple

from rewritedbg.files import STDIN_NAME
from rewritedbg.record.kinds import BYTECODE_MAGIC
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.process import Command
from rewritedbg.record.sharing.weights import Text, without_weights
from rewritedbg.record.source import Source

_FORTRAN_NAME = r"(?i).*\.(f|for|fpp|ftn|f\d\d|cuf)"
_FORTRAN_COMPILER = r"flang|bbc"
_INCLUDE = r"""(?im)^[ \t]*(?:#[ \t]*)?include[ \t]*["'<](?:\.\.?/)*([^"'>\n]+)"""
_OUTPUT_FLAG = r"--?(o|output|output-file|log-actions-to|[\w-]*reproducer)"
_MLIR_START = (
    rb"(?:\xef\xbb\xbf)?(?:\s++|//[^\n]*+)*+"
    rb'(?:[#!][\w$.-]+\s*=|%[\w$.-]+\s*[=:,]|module\b|"\w+\.[\w.$]+"\(|\{-#'
    rb"|\w+\.[\w.]+(?:\s+\w+)*\s*[@%{(<\"])"
)


class _Input(NamedTuple):
    name: str
    text: str
    lines: set[int]
    """Those that recorded ops point to."""
    is_mlir: bool = False


def sources_of(
    command: Command, source: Source, processes: Sequence[MlirProcess]
) -> dict[str, str]:
    """For a command that has run. The main file comes first."""
    processes = processes or [_unseen(command)]
    inputs: dict[str, _Input] = {}
    ambiguous = set()
    for number, process in enumerate(processes):
        reader = _Reader(command, process, processes[number:], source.keep_constants)
        for found in reader.inputs():
            known = inputs.setdefault(found.name, found._replace(lines=set()))
            known.lines.update(found.lines)
            if known.text != found.text:  # Locations could not tell the two apart.
                ambiguous.add(found.name)
    function = source.only_function.removeprefix("@")
    texts = {name: _part(each, function) for name, each in inputs.items() if name not in ambiguous}
    return {name: text for name, text in texts.items() if text.strip()}


def engine_sources(texts: Mapping[str, str], span: tuple[int, int], keep: bool) -> dict[str, str]:
    """`span` is the part that is read of MLIR text. `keep` is whether weights stay."""
    (name, text), *_ = texts.items()
    if re.fullmatch(_FORTRAN_NAME, name):
        return {each: texts[each] for each in _with_included(name, texts)}
    text = "\n" * text.count("\n", 0, span[0]) + text[slice(*span)]
    return {name: text if keep else without_weights(text.encode()).decode()}


def _with_included(main: str, texts: Mapping[str, str]) -> list[str]:
    """A `#line` directive makes locations name a file that is never read."""
    names = [main]
    for name in names:
        tails = tuple(f"/{each}" for each in re.findall(_INCLUDE, texts[name]))
        names += [each for each in texts if each not in names and f"//{each}".endswith(tails)]
    return names


def _part(input: _Input, function: str) -> str:
    is_script = input.name.endswith(".py") and not input.is_mlir
    if not (function or is_script):
        return input.text
    from rewritedbg.record.sharing.excerpts import function_only, lines_only

    if input.is_mlir:
        return function_only(input.text, function, input.lines)
    return lines_only(input.text, input.lines)


def _unseen(command: Command) -> MlirProcess:
    """All that is known of a command that the probe did not watch."""
    is_ours = command.input is None and not command.directory
    stdin = os.path.realpath("/proc/self/fd/0") if is_ours else ""
    return MlirProcess(command.words[0], tuple(command.words), command.directory, {}, stdin)


class _Reader:
    """Finds and reads what one process took in. `writers` are it, and those that came after."""

    def __init__(
        self, command: Command, process: MlirProcess, writers: Sequence[MlirProcess], keep: bool
    ) -> None:
        self._given, self._process, self._keep = command.input, process, keep
        self._overwritten = {path for each in writers for path in _outputs(each)}
        self._located = {
            name if name == STDIN_NAME else _path(process, name): name for name in process.lines
        }

    def inputs(self) -> Iterator[_Input]:
        process = self._process
        if process.is_host:
            scripts = (each for each in process.lines if each.endswith(".py"))
            yield from filter(None, map(self._file, scripts))
        elif re.search(_FORTRAN_COMPILER, os.path.basename(process.program)):
            yield from self._fortran()
        elif located := [each for each in self._arguments() if self._is_located(each)]:
            yield from filter(None, map(self._mlir_file, located))
        elif evident := self._evident():
            yield evident

    def _arguments(self) -> list[str]:
        """The words that may name files. One after a flag may be its value, so it comes last."""
        pairs = sorted(pairwise(self._process.arguments), key=lambda pair: pair[0].startswith("-"))
        words = (word.partition("=")[2] if word.startswith("-") else word for _, word in pairs)
        return list(dict.fromkeys(filter(None, words)))

    def _is_located(self, name: str) -> bool:
        return _path(self._process, name) in self._located

    def _evident(self) -> _Input | None:
        """The first argument that holds MLIR, or else standard input."""
        for word in self._arguments():
            if word in self._process.arguments and (found := self._mlir_file(word)):
                return found
        if STDIN_NAME in self._process.lines:
            return self._stdin() or _Input(STDIN_NAME, "", set())
        named = (_path(self._process, each) for each in self._arguments())
        return None if any(map(_holds_data, set(named) - self._overwritten)) else self._stdin()

    def _fortran(self) -> Iterator[_Input]:
        located = {name: self._file(name) for name in self._process.lines}
        texts = {name: each.text for name, each in located.items() if each}
        for word in self._arguments():
            if self._process.lines and not self._is_located(word):
                continue
            if re.fullmatch(_FORTRAN_NAME, word) and (main := self._file(word)):
                yield main
                _, *included = _with_included(word, {**texts, word: main.text})
                yield from filter(None, map(located.get, included))
            elif found := self._mlir_file(word):
                yield found

    def _mlir_file(self, name: str) -> _Input | None:
        return self._file(name, is_mlir=True)

    def _stdin(self) -> _Input | None:
        stdin = self._process.stdin
        if self._given is not None and (not stdin or stdin.endswith(" (deleted)")):
            return self._input(STDIN_NAME, STDIN_NAME, self._given, is_mlir=True)
        return self._mapped(STDIN_NAME, STDIN_NAME, stdin, True) if os.path.isabs(stdin) else None

    def _file(self, name: str, is_mlir: bool = False) -> _Input | None:
        path = _path(self._process, name)
        return self._mapped(name, path, path, is_mlir)

    def _mapped(self, name: str, place: str, path: str, is_mlir: bool) -> _Input | None:
        """`place` is what locations call it. A pipe is left unread."""
        if path not in self._overwritten and _holds_data(path):
            with (
                suppress(OSError),
                open(path, "rb") as file,
                mmap(file.fileno(), 0, access=ACCESS_READ) as data,
            ):
                if not 0 < self._process.started_ns < os.fstat(file.fileno()).st_ctime_ns:
                    return self._input(name, place, data, is_mlir)
        return None

    def _input(self, name: str, place: str, data: Text, is_mlir: bool) -> _Input | None:
        is_named_so = name.endswith((".mlir", ".fir")) and data[:4] != BYTECODE_MAGIC
        if is_mlir and not (is_named_so or re.match(_MLIR_START, data)):
            return None
        kept = without_weights(data) if is_mlir and not self._keep else data[:]
        lines = self._process.lines.get(self._located.get(place, ""), set())
        if b"\0" in kept:
            return None
        text = kept.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        return _Input(name, text, lines, is_mlir)


def _path(process: MlirProcess, name: str) -> str:
    return "" if "\0" in name else os.path.realpath(os.path.join(process.directory, name))


def _holds_data(path: str) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def _outputs(process: MlirProcess) -> Iterator[str]:
    yield process.stdout
    for last, word in pairwise(process.arguments):
        flag, _, value = word.partition("=")
        if re.fullmatch(_OUTPUT_FLAG, last):
            yield _path(process, word)
        elif value and re.fullmatch(_OUTPUT_FLAG, flag):
            yield _path(process, value)
