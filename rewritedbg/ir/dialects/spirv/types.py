"""SPIR-V's own types. Images and tensors are kept as text."""

from __future__ import annotations

import re
from typing import NamedTuple

from rewritedbg.ir.interning import Type, joined
from rewritedbg.ir.types import ShapedType, VectorType

_REFERENCE = re.compile(r"!spirv\.struct<[\w$.]+>")


class PointerType(Type):
    pointee: Type
    storage_class: str

    def spell(self) -> str:
        return f"!spirv.ptr<{self.pointee}, {self.storage_class}>"


class ArrayType(Type):
    length: int
    element: Type
    stride: int = 0
    """In bytes; 0 if none is given."""

    def spell(self) -> str:
        return f"!spirv.array<{self.length} x {self.element}{_spell_stride(self.stride)}>"


class RuntimeArrayType(Type):
    element: Type
    stride: int = 0

    def spell(self) -> str:
        return f"!spirv.rtarray<{self.element}{_spell_stride(self.stride)}>"


class Member(NamedTuple):
    type: Type
    offset: int | None = None
    decorations: tuple[str, ...] = ()

    def spell(self) -> str:
        notes = [str(self.offset)] * (self.offset is not None) + list(self.decorations)
        return f"{self.type} [{', '.join(notes)}]" if notes else self.type.text


class StructType(Type):
    members: tuple[Member, ...]
    name: str = ""
    decorations: tuple[str, ...] = ()

    def normalize(self) -> None:
        if len({member.offset is None for member in self.members}) > 1:
            raise ValueError("either every member of a struct has an offset, or none has")

    @property
    def has_offsets(self) -> bool:
        return bool(self.members) and self.members[0].offset is not None

    def spell(self) -> str:
        joined([member.type for member in self.members])  # For its limit on length.
        body = f"({', '.join(member.spell() for member in self.members)})"
        return f"!spirv.struct<{', '.join(filter(None, (self.name, body, *self.decorations)))}>"


class StructReference(Type):
    """A named struct, where it occurs within itself."""

    name: str

    def spell(self) -> str:
        return f"!spirv.struct<{self.name}>"


class MatrixType(Type):
    columns: int
    column: VectorType

    def spell(self) -> str:
        return f"!spirv.matrix<{self.columns} x {self.column}>"


class CooperativeMatrixType(ShapedType):
    scope: str
    use: str

    def spell(self) -> str:
        rows, columns = self.shape
        return f"!spirv.coopmatrix<{rows}x{columns}x{self.element}, {self.scope}, {self.use}>"


def _spell_stride(stride: int) -> str:
    return f", stride={stride}" if stride else ""


def part_count(composite: Type) -> int | None:
    """How many parts a composite has, if that is known before it runs."""
    match composite:
        case ArrayType(count) | MatrixType(count) | VectorType((count,)):
            return count
        case StructType(members):
            return len(members)
    return None


def part_type(composite: Type, index: int) -> Type | None:
    """The type of a composite's part; `None` if it is no composite, or a struct without it."""
    match composite:
        case StructType(members):
            return members[index].type if 0 <= index < len(members) else None
        case MatrixType():
            return composite.column
        case ArrayType() | RuntimeArrayType() | VectorType() | CooperativeMatrixType():
            return composite.element
    return None


def may_be_same(one: Type, other: Type) -> bool:
    """Whether two types are equal, or could be: a recursive struct has more than one spelling."""
    return one is other or bool(_REFERENCE.search(one.text))
