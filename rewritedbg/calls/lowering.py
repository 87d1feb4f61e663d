"""Runs the passes on a module."""

from __future__ import annotations

from typing import NamedTuple

from rewritedbg.calls.journal import Journal
from rewritedbg.calls.llvm.module import Module
from rewritedbg.calls.llvm.reader import read_module
from rewritedbg.calls.pointees.deduction import deduce_pointees
from rewritedbg.calls.prepare import prepare_functions
from rewritedbg.calls.spirv.assembly import assembly
from rewritedbg.calls.spirv.code import Code
from rewritedbg.calls.translator import Translator
from rewritedbg.errors import UserError
from rewritedbg.runtime import bulk_work


class Lowered(NamedTuple):
    file: str
    module: Module
    journal: Journal
    types: list[Code]

    def assembly(self) -> str:
        with bulk_work():
            return assembly(self.types, self.journal.passes["irtranslator"])


def lower(file: str, text: str, extensions: frozenset[str] = frozenset()) -> Lowered:
    """Raises `UserError` if the text cannot be read. What llc refuses is in the journal."""
    journal = Journal()
    try:
        with bulk_work():
            module = read_module(file, text)
            prepare_functions(module, journal)
            translator = Translator(
                deduce_pointees(module, extensions, journal), extensions, journal
            )
            translator.translate(module)
    except RecursionError:
        raise UserError(
            f"{file} has a chain of types, pointers or calls that is too long"
        ) from None
    return Lowered(file, module, journal, translator.types.code)
