"""The pointee of a parameter, told from what callers pass."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from rewritedbg.calls.journal import Rule
from rewritedbg.calls.llvm.module import Argument, Function, Instruction, Value
from rewritedbg.calls.llvm.types import Pointer, Type
from rewritedbg.calls.pointees.origins import Origins
from rewritedbg.calls.pointees.state import Clue, Pointees

Answer = tuple[Type, Clue]


def _passed(parameter: Argument) -> Iterator[tuple[Instruction, Value]]:
    index = parameter.index
    for call in parameter.function.calls():
        if index < len(call.operands) - 1 and isinstance(call.operands[index].type, Pointer):
            yield call, call.operands[index]


def _clue(call: Instruction) -> Clue:
    return Clue(Rule.PointeeFromCaller, call, f"which {call.block.function.label} makes")


class Callers:
    def __init__(self, state: Pointees) -> None:
        self._state = state
        self._answers: dict[Argument, Answer | None] = {}
        self._hints: dict[Value, list[tuple[Instruction, Type]]] = {}

    def known(self, parameter: Argument) -> Answer | None:
        """From the callers that have been walked."""
        for call, value in _passed(parameter):
            if pointee := self._state.known.get(value):
                return pointee, _clue(call)
        return None

    def search(self, parameter: Argument, seen: set[Function]) -> Answer | None:
        """Once all functions are walked: also from callers' other uses, and from their callers."""
        if parameter not in self._answers:
            if parameter.function in seen:
                return None
            seen.add(parameter.function)
            self._answers[parameter] = self._search(parameter, seen)
        return self._answers[parameter]

    def _search(self, parameter: Argument, seen: set[Function]) -> Answer | None:
        outer = []
        for call, value in _passed(parameter):
            if pointee := Origins(self._state).pointee(value) or self._hint(value, call):
                return pointee, _clue(call)
            if isinstance(value, Argument) and value.function not in seen:
                outer.append(value)
        for each in outer:
            if answer := self.search(each, seen):
                return answer
        return None

    def _hint(self, value: Value, but: Instruction) -> Type | None:
        if value not in self._hints:
            self._hints[value] = list(islice(Origins(self._state).of_users(value), 2))
        return next((pointee for user, pointee in self._hints[value] if user is not but), None)
