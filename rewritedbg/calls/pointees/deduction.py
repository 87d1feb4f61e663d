"""The order in which a module's pointers are looked at."""

from __future__ import annotations

from rewritedbg.calls.builtins import ASYNC_COPY, builtin_named
from rewritedbg.calls.journal import Journal, Refusal, Rule
from rewritedbg.calls.llvm.module import Argument, Constant, Function, Instruction, Module, Value
from rewritedbg.calls.llvm.types import Pointer, Scalar, Target, Vector, is_aggregate
from rewritedbg.calls.mangling import demangle
from rewritedbg.calls.options import FUNCTION_POINTERS, advice
from rewritedbg.calls.pointees.backward import Backward
from rewritedbg.calls.pointees.callers import Callers
from rewritedbg.calls.pointees.forward import Forward
from rewritedbg.calls.pointees.origins import Origins, indexed_type
from rewritedbg.calls.pointees.state import Clue, Pointees, scalarized, use

_VARIABLE_LENGTH_ARRAYS = "SPV_INTEL_variable_length_array"
_TOKEN = Scalar("token")


def deduce_pointees(module: Module, extensions: frozenset[str], journal: Journal) -> Pointees:
    journal.begin_pass("emit-intrinsics")
    return _Deduction(module, extensions, journal).run()


class _Deduction:
    def __init__(self, module: Module, extensions: frozenset[str], journal: Journal) -> None:
        self._module, self._extensions, self._journal = module, extensions, journal
        self._state = state = Pointees(journal)
        self._forward, self._callers = Forward(state), Callers(state)
        self._backward = Backward(state, FUNCTION_POINTERS in extensions)

    def run(self) -> Pointees:
        state, defined = self._state, [each for each in self._module.functions if each.blocks]
        for function in defined:
            instructions = function.instructions()
            for each in instructions:
                if each.opcode == "getelementptr" and each not in state.known:
                    state.known[each] = scalarized(indexed_type(each))
            for parameter in self._untyped(function):
                self._type_by_header(parameter)
            if function is defined[0]:
                self._type_globals()
                self._type_copied_buffers()
            self._forward.walk(function)
            self._backward.walk(instructions)
            for each in instructions:
                self._check(each)
                self._rewrite(each)
        for function in defined:
            for parameter in self._untyped(function):
                if answer := self._callers.search(parameter, set()):
                    state.assign(parameter, *answer)
        self._better_guesses(defined)
        return state

    def _untyped(self, function: Function) -> list[Argument]:
        pointers = (each for each in function.arguments if isinstance(each.type, Pointer))
        return [each for each in pointers if each not in self._state.known]

    def _type_by_header(self, parameter: Argument) -> None:
        state = self._state
        if parameter.stated_pointee:
            clue = Clue(Rule.PointeeFromAttribute, parameter)
            state.assign(parameter, parameter.stated_pointee, clue)
        elif answer := self._callers.known(parameter):
            state.assign(parameter, *answer)
        elif FUNCTION_POINTERS in self._extensions:
            for call in parameter.users():
                if call.is_indirect_call and call.operands[-1] is parameter:
                    state.assign(parameter, self._backward.signature_of(call), use(call))
                    break

    def _type_globals(self) -> None:
        for each in self._module.globals:
            if each.initializer and each.initializer.label not in ("undef", "poison"):
                Origins(self._state).pointee(each)

    def _type_copied_buffers(self) -> None:
        """The mangled name of an asynchronous copy is believed before anything else."""
        state = self._state
        for function in self._module.functions:
            builtin = None if function.blocks else builtin_named(function.name)
            if not builtin or builtin.becomes != ASYNC_COPY:
                continue
            for call in [each for each in function.calls() if each.callee is function]:
                for index, value in enumerate(call.arguments):
                    pointee = demangle(function.name).base_type(index)
                    is_open = isinstance(value.type, Pointer) and value not in state.known
                    if pointee and is_open and not isinstance(pointee, Target):
                        clue = Clue(Rule.PointeeFromCallee, call, "as the mangled name says")
                        if isinstance(value, Argument) and not value.stated_pointee:
                            state.assign(value, pointee, clue)
                        elif isinstance(value, Instruction):
                            state.known[value] = pointee

    def _rewrite(self, instruction: Instruction) -> None:
        """llc now replaces some instructions with intrinsics, which changes who uses what."""
        state, opcode, operands = self._state, instruction.opcode, instruction.operands
        if opcode == "bitcast" and isinstance(instruction.type, Pointer):
            instruction.replace_uses(operands[0])
            instruction.drop_uses()
            if instruction in state.assigned and not isinstance(operands[0], Constant):
                state.assign(operands[0], state.known[instruction], state.assigned[instruction])
            if state.is_guess(instruction):
                state.mark_guess(operands[0])
            state.settle(instruction)
        elif _becomes_intrinsic(instruction):
            state.rewritten.add(instruction)
            instruction.renew_uses()
            instruction.reverse_uses()

    def _check(self, instruction: Instruction) -> None:
        counts = instruction.operands if instruction.opcode == "alloca" else []
        if counts and counts[0].label != "1" and _VARIABLE_LENGTH_ARRAYS not in self._extensions:
            with self._journal.deciding(Rule.VariableLengthArray, instruction):
                raise Refusal(
                    "array allocation: this instruction requires the following SPIR-V extension: "
                    + _VARIABLE_LENGTH_ARRAYS,
                    "this alloca has a count of elements, and a SPIR-V variable holds just one",
                    advice(_VARIABLE_LENGTH_ARRAYS),
                )
        if instruction.type == _TOKEN and "@llvm.experimental.convergence" not in instruction.text:
            with self._journal.deciding(Rule.Token, instruction):
                raise Refusal(
                    "A token is encountered but SPIR-V without extensions does not support token "
                    "type",
                    f"{instruction.label} is a token, and only those of convergence are allowed",
                )

    def _better_guesses(self, defined: list[Function]) -> None:
        state = self._state
        state.may_guess = False
        waiting: dict[Instruction, list[Value]] = {}
        for value in [each for each in state.guesses if each in state.assigned]:
            if not state.is_guess(value) or isinstance(value, Constant):
                continue
            pointee = Origins(state).afresh(value) if isinstance(value, Instruction) else None
            if pointee and pointee != state.known[value]:
                state.shield_users(value, pointee)
                state.settle(value)
                continue
            for user in value.users():
                if user not in state.rewritten:
                    waiting.setdefault(user, []).append(value)
        for function in defined if waiting else ():
            for each in reversed(function.instructions()):
                if guesses := set(filter(state.is_guess, waiting.get(each, ()))):
                    self._backward.visit(each, guesses)


def _becomes_intrinsic(instruction: Instruction) -> bool:
    if instruction.opcode == "store":
        held = instruction.operands[0].type
        return is_aggregate(held) or isinstance(held, Vector)
    if instruction.opcode == "load":
        return is_aggregate(instruction.type)
    is_extraction = instruction.opcode.startswith(("extract", "insert"))
    return is_extraction or instruction.opcode in ("getelementptr", "alloca", "cmpxchg")
