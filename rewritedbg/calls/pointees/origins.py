"""The pointee that a value has by the way it is made."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from rewritedbg.calls.builtins import GENERIC_CAST, builtin_named
from rewritedbg.calls.llvm.module import Constant, Function, Global, Instruction, Value
from rewritedbg.calls.llvm.types import (
    I32,
    Array,
    Named,
    Pointer,
    Struct,
    Type,
    is_aggregate,
    is_opaque_pointer,
    member,
    pointing_to,
)
from rewritedbg.calls.pointees.state import Pointees, scalarized


def indexed_type(gep: Instruction) -> Type:
    type = gep.stated
    for index in gep.operands[2:]:
        type = member(type, int(index.label) if index.label.isdigit() else 0)
    return type


def stored_type(value: Value) -> Type:
    """An aggregate that is an argument or a constant is an `i32` by now."""
    return I32 if is_aggregate(value.type) and not isinstance(value, Instruction) else value.type


class Origins:
    """One enquiry. If it may `guess`, "some pointer" is an answer, to be bettered later."""

    def __init__(self, state: Pointees, guess: bool = False) -> None:
        self._state, self._guess = state, guess
        self._asked: set[Value] = set()
        self._scans: dict[Value, Iterator[Instruction]] = {}
        self._hits: dict[Value, Type] = {}

    def pointee(self, value: Value) -> Type | None:
        known = self._state.known
        if value not in known and value not in self._asked and (found := self.afresh(value)):
            known[value] = scalarized(found)
            return found
        return known.get(value)

    def of_users(self, value: Value) -> Iterator[tuple[Instruction, Type]]:
        """What its users' results point to, which llc takes for the value's own pointee."""
        for user in dict.fromkeys(value.users()):
            if found := self.pointee(user):
                yield user, found

    def afresh(self, value: Value) -> Type | None:
        self._asked.add(value)
        if isinstance(value, Function):
            return value.signature
        if isinstance(value, Global):
            return self.refined(value.content, value.initializer)
        if not isinstance(value, Instruction) or value in self._state.rewritten:
            return None
        operands = value.operands
        match value.opcode:
            case "alloca":
                return self._unless_vague(value, value.stated)
            case "getelementptr":
                return indexed_type(value)
            case "load" if isinstance(held := self._state.known.get(operands[0]), Pointer):
                return self._unless_vague(value, held.pointee)
            case "addrspacecast":
                return self._unless_vague(value, self.pointee(operands[0]))
            case "inttoptr":
                return self._unless_vague(value, value.type)
            case "bitcast" | "cmpxchg" | "atomicrmw" if isinstance(operands[-1].type, Pointer):
                return self.pointee(operands[-1])
            case "phi":
                return self._majority(operands)
            case "select":
                return self._by_users(operands[1]) or self._by_users(operands[2])
            case "call" if callee := value.callee:
                return (
                    self.pointee(operands[0])
                    if _keeps_pointee(callee)
                    else self._state.known.get(callee)
                )
        return None

    def refined(self, type: Type, value: Value | None) -> Type:
        """A value's type, with the pointees of the pointers that it is or holds."""
        if value and isinstance(type, Pointer):
            return pointing_to(type, self.pointee(value))
        if not value or value in self._asked or not isinstance(type, Struct | Named | Array):
            return type
        self._asked.add(value)
        # llc takes an instruction's operands for the members of the aggregate that it makes.
        members = value.elements if isinstance(value, Constant) else []
        if is_made := isinstance(value, Instruction):
            members = value.operands if value.opcode != "call" else []
        if isinstance(type, Array):
            return Array(type.count, self.refined(type.element, next(iter(members), None)))
        plain = [stored_type(each) if is_made else each.type for each in members]
        parts = [self.refined(*each) for each in zip(plain, members, strict=True)]
        return type if parts == plain else Struct(tuple(parts))

    def _unless_vague(self, value: Value, pointee: Type | None) -> Type | None:
        if is_opaque_pointer(pointee):
            if not self._guess:
                return None
            self._state.mark_guess(value)
        return pointee

    def _by_users(self, value: Value) -> Type | None:
        if not isinstance(value.type, Pointer) or isinstance(value, Constant):
            return None
        if known := self._state.known.get(value):
            return known
        # A user may ask about this value in turn. It goes on from where this scan stands.
        users = self._scans.setdefault(value, value.users())
        while value not in self._hits and (user := next(users, None)):
            if found := self.pointee(user):
                self._hits[value] = found
        return self._hits.get(value)

    def _majority(self, incoming: list[Value]) -> Type | None:
        """The type that comes in most often, if any does twice; else the first value's."""
        votes: Counter[Type | None] = Counter()
        best, most, found = None, 1, None
        for each in reversed(incoming):
            found = self._by_users(each)
            votes[found] += 1
            if found and votes[found] > most:
                best, most = found, votes[found]
        return best or found


def _keeps_pointee(callee: Function) -> bool:
    builtin = builtin_named(callee.name)
    is_cast = builtin is not None and builtin.becomes == GENERIC_CAST
    return bool(callee.arguments) and (is_cast or callee.name.startswith("llvm.spv.generic.cast"))
