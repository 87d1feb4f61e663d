"""Reads a source's file: MLIR text, bytecode, or Fortran."""

from __future__ import annotations

from dataclasses import dataclass, field

from rewritedbg.errors import SourceError
from rewritedbg.files import decoded
from rewritedbg.ir import Module
from rewritedbg.ir.syntax.splitting import numbered_case
from rewritedbg.ir.text import UnknownSyntax, banner_of, cases, parse_module
from rewritedbg.record import foreign, fortran
from rewritedbg.record.kinds import BYTECODE_MAGIC
from rewritedbg.record.source import Source
from rewritedbg.text import counted


@dataclass
class Input:
    source: Source
    name: str
    text: str
    origins: dict[str, str] = field(default_factory=dict)
    """The files that `text` was compiled from."""
    notes: list[str] = field(default_factory=list)
    """What the user should know of how it was read."""

    @staticmethod
    def of(source: Source) -> Input:
        if source.text is None and fortran.is_fortran(source.file):
            compiled = fortran.compile_to_fir(source.file, source.reader, source.data)
            return Input(source, f"{source.file}.fir", compiled.fir, compiled.sources)
        data, name = source.contents(), source.name
        if data.startswith(BYTECODE_MAGIC):
            text, note = foreign.from_bytecode(data, name, source.reader)
            return Input(source, f"{name}.mlir", text, notes=[note])
        return Input(source, name, decoded(data, name))

    @property
    def texts(self) -> dict[str, str]:
        """Each file that ops' locations may name, the main one first."""
        return self.origins or {self.name: self.text}

    def span(self) -> tuple[int, int]:
        """The part of the text that the source asks for."""
        if self.source.case is not None:
            return numbered_case(self.text, self.source.case, self.name)
        spans = cases(self.text)
        return spans[0] if len(spans) == 1 else (0, len(self.text))

    def module(self, span: tuple[int, int]) -> Module:
        try:
            return parse_module(self.text, self.name, *span)
        except SourceError as failure:
            # A tool that the user named may also know another version's syntax. Flang reads no FIR.
            reader = "" if self.origins else self.source.reader
            if not (reader or isinstance(failure, UnknownSyntax)):
                failure.args = (f"{failure}{self._hint(span, failure)}",)
                raise
            module, note = foreign.from_text(self.text, self.name, span, reader, failure)
        if not self.notes:
            self.notes.append(note)
        return module

    def _hint(self, span: tuple[int, int], failure: SourceError) -> str:
        """What is often behind an error in a file of several cases, or in a dump."""
        text = self.text[slice(*span)]
        is_dump = bool(banner_of(text))
        if (count := len(cases(text))) > 1:
            return (
                f"\nnote: {self.name} holds {counted(count, 'dump' if is_dump else 'case')}; take "
                "one with --case N, or each with opt --split-input-file"
            )
        if is_dump and "is not defined" in str(failure):
            return (
                "\nnote: a function's dump lacks its module; dump with --mlir-print-ir-module-scope"
            )
        return ""
