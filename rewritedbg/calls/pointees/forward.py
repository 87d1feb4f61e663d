"""The walk down a function: results get their pointees, and accesses and calls demand theirs."""

from __future__ import annotations

from rewritedbg.calls.journal import Rule
from rewritedbg.calls.llvm.module import Argument, Constant, Function, Instruction, Value
from rewritedbg.calls.llvm.types import (
    I8,
    Array,
    Pointer,
    Target,
    Type,
    Vector,
    is_opaque_pointer,
)
from rewritedbg.calls.mangling import demangle
from rewritedbg.calls.pointees.origins import Origins, stored_type
from rewritedbg.calls.pointees.state import Clue, Pointees, use

_USES_SCANNED_AGAIN = 64
"""llc scans a parameter's uses at every call. Past this many, the answer is kept, for speed."""


class Forward:
    def __init__(self, state: Pointees) -> None:
        self._state = state
        self._hints: dict[Argument, Type | None] = {}

    def walk(self, function: Function) -> None:
        state = self._state
        for each in function.instructions():
            is_pointer = isinstance(each.type, Pointer)
            if is_pointer and (pointee := Origins(state).pointee(each)):
                state.assign(each, pointee, use(each))
            for operand in each.operands:
                if isinstance(operand, Constant) and isinstance(operand.type, Pointer):
                    self._guess(operand, each)
            self._demands(each, function)
            if is_pointer and each not in state.assigned and each not in state.handles:
                self._guess(each, each)
        for argument in function.arguments:
            self._hints.pop(argument, None)

    def _guess(self, value: Value, at: Instruction) -> None:
        pointee = Origins(self._state, guess=True).pointee(value)
        if not pointee:
            self._state.mark_guess(value)
        self._state.assign(value, pointee or I8, use(at))

    def _demands(self, instruction: Instruction, function: Function) -> None:
        state, operands, clue = self._state, instruction.operands, use(instruction)
        match instruction.opcode:
            case "store":
                value = operands[0]
                if function.is_kernel and isinstance(value, Argument) and _is_pointer(value):
                    says = "since a kernel's pointer argument that is stored counts as bytes"
                    self._demand(instruction, 0, I8, clue._replace(says=says))
                held = Origins(state).refined(stored_type(operands[0]), operands[0])
                self._demand(instruction, 1, held, clue)
            case "load":
                held = instruction.type
                if isinstance(held, Pointer):
                    held = Origins(state).refined(held, instruction)
                if is_opaque_pointer(held):
                    state.mark_guess(operands[0])
                self._demand(instruction, 0, held, clue)
            case "getelementptr" if _is_pointer(base := operands[0]):
                self._demand(instruction, 0, instruction.stated, clue)
                if _holds_pointers(instruction.stated):
                    state.mark_guess(base)
            case "call" if (callee := instruction.callee) and not callee.is_intrinsic:
                self._call(instruction, callee)

    def _call(self, call: Instruction, callee: Function) -> None:
        state = self._state
        wanted = [self._wanted_by(each) for each in callee.arguments]
        for index, value in enumerate(call.arguments):
            parameter = callee.arguments[index] if index < len(wanted) else None
            is_local = isinstance(value, Instruction | Argument)
            if not _is_pointer(value) or not (is_local or parameter in state.known):
                continue
            pointee, says = parameter and wanted[index], f"as {callee.label} takes it"
            if not pointee:
                pointee, says = demangle(callee.name).base_type(index), "as the mangled name says"
            clue = Clue(Rule.PointeeFromCallee, call, says)
            if isinstance(pointee, Target):
                if value in state.assigned:
                    state.assign(value, pointee, clue)
                else:
                    state.handles.setdefault(value, (pointee, clue))
            elif pointee:
                self._demand(call, index, pointee, clue)

    def _wanted_by(self, parameter: Argument) -> Type | None:
        state = self._state
        if not _is_pointer(parameter):
            return None
        if known := state.known.get(parameter) or parameter.stated_pointee:
            return known
        name = demangle(parameter.function.name)
        if (
            name.name in ("printf", "__spirv_ocl_printf")
            and name.parameters
            and not parameter.index
        ):
            return state.known.setdefault(parameter, I8)
        if parameter not in self._hints or len(parameter.uses) <= _USES_SCANNED_AGAIN:
            hints = Origins(state).of_users(parameter)
            self._hints[parameter] = next((pointee for _, pointee in hints), None)
        return self._hints[parameter]

    def _demand(self, user: Instruction, index: int, pointee: Type, clue: Clue) -> None:
        """The first to ask decides, and may overrule a guess. The others get a cast."""
        state, pointer = self._state, user.operands[index]
        state.checked.add(user)
        present = Origins(state).pointee(pointer)
        if present and _as_emitted(present) == _as_emitted(pointee):
            return None
        casts = state.cast_to.get(pointer, ())
        if isinstance(pointer, Instruction | Argument) and (pointee, user.block) not in casts:
            if pointer not in state.assigned and not casts:
                return state.assign(pointer, pointee, clue)
            if state.is_guess(pointer):
                state.settle(pointer)
                if not (isinstance(pointer, Instruction) and pointer.opcode == "call"):
                    if present and pointer in state.assigned:
                        state.shield_users(pointer, present, but=user)
                    return state.assign(pointer, pointee, clue)
        return state.cast(user, index, pointee)


def _is_pointer(value: Value) -> bool:
    return isinstance(value.type, Pointer)


def _as_emitted(type: Type) -> Type:
    return Pointer(type.space, type.pointee or I8) if isinstance(type, Pointer) else type


def _holds_pointers(type: Type) -> bool:
    while isinstance(type, Array | Vector):
        type = type.element
    return isinstance(type, Pointer)
