"""Runs a source again, changed. Only what the user typed is ever run, never what a trace names."""

from __future__ import annotations

import io
import os
from contextlib import redirect_stderr
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rewritedbg.files import STDIN_NAME
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.rerun.scratch import Unconfinable, confined
from rewritedbg.trace import Trace


def repeatable(source: Source, trace: Trace) -> Source | None:
    """The source with what the first run settled: its passes, and the text of its input.

    `None` for a saved trace or a log. For a tool, `file` is the word that names its input.
    """
    name, text = next(iter(trace.header.sources.items()), ("", None))
    if source.tool:
        if name == STDIN_NAME:
            return replace(source, file="-", text=text)
        named = (each for each in source.tool[1:] if each == name or _same_file(each, name))
        return replace(source, file=next(named, ""))
    if trace.header.producer != "engine" or source.is_trace:
        return None
    options = len(replace(source, flags=()).arguments()) - 1
    flags = trace.header.command[1 : len(trace.header.command) - options]
    return replace(source, flags=tuple(flags), text=text if source.file == "-" else source.text)


def rerun(source: Source) -> Trace:
    """Raises `UserError` if the source cannot be run, and `KeyboardInterrupt` if it is stopped."""
    with redirect_stderr(io.StringIO()):  # The user's patterns have had their say once.
        trace = _rerun_tool(source) if source.tool else recording_of(source).trace()
    if trace.end and trace.end.status == "cancelled":
        raise KeyboardInterrupt
    return trace


def _rerun_tool(source: Source) -> Trace:
    command, file = source.tool, source.file
    if file == "-":
        file = "stdin.mlir"
        command = (*_without_stdin(command), file)
    texts = {file: source.text} if source.text is not None else {}
    with TemporaryDirectory(prefix="rewritedbg-") as folder:
        try:
            command = confined(command, Path(folder), texts)
        except OSError as error:
            raise Unconfinable(f"cannot copy the command's files to {folder}: {error}") from None
        confined_source = replace(source, tool=command, directory=folder, file="", text=None)
        return recording_of(confined_source).trace()


def _without_stdin(command: tuple[str, ...]) -> list[str]:
    before = ("", *command)
    return [
        word for flag, word in zip(before, command, strict=False) if word != "-" or flag == "-o"
    ]


def _same_file(one: str, other: str) -> bool:
    return os.path.isfile(one) and os.path.isfile(other) and os.path.samefile(one, other)
