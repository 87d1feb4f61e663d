"""LLVM's types. They compare by structure, but for named structs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

MAX_NESTING = 200
"""How deep brackets and types may nest. LLVM's parser recurses, and so does hashing a type."""


@dataclass(frozen=True, slots=True)
class Scalar:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Pointer:
    space: int = 0
    pointee: Type | None = None
    """Only deduction gives a pointer one."""

    def __str__(self) -> str:
        space = f" addrspace({self.space})" if self.space else ""
        return f"{self.pointee}{space}*" if self.pointee else f"ptr{space}"


@dataclass(frozen=True, slots=True)
class Array:
    count: int
    element: Type

    def __str__(self) -> str:
        return f"[{self.count} x {self.element}]"


@dataclass(frozen=True, slots=True)
class Vector:
    count: int
    element: Type
    scalable: bool = False

    def __str__(self) -> str:
        return f"<{'vscale x ' * self.scalable}{self.count} x {self.element}>"


@dataclass(frozen=True, slots=True)
class Struct:
    fields: tuple[Type, ...]
    packed: bool = False

    def __str__(self) -> str:
        body = f"{{ {_listed(self.fields)} }}"
        return f"<{body}>" if self.packed else body


@dataclass(eq=False, slots=True)
class Named:
    name: str
    body: Struct | None = None
    """`None` if it is opaque."""
    depth: int = 0
    """Its `nesting`, once that is known."""

    def __str__(self) -> str:
        return f"%{self.name}"


@dataclass(frozen=True, slots=True)
class Signature:
    result: Type
    parameters: tuple[Type, ...]
    variadic: bool = False

    def __str__(self) -> str:
        return f"{self.result} ({_listed([*self.parameters, *['...'] * self.variadic])})"


@dataclass(frozen=True, slots=True)
class Target:
    """A target extension type, such as an image."""

    name: str
    types: tuple[Type, ...] = ()
    numbers: tuple[int, ...] = ()

    def __str__(self) -> str:
        return "target({})".format(_listed([f'"{self.name}"', *self.types, *self.numbers]))


Type = Scalar | Pointer | Array | Vector | Struct | Named | Signature | Target
VOID, I1, I8, I32 = map(Scalar, ("void", "i1", "i8", "i32"))


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def nesting(type: Type | None) -> int:
    match type:
        case Named():
            type.depth = type.depth or nesting(type.body)
            return type.depth
        case Pointer(_, inner) | Array(_, inner) | Vector(_, inner):
            return 1 + nesting(inner)
        case Struct(parts) | Target(_, parts):
            return 1 + max([nesting(each) for each in parts], default=0)
        case Signature(result, parameters):
            return 1 + max([nesting(each) for each in (result, *parameters)])
    return 0


def is_aggregate(type: Type) -> bool:
    return isinstance(type, Array | Struct | Named)


def is_opaque_pointer(type: Type | None) -> bool:
    return isinstance(type, Pointer) and type.pointee is None


def pointing_to(pointer: Type, pointee: Type | None) -> Type:
    return Pointer(pointer.space, pointee) if isinstance(pointer, Pointer) else pointer


def member(type: Type, index: int) -> Type:
    if isinstance(type, Array | Vector):
        return type.element
    body = type.body if isinstance(type, Named) else type
    return body.fields[index] if isinstance(body, Struct) else type
