"""LLVM's types. They compare by structure, but for named structs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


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
