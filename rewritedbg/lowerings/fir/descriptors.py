"""Reads and builds the descriptors that boxes become."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from rewritedbg.conversion import Declined
from rewritedbg.ir import Type, Value
from rewritedbg.ir.attributes import IntegerAttr
from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.llvm.types import PTR
from rewritedbg.ir.types import I8, I32, I64, NONE, IntegerType
from rewritedbg.lowerings.fir.converter import DIMENSION, descriptor_type
from rewritedbg.lowerings.fir.emitter import Emitter, field_type, not_implemented
from rewritedbg.lowerings.fir.type_info import OTHER_TYPE, type_code, type_descriptor
from rewritedbg.lowerings.llvm import build

LOWER_BOUND, EXTENT, STRIDE = range(3)
POINTER, ALLOCATABLE = 1, 2
"""Values of the field `ATTRIBUTE`."""

_VERSION = 20240719
_ALIGNMENT = 8
_HAS_ADDENDUM = 1
_ATTRIBUTES: dict[type, int] = {fir.PointerType: POINTER, fir.HeapType: ALLOCATABLE}


class Field(IntEnum):
    ADDRESS = 0
    ELEMENT_SIZE = 1
    VERSION = 2
    RANK = 3
    TYPE_CODE = 4
    ATTRIBUTE = 5
    EXTRA = 6
    DIMENSIONS = 7


def as_box(type: Type) -> fir.Box:
    """A box that is known to be one, or that a reference points at."""
    box = fir.pointee(type)
    assert isinstance(box, fir.Box)
    if isinstance(record := fir.scalar_of(box), fir.RecordType) and record.parameters:
        raise not_implemented("descriptors of derived types with length parameters")
    return box


def type_descriptor_field(box: fir.Box) -> int:
    """The addendum follows the dimensions, which a scalar does not have."""
    return Field.DIMENSIONS + (box.rank != 0)


def new_storage(emit: Emitter, type: Type) -> Value:
    rewriter, point = emit.rewriter, emit.rewriter.point
    rewriter.insert_at_start(emit.entry_block)
    storage = build.alloca(rewriter, type, emit.i32(1), _ALIGNMENT)
    rewriter.point = point
    return storage


class Descriptor:
    """One that exists: a pointer to it or, in a global's initializer, the struct itself."""

    def __init__(self, emit: Emitter, type: Type, value: Value) -> None:
        cast = value.defined_by(CAST) if emit.in_global else None
        self.emit, self.box, self.value = emit, as_box(type), cast.operands[0] if cast else value
        self.type = descriptor_type(self.box)

    @staticmethod
    def operand(emit: Emitter, number: int = 0) -> Descriptor:
        return Descriptor(emit, emit.op.operands[number].type, emit.operands[number])

    def read(self, *path: Value | int, type: Type | None = None) -> Value:
        emit, fixed = self.emit, [each if isinstance(each, int) else 0 for each in path]
        if self.value.type is not PTR:
            if any(isinstance(each, Value) for each in path):
                raise Declined("in an initializer, a descriptor's dimension cannot be chosen")
            return build.extract(emit.rewriter, self.value, *fixed)
        address = emit.gep(self.value, self.type, [0, *path])
        own_type = field_type(self.type, *fixed)
        value = build.load(emit.rewriter, address, own_type, emit.tag(self.box))
        return emit.resize(value, type or own_type)

    def dimension(self, number: Value | int) -> list[Value]:
        """Its lower bound, extent and stride."""
        return [self.read(Field.DIMENSIONS, number, each) for each in (LOWER_BOUND, EXTENT, STRIDE)]

    def stride(self, number: int) -> Value:
        return self.read(Field.DIMENSIONS, number, STRIDE)

    def type_descriptor(self) -> Value:
        return self.read(type_descriptor_field(self.box))

    def size(self) -> Value:
        """In bytes. Of an assumed rank, only the dimensions in use count."""
        emit = self.emit
        if self.box.rank is not None:
            return emit.i32(emit.measure(self.type).size)
        scalar = emit.i32(emit.measure(descriptor_type(self.box, 0)).size)
        rank = self.read(Field.RANK, type=I32)
        return emit.add(scalar, emit.mul(emit.i32(emit.measure(DIMENSION).size), rank))


class Element(NamedTuple):
    """What a descriptor says of one element, and what it takes over from another descriptor."""

    size: Value
    code: Value
    type_descriptor: Value | None = None
    extra: Value | None = None


def character_size(emit: Emitter, type: fir.CharacterType, lengths: Sequence[Value]) -> Value:
    size = emit.stride_of(type)
    if type.length is not None:
        return size
    if not lengths:
        raise Declined(f"it gives no length for '{type}'")
    return emit.mul(size, emit.resize(lengths[-1]))


def static_element(emit: Emitter, type: Type, lengths: Sequence[Value]) -> Element:
    """As far as the type of what is described tells it."""
    scalar = fir.element_of(fir.pointee(type))
    if scalar is NONE:
        return Element(emit.i64(0), emit.i32(OTHER_TYPE))
    code = emit.i32(type_code(scalar))
    if isinstance(scalar, fir.CharacterType):
        return Element(character_size(emit, scalar, lengths), code)
    return Element(emit.stride_of(scalar), code)


class NewDescriptor:
    """The struct for the op's result, filled in field by field."""

    def __init__(self, emit: Emitter, rank: int, element: Element, source: Type) -> None:
        """Sets all but the address and the dimensions. `source` is the type of what is boxed."""
        self.emit, self.box = emit, as_box(emit.op.result.type)
        self.value = build.undef(emit.rewriter, descriptor_type(self.box, rank))
        self.set(element.size, Field.ELEMENT_SIZE)
        self.set(emit.i32(_VERSION), Field.VERSION)
        self.set(emit.i32(rank), Field.RANK)
        self.set(element.code, Field.TYPE_CODE)
        self.set(emit.i32(_ATTRIBUTES.get(type(self.box.element), 0)), Field.ATTRIBUTE)
        self.set(self._extra(element.extra), Field.EXTRA)
        if self.box.has_addendum:
            field = type_descriptor_field(self.box)
            self.set(element.type_descriptor or self._static_type(source), field)
            self.set(emit.i64(0), field + 1, 0)

    def _extra(self, inherited: Value | None) -> Value:
        """The allocator's number, above the bit that says whether there is an addendum."""
        emit, has_addendum = self.emit, self.box.has_addendum
        if inherited is None:
            allocator = emit.op.get("allocator_idx")
            number = allocator.value if isinstance(allocator, IntegerAttr) else 0
            return emit.i32(number << 1 | has_addendum)
        name, bits = ("llvm.or", _HAS_ADDENDUM) if has_addendum else ("llvm.and", ~_HAS_ADDENDUM)
        mask = build.constant(emit.rewriter, IntegerAttr(bits, IntegerType(8, "u")), I8)
        return build.binary(emit.rewriter, name, inherited, mask)

    def _static_type(self, source: Type) -> Value:
        record = fir.scalar_of(source if fir.is_polymorphic(self.box) else self.box)
        if isinstance(record, fir.RecordType):
            return type_descriptor(self.emit, record)
        return build.zero(self.emit.rewriter, PTR)

    def set(self, value: Value, *path: int) -> None:
        value = self.emit.resize(value, field_type(self.value.type, *path))
        self.value = build.insert(self.emit.rewriter, self.value, value, *path)

    def set_bounds(self, number: int, lower: Value, extent: Value) -> None:
        self.set(lower, Field.DIMENSIONS, number, LOWER_BOUND)
        self.set(extent, Field.DIMENSIONS, number, EXTENT)

    def set_stride(self, number: int, stride: Value) -> None:
        self.set(stride, Field.DIMENSIONS, number, STRIDE)

    def finish(self, address: Value) -> None:
        """Replace the op: by a pointer to a copy on the stack, but in an initializer."""
        emit = self.emit
        self.set(address, Field.ADDRESS)
        result = self.value
        if not emit.in_global:
            result = new_storage(emit, self.value.type)
            build.store(emit.rewriter, self.value, result, emit.tag(self.box))
        emit.replace(result)


def dynamic_element(source: Descriptor) -> Element:
    """The size and the type code that a polymorphic entity has when the program runs."""
    size = source.read(Field.ELEMENT_SIZE, type=I64)
    return Element(size, source.read(Field.TYPE_CODE, type=I32))
