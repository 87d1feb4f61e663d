"""Points a tool's arguments at a scratch folder, so that a rerun has somewhere to write.

Which arguments are outputs cannot be known for every tool, so none is trusted: each file that they
name is replaced by a copy, and each path where one could be created is moved as well. Where the
kernel confines the tool, what is surely read, or is too large to copy, can stay where it is.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from rewritedbg.errors import UserError
from rewritedbg.files import read_text
from rewritedbg.record.confinement import can_confine
from rewritedbg.rerun.runs import Unrepeatable

OUTPUT_FLAG = re.compile(r"--?(o|output)")

_TOKEN = re.compile(r"""[^\s=,{}<>;|&'"]+""")
_JOINED_FLAG = re.compile(r"-[oILJ](?=[./])")
_LIBRARY = re.compile(r"\.(so|dylib)(\.|$)")  # It finds its own libraries by where it is.
_OWN_STREAM = re.compile(r"-|/dev/(null|std(in|out|err)|fd/[012])")
_MAX_COPIED_BYTES = 16 << 20
_MAX_RESPONSE_DEPTH = 8


def without_response_files(
    words: Sequence[str], directory: str, depth: int = _MAX_RESPONSE_DEPTH
) -> tuple[str, ...]:
    """With the arguments that each `@FILE` holds in its place."""
    found: list[str] = []
    for word in words:
        if not (word.startswith("@") and os.path.isfile(path := os.path.join(directory, word[1:]))):
            found.append(word)
            continue
        try:
            if not depth:
                raise ValueError
            found += without_response_files(shlex.split(read_text(path)), directory, depth - 1)
        except (ValueError, UserError):
            raise Unrepeatable(f"the response file {word[1:]} cannot be read") from None
    return tuple(found)


class Scratch:
    def __init__(self, folder: Path, directory: str, in_place: bool) -> None:
        """Relative paths are meant from `directory`. If `in_place`, the tool will start there."""
        self._folder, self._directory, self._in_place = folder, directory, in_place
        self._inputs: dict[str, str] = {}
        self._moved: dict[str, Path] = {}
        self.outputs: list[Path] = []
        """Where `-o` points now."""

    def arguments(
        self, words: Sequence[str], input: str = "", text: str | None = None
    ) -> list[str]:
        """`text` stands in for what the file `input` holds. Raises `Unrepeatable` or `OSError`."""
        if input not in ("", "-") and text is not None:
            self._place(input).write_text(text, "utf-8", "surrogateescape")
            self._inputs[input] = str(self._place(input))
        elif input not in ("", "-") and can_confine():
            self._inputs[input] = self._left(input)
        return [self._argument(*each) for each in pairwise(("", *words))]

    def _argument(self, before: str, word: str) -> str:
        flag, equals, value = word.partition("=")
        if OUTPUT_FLAG.fullmatch(before):
            return self._output(word)
        if equals and OUTPUT_FLAG.fullmatch(flag):
            return f"{flag}={self._output(value)}"
        if whole := self._relocated(word):
            return whole
        if equals and (path := self._relocated(value)):
            return f"{flag}={path}"
        return _TOKEN.sub(lambda token: self._relocated(token[0]) or token[0], word)

    def _output(self, path: str) -> str:
        if _OWN_STREAM.fullmatch(path):
            return path
        place = self._place(os.path.join("output", path.strip(os.sep)))
        if os.path.isdir(os.path.join(self._directory, path)):
            place.mkdir(exist_ok=True)
        self.outputs.append(place)
        return str(place)

    def _relocated(self, word: str) -> str | None:
        flag = word[: joined.end()] if (joined := _JOINED_FLAG.match(word)) else ""
        name = word.removeprefix(flag)
        path = os.path.join(self._directory, name)
        if name in self._inputs:
            return flag + self._inputs[name]
        if not name or _OWN_STREAM.fullmatch(name):
            return None
        if os.path.isdir(path):
            is_path = os.sep in name or name == os.pardir
            if is_path and not (flag in ("-I", "-L") or can_confine()):
                raise Unrepeatable(f"this kernel cannot keep the tool from writing into {name}")
            return flag + self._left(name) if is_path or flag else None
        if os.path.isfile(path):
            if _LIBRARY.search(name) or (
                can_confine() and os.path.getsize(path) > _MAX_COPIED_BYTES
            ):
                return flag + self._left(name)
            return flag + str(shutil.copy(path, self._place(name)))
        could_be_made = os.sep in name and os.path.isdir(os.path.dirname(path))
        # What exists by now is a pipe or a device, which must not be opened a second time.
        return flag + str(self._place(name)) if could_be_made or os.path.exists(path) else None

    def _left(self, name: str) -> str:
        return name if self._in_place else os.path.join(self._directory, name)

    def _place(self, name: str) -> Path:
        if name not in self._moved:
            (parent := self._folder / str(len(self._moved))).mkdir()
            self._moved[name] = parent / (Path(name).name.strip(".") or "file")
        return self._moved[name]
