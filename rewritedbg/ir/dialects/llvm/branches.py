"""Terminators. The branches are those of `cf`, on LLVM's types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects import cf
from rewritedbg.ir.dialects.func import types_fault
from rewritedbg.ir.dialects.llvm.attributes import optional
from rewritedbg.ir.dialects.llvm.symbols import function_type
from rewritedbg.ir.dialects.llvm.types import ANY
from rewritedbg.ir.graph import Op
from rewritedbg.ir.symbols import symbol_name

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.draft import Draft
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader


class _Cases:
    """`^default [1: ^a, 2: ^b]`."""

    def read(self, reader: Reader, draft: Draft) -> None:
        cf.read_default(reader, draft)
        cf.set_cases(draft, reader.delimited("[", lambda: cf.read_case(reader, draft), "]"))

    def print(self, printer: Printer, op: Op) -> None:
        default, *cases = cf.spell_destinations(printer, op)
        printer.word(default)
        cf.print_list(printer, cases)


def _verify_return(op: Op) -> str | None:
    function = op.parent
    if not (function and function.name == "llvm.func"):
        return None
    wanted, of = function_type(function).results, f"the result of @{symbol_name(function)}"
    return types_fault("operand", op.operand_types, wanted, of)


_LOOP = optional("loop_annotation")

OPS = [
    cf.branch("llvm.br", ANY, _LOOP),
    cf.conditional_branch("llvm.cond_br", ANY, _LOOP),
    cf.switch("llvm.switch", _Cases(), optional("branch_weights")),
    OpDefinition(
        "llvm.return",
        "attr-dict (? $arg^ : type($arg) ?)",
        operands={"arg?": ANY},
        terminator=True,
        verify=_verify_return,
    ),
    OpDefinition("llvm.unreachable", "attr-dict", terminator=True),
]
