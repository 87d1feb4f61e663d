"""Chooses the source text that a trace of a tool holds."""

import os
import re
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress

from rewritedbg.files import STDIN_NAME
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.process import Command
from rewritedbg.record.source import Source

_MAX_SOURCE_BYTES = 64 << 20
_SOURCE_SUFFIX = re.compile(r"\.(mlir|fir|hlfir|f|for|f\d\d|cuf)$", re.IGNORECASE)
_OUTPUT_FLAG = re.compile(r"--?(o|output|log-actions-to|mlir-pass-pipeline-crash-reproducer)")


def sources_of(
    command: Command, source: Source, processes: Sequence[MlirProcess]
) -> dict[str, str]:
    """The text of the files that it seems to read, the main one first."""
    pairs = zip(command.words, command.words[1:], strict=False)
    names = [word for flag, word in pairs if not _OUTPUT_FLAG.fullmatch(flag)]
    names.sort(key=lambda name: not _SOURCE_SUFFIX.search(name))
    texts = {name: _text_of(os.path.join(command.directory, name)) for name in names}
    if command.input is not None:
        texts[STDIN_NAME] = "" if b"\0" in command.input else command.input.decode(errors="replace")
    elif sys.platform == "linux" and not command.directory and not any(texts.values()):
        # Only Linux opens a redirected file anew, which leaves it whole for the tool.
        texts[STDIN_NAME] = _text_of("/dev/stdin")
    return {name: text for name, text in texts.items() if text}


def _text_of(path: str) -> str:
    """Nothing for what is not a text file. A pipe is left unread, for the tool."""
    with suppress(OSError, ValueError):
        found = os.stat(path)
        if stat.S_ISREG(found.st_mode) and found.st_size <= _MAX_SOURCE_BYTES:
            with open(path, encoding="utf-8-sig") as file:
                text = file.read()
            return "" if "\0" in text else text
    return ""
