"""The walk up a function: what is known of an instruction tells of its operands."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

from rewritedbg.calls.builtins import ASYNC_COPY, ATOMIC, builtin_named
from rewritedbg.calls.journal import Rule
from rewritedbg.calls.llvm.module import Constant, Instruction, Value
from rewritedbg.calls.llvm.types import Pointer, Signature, Type, is_opaque_pointer, pointing_to
from rewritedbg.calls.pointees.origins import stored_type
from rewritedbg.calls.pointees.state import Clue, Pointees, scalarized, use

_ATOMICS_THAT_TELL_NOTHING = ("atomic_init", "atomic_flag", "__spirv_AtomicFlag")


class Implied(NamedTuple):
    pointee: Type | None = None
    operands: Sequence[int] = ()
    is_guess: bool = False


class Backward:
    def __init__(self, state: Pointees, has_function_pointers: bool) -> None:
        self._state, self._has_function_pointers = state, has_function_pointers
        self._open_returns: list[Instruction] = []

    def walk(self, instructions: list[Instruction]) -> None:
        for each in reversed(instructions):
            self.visit(each)
        for each in instructions:
            if each.opcode == "phi":
                self.visit(each)
        self._open_returns.clear()

    def visit(self, instruction: Instruction, only: Container[Value] | None = None) -> None:
        """With `only`, those operands are guesses that get their last chance."""
        state = self._state
        pointee, indexes, is_guess = self._implied(instruction)
        if not pointee or not indexes:
            return
        for index in indexes:
            pointer = instruction.operands[index]
            present = state.known.get(pointer)
            is_asked = only is None or pointer in only
            if not is_asked or not isinstance(pointer.type, Pointer) or present == pointee:
                continue
            is_open = not present or only or is_opaque_pointer(present) or state.is_guess(pointer)
            if not is_open or isinstance(pointer, Constant):
                state.settle(pointer)
                state.cast(instruction, index, pointee)
                continue
            if is_guess:
                state.mark_guess(pointer)
            else:
                state.settle(pointer)
            if present and pointer in state.assigned:
                state.shield_users(pointer, present, but=instruction)
            state.assign(pointer, scalarized(pointee), use(instruction))
        state.checked.add(instruction)

    def _implied(self, instruction: Instruction) -> Implied:
        state, operands = self._state, instruction.operands
        match instruction.opcode:
            case "phi" | "select" | "addrspacecast" | "bitcast":
                own = (
                    state.known.get(instruction) if isinstance(instruction.type, Pointer) else None
                )
                return Implied(own, range(len(operands)), state.is_guess(instruction))
            case "getelementptr" if operands[0] not in state.known:
                return Implied(instruction.stated, [0])
            case "load":
                return self._accessed(instruction, 0, instruction.type)
            case "store":
                held = pointing_to(stored_type(operands[0]), state.known.get(operands[0]))
                return self._accessed(instruction, 1, held)
            case "cmpxchg" | "atomicrmw":
                return self._atomic(instruction, instruction.type)
            case "icmp" if isinstance(operands[0].type, Pointer):
                return self._compared(*operands)
            case "ret" if operands and isinstance(operands[0].type, Pointer):
                return self._returned(instruction)
            case "call" if instruction.is_indirect_call and self._has_function_pointers:
                return Implied(self.signature_of(instruction), [len(operands) - 1])
            case "call" if callee := instruction.callee:
                return self._builtin(instruction, callee.name)
        return Implied()

    def _is_vague(self, pointer: Value) -> bool:
        present = self._state.known.get(pointer)
        return not present or is_opaque_pointer(present)

    def _accessed(self, access: Instruction, index: int, held: Type) -> Implied:
        tells = self._is_vague(access.operands[index]) and not is_opaque_pointer(held)
        return Implied(held, [index]) if tells else Implied()

    def _atomic(self, atomic: Instruction, held: Type) -> Implied:
        pointer = atomic.operands[0]
        if isinstance(held, Pointer):
            if not self._is_vague(pointer) or atomic not in self._state.known:
                return Implied()
            held = self._state.typed(atomic)
        return Implied(held, [0], self._state.is_guess(pointer))

    def _compared(self, left: Value, right: Value) -> Implied:
        state = self._state
        right_is_surer = state.is_guess(left) and not state.is_guess(right) and right in state.known
        if left in state.known and not right_is_surer:
            return Implied(state.known[left], [1], state.is_guess(left))
        return Implied(state.known.get(right), [0], state.is_guess(right))

    def _returned(self, ret: Instruction) -> Implied:
        state, function = self._state, ret.block.function
        if function in state.known:
            return Implied(state.known[function], [0], state.is_guess(function))
        state.checked.add(ret)
        if not (pointee := state.known.get(ret.operands[0])):
            self._open_returns.append(ret)
            return Implied()
        clue = Clue(Rule.PointeeFromReturn, ret)
        state.assign(function, scalarized(pointee), clue)
        for call in list(function.calls()):
            if call.callee is function and call in state.assigned:
                state.shield_users(call, state.known[call])
                state.assign(call, scalarized(pointee), clue)
        for each in self._open_returns:
            if each.block.function is function:
                self.visit(each)
        return Implied()

    def signature_of(self, call: Instruction) -> Signature:
        """What an indirect call says of its callee."""
        state = self._state
        pointers = [each for each in (call, *call.arguments) if isinstance(each.type, Pointer)]
        if any(each not in state.known or state.is_guess(each) for each in pointers):
            state.mark_guess(call.operands[-1])
        variadic = isinstance(call.stated, Signature) and call.stated.variadic
        return Signature(state.typed(call), tuple(map(state.typed, call.arguments)), variadic)

    def _builtin(self, call: Instruction, symbol: str) -> Implied:
        builtin, arguments = builtin_named(symbol), call.arguments
        if not builtin or not arguments:
            return Implied()
        if builtin.becomes == ASYNC_COPY:
            ends = [at for at, each in enumerate(arguments) if isinstance(each.type, Pointer)][:2]
            known = [self._state.known.get(arguments[at]) for at in reversed(ends)]
            return Implied(next(filter(None, known), None), ends)
        name = builtin.name
        if builtin.becomes != ATOMIC or name.startswith(_ATOMICS_THAT_TELL_NOTHING):
            return Implied()
        if "store" not in name.lower():
            return self._atomic(call, call.type)
        return self._atomic(call, arguments[3].type) if len(arguments) > 3 else Implied()
