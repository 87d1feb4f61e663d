"""The text of a compiler's own code. A trace has only places, so it is read from this machine."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from rewritedbg.trace import events as ev

_SUFFIXES = {".c", ".cc", ".cpp", ".cxx", ".def", ".h", ".hh", ".hpp", ".inc", ".py", ".tpp"}
"""A trace may come from anyone, and must not bring any other file onto the screen."""
_MAX_BYTES = 1 << 25


class CodeFiles:
    """Each file is read once, so its lines go on fitting the run while it is being edited."""

    def __init__(self) -> None:
        self.are_read = True
        """Turn this off for what leaves the machine."""
        self._lines: dict[str, Sequence[str]] = {}

    def lines(self, file: str) -> Sequence[str]:
        """Empty if it is not at hand."""
        if not self.are_read:
            return ()
        if file not in self._lines:
            self._lines[file] = _read(Path(file))
        return self._lines[file]

    def text_at(self, frame: ev.Frame) -> str:
        """The one line, without its indent."""
        return "".join(self.lines(frame.file)[frame.line - 1 : frame.line]).strip()


def _read(path: Path) -> Sequence[str]:
    try:
        if os.path.splitext(os.path.realpath(path))[1].lower() not in _SUFFIXES:
            return ()
        if not path.is_file() or path.stat().st_size > _MAX_BYTES:
            return ()
        return path.read_text("utf-8-sig", "replace").split("\n")
    except (OSError, ValueError):
        return ()
