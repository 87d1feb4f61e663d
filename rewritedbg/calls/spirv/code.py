"""SPIR-V instructions."""

from __future__ import annotations

from dataclasses import dataclass, field

from rewritedbg.calls.llvm.module import Value
from rewritedbg.text import one_line


@dataclass(eq=False, slots=True)
class Id:
    number: int
    type: Id | None = None
    origin: Value | None = None
    """The LLVM value that it stands for."""
    spelled: str = ""
    """For a type or its constant, a short form that needs no other id to be understood."""

    def __str__(self) -> str:
        return f"%{self.number}"


@dataclass(slots=True)
class Code:
    opcode: str
    result: Id | None = None
    operands: list[Id | str] = field(default_factory=list)
    remark: str = ""

    @property
    def words(self) -> list[Id | str]:
        """All that follows the opcode."""
        type = self.result.type if self.result else None
        return [type, *self.operands] if type else self.operands


EXPANSION = "builtin"
"""The opcode of what a builtin expands to, which is not spelled out."""
UNLOWERED = "pointer"
"""The opcode that gives a type to the id of a pointer whose own instruction is not lowered."""


class Ids:
    def __init__(self) -> None:
        self._count = 0
        self._of_values: dict[Value, Id] = {}

    def new(self, type: Id | None = None) -> Id:
        self._count += 1
        return Id(self._count, type)

    def of(self, value: Value) -> Id:
        if value not in self._of_values:
            self._of_values[value] = self.new()
            self._of_values[value].origin = value
        return self._of_values[value]

    def define(self, value: Value, type: Id) -> Id:
        self.of(value).type = type
        return self.of(value)


def quoted(text: str) -> str:
    return '"' + one_line(text).replace('"', '\\"') + '"'
