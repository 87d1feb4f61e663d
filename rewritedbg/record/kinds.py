"""Tells which kind of source is given, without loading what reads or runs it."""

from __future__ import annotations

import os
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from rewritedbg.calls.options import PASS
from rewritedbg.errors import UserError
from rewritedbg.record.logs.recognition import Log, recognise
from rewritedbg.record.source import TRACE_SUFFIXES, Form, Source
from rewritedbg.trace.file import is_trace

BYTECODE_MAGIC = b"ML\xefR"
_OF_RUNS = "disabled", "keep_constants", "time_limit"


class Kind(Enum):
    """Each has its name in messages, and the optional fields of a source that apply to it."""

    TOOL = "a tool", *_OF_RUNS, "case", "only_pass", "only_function", "directory"
    TRACE = ("a saved trace",)
    LOG = "a log", "keep_constants"
    LLVM_IR = "LLVM IR", "flags"
    ENGINE_INPUT = "the engine", *_OF_RUNS, "flags", "patterns", "case", "reader"

    @property
    def is_saved(self) -> bool:
        """Whether its run is over, and can only be read."""
        return self in (Kind.TRACE, Kind.LOG)


class Identified(NamedTuple):
    kind: Kind
    source: Source
    """With its file read, since a pipe can be read only once. A trace on disk is left there."""
    log: Log | None = None

    def check_options(self) -> None:
        refuse_options(self.source, *self.kind.value)


def refuse_options(source: Source, name: str, *taken: str) -> None:
    """Nothing is silently ignored: of a source's optional fields, only `taken` may be set."""
    blank = Source()
    cleared = {field: getattr(blank, field) for field in ("file", "tool", *taken)}
    if unused := replace(source, **cleared).arguments()[1:]:
        raise UserError(f"{unused[0]} does not apply to {name}")


def names_call_lowering(source: Source) -> bool:
    return any(each in (PASS, PASS[1:]) for each in source.flags)


def identify(source: Source) -> Identified:
    """Raises `UserError` if the file cannot be read."""
    if source.tool:
        return Identified(Kind.TOOL, source)
    source = source if source.form else _looked_into(source)
    assert source.form
    if source.form.is_trace:
        return Identified(Kind.TRACE, source)
    if source.form.log:
        return Identified(Kind.LOG, source, source.form.log)
    is_llvm_ir = source.file.lower().endswith(".ll") or names_call_lowering(source)
    return Identified(Kind.LLVM_IR if is_llvm_ir else Kind.ENGINE_INPUT, source)


def _looked_into(source: Source) -> Source:
    is_file = source.text is None and source.file != "-" and os.path.isfile(source.file)
    if source.file.endswith(TRACE_SUFFIXES) or (is_file and is_trace(source.file)):
        return replace(source, form=Form(is_trace=True))
    data = source.contents()
    if not is_file and is_trace(source.file, data):  # A pipe shows it only once it has been read.
        form = Form(is_trace=True)
    else:
        form = Form(log=None if data.startswith(BYTECODE_MAGIC) else recognise(data))
    return replace(source, data=data if source.text is None else None, form=form)
