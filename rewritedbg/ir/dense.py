"""`dense<...>`: kept as text, since it may be huge, and taken apart only when asked."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from rewritedbg.ir.attributes import FloatAttr, IntegerAttr, scalar
from rewritedbg.ir.interning import Attribute
from rewritedbg.ir.types import I1, FloatType, IndexType, IntegerType, ShapedType

Scalar = IntegerAttr | FloatAttr
_LITERAL = re.compile(r"(?:-\s*)?[^\s,\[\]]+")
_CHECKED_LENGTH = 10_000
"""People write short literals and tools write long ones, so only the start is checked."""


class DenseAttr(Attribute):
    body: str
    type: ShapedType

    @staticmethod
    def splat(value: Scalar, type: ShapedType) -> DenseAttr:
        return DenseAttr(value.literal, type)

    @staticmethod
    def of(values: Sequence[Scalar], type: ShapedType) -> DenseAttr:
        """From every element in row-major order, or from one that stands for all."""
        if len(set(values)) <= 1:
            return DenseAttr(values[0].literal if values else "", type)
        rows = [value.literal for value in values]
        for size in reversed(type.shape):
            assert size
            rows = [f"[{', '.join(rows[at : at + size])}]" for at in range(0, len(rows), size)]
        return DenseAttr(rows[0], type)

    def normalize(self) -> None:
        size = self.type.size
        if size is None:
            raise ValueError("the type of a dense literal must have a static shape")
        if self._is_numeric and self.body[:1] == "[":
            count = self.body.count(",") + 1 if size else 0
            if count != size:
                raise ValueError(f"the literal has {count} elements, but '{self.type}' has {size}")
        if self._is_numeric and self.body[:1] == '"':
            self._check_byte_count(size)
        elif self._is_numeric:
            for literal in set(_LITERAL.findall(self.body, 0, _CHECKED_LENGTH)[:-1] + self._last()):
                scalar(literal, self.type.element)

    def _check_byte_count(self, size: int) -> None:
        element: Any = self.type.element
        one, given = (element.width + 7) // 8, (len(self.body) - len('"0x"')) / 2
        whole = (size + 7) // 8 if element is I1 else size * one
        is_splat = self.body.upper() in ('"0X00"', '"0XFF"') if element is I1 else given == one
        if given != whole and not is_splat:
            raise ValueError(f"the literal has {given:.0f} bytes, but '{self.type}' has {whole}")

    def _last(self) -> list[str]:
        return _LITERAL.findall(self.body[self.body.rfind(",") + 1 :])

    def spell(self) -> str:
        return f"dense<{self.body}> : {self.type}"

    @property
    def _is_numeric(self) -> bool:
        return isinstance(self.type.element, IntegerType | IndexType | FloatType)

    @cached_property
    def stored(self) -> tuple[Scalar, ...] | None:
        """One element if all are equal, else each. `None` if they are not plain numbers."""
        if not self._is_numeric:
            return None
        try:
            if self.body[:1] == '"':
                values = self._from_bytes(bytes.fromhex(self.body[3:-1]))
            else:
                values = [scalar(each, self.type.element) for each in _LITERAL.findall(self.body)]
        except ValueError:
            return None
        return tuple(values[:1] if len(set(values)) == 1 else values)

    @property
    def splat_value(self) -> Scalar | None:
        stored = self.stored
        return stored[0] if stored and len(stored) == 1 else None

    @property
    def elements(self) -> tuple[Scalar, ...] | None:
        """Every element, in row-major order."""
        value = self.splat_value
        return (value,) * (self.type.size or 0) if value else self.stored

    def _from_bytes(self, data: bytes) -> list[Scalar]:
        element = self.type.element
        assert isinstance(element, IntegerType | IndexType | FloatType)
        if element is I1:  # Packed eight to a byte; one byte of all ones or zeros is a splat.
            count = 1 if data in (b"\0", b"\xff") else self.type.size or 0
            return [IntegerAttr(data[at >> 3] >> (at & 7) & 1, I1) for at in range(count)]
        size = (element.width + 7) // 8
        words = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
        if isinstance(element, FloatType):
            return [FloatAttr(word, element) for word in words]
        return [IntegerAttr(word, element) for word in words]
