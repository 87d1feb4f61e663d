"""`dense<...>`: kept as text, since it may be huge, and taken apart only when asked."""

from __future__ import annotations

import re
import struct
from binascii import a2b_hex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import Any

from rewritedbg.ir.attributes import FloatAttr, IntegerAttr, scalar
from rewritedbg.ir.interning import Attribute, Type
from rewritedbg.ir.strings import to_bytes
from rewritedbg.ir.types import (
    I1,
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    ShapedType,
    element_type,
)

Scalar = IntegerAttr | FloatAttr
_LITERAL = re.compile(r"(?:-\s*)?[^\s,\[\]]+")
_HEXADECIMAL = re.compile(r'"0x[0-9A-Fa-f]*+"')
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b"[],"))
_PACKED = {"f32": "f", "f64": "d", "i32": "i", "i64": "q", "index": "q"}
"""Elements with too many values for a cache to help, and their codes in `struct`."""
_CHECKED_LENGTH = 10_000
"""People write short literals and tools write long ones, so only the first numbers are checked."""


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
        if not self._is_numeric:
            return
        if self.body[:1] == '"':
            self._check_bytes(size)
            return
        if self.body[:1] == "[":
            self._check_brackets(size)
        elif "," in self.body:
            raise ValueError("the elements of a dense literal must stand in square brackets")
        elif size and not self.body:
            raise ValueError(f"the literal has no elements, but '{self.type}' has {size}")
        *first, _ = self.body[:_CHECKED_LENGTH].split(",")
        for item in {*first, self.body[self.body.rfind(",") + 1 :]}:
            if (literal := item.strip("[] \t")) or size:
                scalar(literal, self.type.element)
        if not size and self.body[:1] == "[" and _LITERAL.search(self.body):
            raise ValueError(f"the literal has elements, but '{self.type}' has none")

    def _check_brackets(self, size: int) -> None:
        if size and (count := self.body.count(",") + 1) != size:
            raise ValueError(f"the literal has {count} elements, but '{self.type}' has {size}")
        found, wanted = to_bytes(self.body).translate(None, _NOT_PUNCTUATION), b""
        for length in reversed(self.type.shape):
            # A type with no elements may have other sizes that are huge.
            rows = min(length or 0, len(found) // (len(wanted) + 1) + 1)
            wanted = b"[%b]" % b",".join([wanted] * rows)
        if found != wanted:
            raise ValueError(f"the literal's brackets do not have the shape of '{self.type}'")

    def _check_bytes(self, size: int) -> None:
        if not _HEXADECIMAL.fullmatch(self.body):
            raise ValueError('a string of elements must be hexadecimal, as in "0x01FF"')
        element: Any = self.type.element
        one, given = (element.width + 7) // 8, (len(self.body) - len('"0x"')) / 2
        whole = (size + 7) // 8 if element is I1 else size * one
        is_splat = self.body.upper() in ('"0X00"', '"0XFF"') if element is I1 else given == one
        if given != whole and not is_splat:
            raise ValueError(f"the literal has {given:.0f} bytes, but '{self.type}' has {whole}")

    def spell(self) -> str:
        return f"dense<{self.body}> : {self.type}"

    @property
    def _is_numeric(self) -> bool:
        return isinstance(self.type.element, IntegerType | IndexType | FloatType)

    @cached_property
    def stored(self) -> tuple[Scalar, ...] | None:
        """One element if all are equal, else each. `None` if they are not plain numbers."""
        try:
            values = tuple(self._values())
        except ValueError:
            return None
        return values[:1] if len(set(values)) == 1 else values

    @cached_property
    def splat_value(self) -> Scalar | None:
        """Reads only up to the first element that differs."""
        with suppress(ValueError):
            values = self._values()
            first = next(values, None)
            return first if all(each is first for each in values) else None
        return None

    @property
    def elements(self) -> tuple[Scalar, ...] | None:
        """Every element, in row-major order."""
        value = self.splat_value
        return (value,) * (self.type.size or 0) if value else self.stored

    def raw_bytes(self) -> bytes | None:
        """What the form `"0x…"` spells. `None` if the elements are not numbers."""
        element = self.type.element
        part = element.element if isinstance(element, ComplexType) else element
        if not isinstance(part, IntegerType | IndexType | FloatType):
            return None
        with suppress(ValueError):
            if self.body[:1] == '"':
                return a2b_hex(self.body[3:-1])
            return _packed(self.body.translate(dict.fromkeys(b"[]() \t")).split(","), part)
        return None

    def as_splat(self, raw_bytes: bytes) -> DenseAttr | None:
        """Its short form, if all its elements are equal."""
        count, first = self.type.size or 1, raw_bytes[:1]
        if self.type.element is I1:
            ones = ((1 << count) - 1).to_bytes(len(raw_bytes), "little")
            is_splat = raw_bytes in (ones, bytes(len(raw_bytes)))
            first = b"\xff" if any(first) else first
        else:
            first = raw_bytes[: len(raw_bytes) // count]
            is_splat = raw_bytes.endswith(first) and raw_bytes == first * count
        if not is_splat:
            return None
        short = DenseAttr(f'"0x{first.hex().upper()}"', self.type)
        return DenseAttr.splat(short.splat_value, self.type) if short.splat_value else short

    def _values(self) -> Iterator[Scalar]:
        """As written. Raises `ValueError` at one that is not a plain number."""
        element = self.type.element
        if not isinstance(element, IntegerType | IndexType | FloatType):
            raise ValueError
        if self.body[:1] != '"':
            read = cache(partial(scalar, type=element))
            return (read(each[0]) for each in _LITERAL.finditer(self.body))
        data = bytes.fromhex(self.body[3:-1])
        if element is I1:  # Packed eight to a byte; one byte of all ones or zeros is a splat.
            count = 1 if data in (b"\0", b"\xff") else self.type.size or 0
            return (IntegerAttr(data[at >> 3] >> (at & 7) & 1, I1) for at in range(count))
        size = (element.width + 7) // 8
        words = (int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size))
        if isinstance(element, FloatType):
            return (FloatAttr(word, element) for word in words)
        return (IntegerAttr(word, element) for word in words)


def _packed(literals: list[str], type: IntegerType | IndexType | FloatType) -> bytes:
    """Raises `ValueError` at a literal that is no number of the type."""
    if code := _PACKED.get(type.text):
        with suppress(ValueError, OverflowError, struct.error):  # As for bits in hexadecimal.
            numbers = map(float if isinstance(type, FloatType) else int, literals)
            return struct.pack(f"<{len(literals)}{code}", *numbers)

    @cache
    def bits(literal: str) -> int:
        value = scalar(literal, type)
        return value.bits if isinstance(value, FloatAttr) else value.unsigned

    if type is I1:
        number = int("".join(map(str, map(bits, reversed(literals)))), 2)
        return number.to_bytes((len(literals) + 7) // 8, "little")
    return b"".join([bits(each).to_bytes((type.width + 7) // 8, "little") for each in literals])


def number_attr(value: float, type: Type) -> Scalar | DenseAttr:
    """A number as an attribute of a scalar type, or as a splat of a vector or a static tensor."""
    element = element_type(type)
    one: Scalar
    if isinstance(element, FloatType):
        one = FloatAttr.of(value, element)
    else:
        assert isinstance(element, IntegerType | IndexType), f"'{type}' holds no numbers"
        one = IntegerAttr(int(value), element)
    return DenseAttr.splat(one, type) if isinstance(type, ShapedType) else one
