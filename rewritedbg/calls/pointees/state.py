"""What is known of pointers so far."""

from __future__ import annotations

from typing import NamedTuple

from rewritedbg.calls.journal import Journal, Rule
from rewritedbg.calls.llvm.module import Argument, Constant, Function, Instruction, Value
from rewritedbg.calls.llvm.types import I8, MAX_NESTING, Type, Vector, nesting, pointing_to

CAST = "ptrcast"
_LONGEST_QUOTE = 80


class Clue(NamedTuple):
    """Where a pointee type comes from."""

    rule: Rule
    witness: Value
    says: str = ""

    def __str__(self) -> str:
        text = self.witness.text or self.witness.label
        text = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
        return f"`{text}` (line {self.witness.place.line}){self.says and ', '}{self.says}"


def use(instruction: Instruction) -> Clue:
    return Clue(Rule.PointeeFromUse, instruction)


def scalarized(type: Type) -> Type:
    return type.element if isinstance(type, Vector) and type.count == 1 else type


def uncast(value: Value) -> Value:
    while isinstance(value, Instruction) and value.opcode == CAST:
        value = value.operands[0]
    return value


class Pointees:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.known: dict[Value, Type] = {}
        """For a function, the pointee of its result."""
        self.assigned: dict[Value, Clue] = {}
        """The pointers that have their `spv.assign.ptr.type`."""
        self.handles: dict[Value, tuple[Type, Clue]] = {}
        """The pointers that `spv.assign.type` makes an image, an event or the like."""
        self.checked: set[Instruction] = set()
        """Those that rely on their operands' pointees, and get a cast if one changes."""
        self.rewritten: set[Instruction] = set()
        """Those that have become `spv` intrinsics, of which llc deduces nothing more."""
        self.cast_to: dict[Value, set[tuple[Type, object]]] = {}
        """For a pointer, the pointees that it is cast to, each with the block."""
        self.guesses: dict[Value, bool] = {}
        """Whether a pointee may still be bettered. Once it may not, it never may again."""
        self.may_guess = True

    def typed(self, value: Value) -> Type:
        """Its type, with its pointee if it has one."""
        return pointing_to(value.type, self.known.get(value))

    def final(self, value: Value) -> Type:
        return self.known.get(value, I8)

    def is_indexing(self, value: Value) -> bool:
        is_gep = isinstance(value, Instruction) and value.opcode == "getelementptr"
        return is_gep and value not in self.rewritten

    def mark_guess(self, value: Value) -> None:
        if self.may_guess and not self.is_indexing(value):
            self.guesses.setdefault(value, True)

    def is_guess(self, value: Value) -> bool:
        return self.guesses.get(value, False)

    def settle(self, value: Value) -> None:
        if value in self.guesses:
            self.guesses[value] = False

    def assign(self, value: Value, pointee: Type, clue: Clue) -> None:
        if nesting(pointee) > MAX_NESTING:
            raise RecursionError
        before = self.known.get(value)
        self.known[value], self.assigned[value] = pointee, clue
        if isinstance(value, Argument | Function) and pointee != before:
            self._tell(value, pointee, before, clue)

    def _tell(
        self, value: Argument | Function, pointee: Type, old: Type | None, clue: Clue
    ) -> None:
        if isinstance(value, Argument):
            name, type = f"{value.label} of {value.function.label}", value.type
        else:
            name, type = f"the result of {value.label}", value.signature.result
        reason = f"{name} points to {pointee}{f' and no longer {old}' if old else ''}, by {clue}"
        decision = self._journal.note(clue.rule, value, reason)
        decision.types = [(str(type), str(pointing_to(type, pointee)))]

    def cast(self, user: Instruction, index: int, pointee: Type) -> None:
        pointer = user.operands[index]
        cast = Instruction(pointer.label, pointer.type, block=user.block, opcode=CAST)
        cast.add_operand(pointer)
        user.set_operand(index, cast)
        self.rewritten.add(cast)
        self.assign(cast, pointee, use(user))
        self.cast_to.setdefault(pointer, set()).add((pointee, user.block))

    def shield_users(self, pointer: Value, pointee: Type, but: Instruction | None = None) -> None:
        """Those who rely on the pointee that a pointer had get a cast to it."""
        for user, index in [] if isinstance(pointer, Constant) else list(reversed(pointer.uses)):
            relies = user in self.checked or user.opcode == "getelementptr"
            if relies and user is not but and user not in self.rewritten:
                self.cast(user, index, pointee)
