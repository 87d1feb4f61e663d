"""Prints what was lowered, in llc's notation and order."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from rewritedbg.calls.journal import Decision, Rule
from rewritedbg.calls.llvm.module import Function
from rewritedbg.calls.spirv.code import EXPANSION, UNLOWERED, Code, Id
from rewritedbg.text import one_line

_PREAMBLE = ("OpEntryPoint", "OpName", "OpDecorate")
_LONGEST_REMARK = 60


def code_text(code: Code, spell: Callable[[Id], str] = str) -> str:
    words = [spell(each) if isinstance(each, Id) else each for each in code.words]
    return " ".join([*([spell(code.result), "="] if code.result else []), code.opcode, *words])


def assembly(types: list[Code], decisions: list[Decision]) -> str:
    preamble: dict[str, list[Code]] = {opcode: [] for opcode in _PREAMBLE}
    functions: dict[Rule, list[str]] = {Rule.Declaration: [], Rule.Definition: []}

    def local(code: list[Code]) -> Iterator[Code]:
        for each in code:
            if each.opcode in preamble:
                preamble[each.opcode].append(each)
            else:
                yield each

    def visit(decision: Decision) -> list[Code]:
        code = list(local(decision.code))
        for each in decision.inner:
            code += visit(each)
        if decision.rule not in functions:
            return code
        code.sort(key=lambda each: each.opcode != "OpFunction")
        functions[decision.rule] += ["", *map(_line, code), "\tOpFunctionEnd"]
        return []

    shared = list(local(types))
    for decision in decisions:
        visit(decision)
    head = [_line(each) for code in (*preamble.values(), shared) for each in code]
    title = "; Interfaces and calls only: the rest of each function's body is not lowered."
    return "\n".join([title, *head, *functions[Rule.Declaration], *functions[Rule.Definition], ""])


def _line(code: Code) -> str:
    """Ids that no line defines are explained in a comment."""
    remarks = [code.remark] if code.remark else []
    for each in dict.fromkeys(code.operands):
        origin = each.origin if isinstance(each, Id) and each.type is None else None
        if origin and not isinstance(origin, Function):
            remarks.append(f"{each} is {origin.type} {origin.label}"[:_LONGEST_REMARK])
    text = code_text(code) + (f" ; {', '.join(remarks)}" if remarks else "")
    return "\t" + "; " * (code.opcode in (EXPANSION, UNLOWERED)) + one_line(text)
