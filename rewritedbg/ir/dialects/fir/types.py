"""FIR's types, and what can be asked of them."""

from __future__ import annotations

from functools import cached_property
from itertools import takewhile

from rewritedbg.ir.interning import Attribute, Type, joined
from rewritedbg.ir.types import NONE, Shape, TupleType

Members = tuple[tuple[str, Type], ...]


class Wrapper(Type):
    """`!fir.mnemonic<element>`. Only references and boxes can be volatile."""

    element: Type
    volatile: bool = False

    def spell(self) -> str:
        return f"!fir.{MNEMONICS[type(self)]}<{self.element}{', volatile' * self.volatile}>"


class Address(Wrapper):
    """Any type whose values are addresses of data."""


class ReferenceType(Address):
    pass


class HeapType(Address):
    pass


class PointerType(Address):
    pass


class LLVMPointerType(Address):
    pass


class Box(Wrapper):
    """A descriptor: an address with the shape and the type of what is there."""

    @property
    def content(self) -> Type:
        """What is described, be it a pointer's or an allocatable's target."""
        return pointee(self.element)

    @property
    def rank(self) -> int | None:
        """`None` if it is assumed, and known only at run time."""
        content = self.content
        if not isinstance(content, SequenceType):
            return 0
        return len(content.shape) or None

    @property
    def has_addendum(self) -> bool:
        """Whether the descriptor has room for the address of a derived type's description."""
        return isinstance(scalar_of(self), RecordType) or is_unlimited_polymorphic(self)


class BoxType(Box):
    pass


class ClassType(Box):
    pass


class BoxProcType(Wrapper):
    pass


class TypeDescType(Wrapper):
    pass


class Numbered(Type):
    """`!fir.mnemonic<number>`, where the number is a kind or a rank."""

    number: int

    def spell(self) -> str:
        return f"!fir.{MNEMONICS[type(self)]}<{self.number}>"


class BoxCharType(Numbered):
    pass


class LogicalType(Numbered):
    pass


class IntType(Numbered):
    pass


class UnsignedType(Numbered):
    pass


class ShapeType(Numbered):
    pass


class ShapeShiftType(Numbered):
    pass


class ShiftType(Numbered):
    pass


class SliceType(Numbered):
    pass


class BareType(Type):
    """`!fir.field` and the others that have no parameters."""

    mnemonic: str

    def spell(self) -> str:
        return f"!fir.{self.mnemonic}"


class CharacterType(Type):
    kind: int
    length: int | None = 1

    def spell(self) -> str:
        length = {1: "", None: ",?"}.get(self.length, f",{self.length}")
        return f"!fir.char<{self.kind}{length}>"


class SequenceType(Type):
    """An array, in column-major order. With no dimensions, it is of assumed rank."""

    shape: Shape
    element: Type
    layout: Attribute | None = None

    @property
    def constant_rows(self) -> tuple[int, ...]:
        """The leading dimensions whose size in bytes is known when compiling."""
        if has_dynamic_size(self.element):
            return ()
        return tuple(each or 0 for each in takewhile(lambda each: each is not None, self.shape))

    def spell(self) -> str:
        sizes = "".join(f"{'?' if size is None else size}x" for size in self.shape)
        return f"!fir.array<{sizes or '*:'}{joined([self.element, *filter(None, [self.layout])])}>"


class FirVectorType(Type):
    length: int
    element: Type

    def spell(self) -> str:
        return f"!fir.vector<{self.length}:{self.element}>"


class RecordType(Type):
    """A derived type. Inside itself it is mentioned by name alone, and so with no fields."""

    name: str
    parameters: Members = ()
    fields: Members = ()
    packed: bool = False

    @cached_property
    def field_numbers(self) -> dict[str, int]:
        return {name: number for number, (name, _) in enumerate(self.fields)}

    def spell(self) -> str:
        fields = _spell_members("{}", self.fields)
        body = f"<{fields}>" if self.packed else fields
        return f"!fir.type<{self.name}{_spell_members('()', self.parameters)}{body}>"


def _spell_members(brackets: str, members: Members) -> str:
    joined([type for _, type in members])  # For its limit on length.
    listed = ",".join(f"{name}:{type}" for name, type in members)
    return listed and brackets[0] + listed + brackets[1]


MNEMONICS: dict[type[Wrapper] | type[Numbered], str] = {
    ReferenceType: "ref",
    HeapType: "heap",
    PointerType: "ptr",
    LLVMPointerType: "llvm_ptr",
    BoxType: "box",
    ClassType: "class",
    BoxProcType: "boxproc",
    TypeDescType: "tdesc",
    BoxCharType: "boxchar",
    LogicalType: "logical",
    IntType: "int",
    UnsignedType: "unsigned",
    ShapeType: "shape",
    ShapeShiftType: "shapeshift",
    ShiftType: "shift",
    SliceType: "slice",
}
FIELD, LEN, VOID, DUMMY_SCOPE = BARE_TYPES = tuple(
    BareType(each) for each in ("field", "len", "void", "dscope")
)


def pointee(type: Type) -> Type:
    """What an address points at; any other type is its own."""
    return type.element if isinstance(type, Address) else type


def content_of(type: Type) -> Type:
    """What an address points at or a box describes."""
    return type.content if isinstance(type, Box) else pointee(type)


def element_of(type: Type) -> Type:
    return type.element if isinstance(type, SequenceType) else type


def scalar_of(type: Type) -> Type:
    """What is left without any address, box or array around it."""
    while isinstance(type, Address | Box | SequenceType):
        type = type.element
    return type


def is_volatile(type: Type) -> bool:
    return isinstance(type, Wrapper) and type.volatile


def is_polymorphic(type: Type) -> bool:
    """Whether it is a `class`, or a box of assumed type."""
    return isinstance(pointee(type), ClassType) or is_unlimited_polymorphic(type)


def is_unlimited_polymorphic(type: Type) -> bool:
    return isinstance(pointee(type), Box) and scalar_of(type) is NONE


def has_dynamic_size(type: Type) -> bool:
    if isinstance(type, SequenceType):
        return not type.shape or None in type.shape or has_dynamic_size(type.element)
    if isinstance(type, RecordType):
        return bool(type.parameters) and any(has_dynamic_size(each) for _, each in type.fields)
    return isinstance(type, CharacterType) and type.length is None


def member_of(type: Type, number: int) -> Type | None:
    """The type of a record's or a tuple's member, if it has one of this number."""
    if isinstance(type, RecordType) and 0 <= number < len(type.fields):
        return type.fields[number][1]
    if isinstance(type, TupleType) and 0 <= number < len(type.elements):
        return type.elements[number]
    return None
