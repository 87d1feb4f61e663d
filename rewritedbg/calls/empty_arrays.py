"""Arrays of no elements, which llc takes out of the way before it deduces pointees."""

from __future__ import annotations

from functools import cache

from rewritedbg.calls.llvm.module import Instruction, Module
from rewritedbg.calls.llvm.types import Array, Named, Pointer, Struct, Type

_STAND_IN = Pointer(4)


def remove_empty_arrays(module: Module) -> None:
    @cache
    def holds_one(type: Type | None) -> bool:
        if isinstance(type, Array):
            return not type.count or holds_one(type.element)
        if isinstance(type, Named):
            return holds_one(type.body)
        return isinstance(type, Struct) and any(map(holds_one, type.fields))

    @cache
    def without(type: Type) -> Type:
        body = type.body if isinstance(type, Named) else type
        if isinstance(body, Struct):
            return Struct(tuple([without(each) for each in body.fields]), body.packed)
        return _STAND_IN if isinstance(type, Array) else type

    def stays(instruction: Instruction) -> bool:
        opcode, operands = instruction.opcode, instruction.operands
        type = operands[0].type if opcode == "store" else instruction.stated
        if not isinstance(type, Array):
            return True
        if opcode == "getelementptr":
            if not type.count and [each.label for each in operands[1:2]] == ["0"]:
                instruction.stated = type.element
                del operands[1]
        elif _is_empty(type):
            if opcode in ("load", "store"):
                instruction.drop_uses()
                return False
            instruction.stated = _STAND_IN
        return True

    for variable in module.globals:
        if holds_one(variable.content):
            variable.content = without(variable.content)
    for function in module.functions:
        for block in function.blocks:
            block.instructions = list(filter(stays, block.instructions))


def _is_empty(type: Type) -> bool:
    return isinstance(type, Array) and (not type.count or _is_empty(type.element))
