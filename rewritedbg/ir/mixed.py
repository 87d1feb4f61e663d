"""Lists such as `[0, %i, 4]`: the numbers are held in a property, the values in operands."""

from collections.abc import Sequence
from typing import NamedTuple

from rewritedbg.ir.attributes import DenseArrayAttr, IntegerAttr
from rewritedbg.ir.graph import Op, Value
from rewritedbg.ir.registry import constant_of, groups
from rewritedbg.text import counted

DYNAMIC = -(1 << 63)
"""The number that keeps an operand's place."""


class MixedList(NamedTuple):
    group: str
    property: str

    def numbers(self, op: Op) -> tuple[int | None, ...]:
        """`None` for each operand."""
        array = op.properties[self.property]
        assert isinstance(array, DenseArrayAttr)
        return tuple([None if each == DYNAMIC else each for each in array.values])

    def of(self, op: Op, operands: Sequence[Value] | None = None) -> list[int | Value]:
        """The entries; `operands` stand in for all of the op's own."""
        values = groups(op, op.operands if operands is None else operands)[self.group]
        return filled(self.numbers(op), values)

    def fault(self, op: Op, length: int) -> str | None:
        numbers, values = self.numbers(op), groups(op, op.operands)[self.group]
        if len(numbers) != length:
            return f"needs {counted(length, 'value')} for '{self.group}', but has {len(numbers)}"
        if (places := numbers.count(None)) != len(values):
            has = counted(len(values), "operand")
            return f"has {has} for '{self.group}', but '{self.property}' has room for {places}"
        return None


def filled(numbers: Sequence[int | None], values: Sequence[Value]) -> list[int | Value]:
    """`numbers`, with the next of `values` for each `None`."""
    waiting = list(reversed(values))
    return [waiting.pop() if each is None else each for each in numbers]


def known_integer(entry: int | Value) -> int | None:
    """The number itself, or that of the constant which defines the value."""
    if isinstance(entry, int):
        return entry
    constant = constant_of(entry)
    return constant.value if isinstance(constant, IntegerAttr) else None
