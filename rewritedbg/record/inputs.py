"""Reads the engine's input file."""

from __future__ import annotations

from dataclasses import dataclass, field

from rewritedbg.errors import UserError
from rewritedbg.files import STDIN_NAME, read_text
from rewritedbg.ir import Module
from rewritedbg.ir.text import UnknownSyntax, cases, parse_module
from rewritedbg.record import fortran
from rewritedbg.record.source import Source
from rewritedbg.text import counted


@dataclass
class Input:
    source: Source
    name: str
    text: str
    origins: dict[str, str] = field(default_factory=dict)
    """The files that `text` was compiled from."""

    @staticmethod
    def of(source: Source) -> Input:
        if source.text is None and fortran.is_fortran(source.file):
            compiled = fortran.compile_to_fir(source.file, source.reader)
            return Input(source, f"{source.file}.fir", compiled.fir, compiled.sources)
        text = read_text(source.file) if source.text is None else source.text
        return Input(source, STDIN_NAME if source.file == "-" else source.file, text)

    @property
    def texts(self) -> dict[str, str]:
        """Each file that ops' locations may name, the main one first."""
        return self.origins or {self.name: self.text}

    def span(self) -> tuple[int, int]:
        """The part of the text that the source asks for."""
        if self.source.case is None:
            return 0, len(self.text)
        spans = cases(self.text)
        if not 0 < self.source.case <= len(spans):
            raise UserError(
                f"{self.name} has {counted(len(spans), 'case')}, not {self.source.case}"
            )
        return spans[self.source.case - 1]

    def module(self, span: tuple[int, int]) -> Module:
        try:
            return parse_module(self.text, self.name, *span)
        except UnknownSyntax as error:
            command = f"mlir-opt --mlir-print-op-generic {self.name} -o generic.mlir"
            error.args = (f"{error}\nnote: this makes a file that can be read: {command}",)
            raise
