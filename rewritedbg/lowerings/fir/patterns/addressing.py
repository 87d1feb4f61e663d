"""Ops that compute the address of an element or a component."""

from __future__ import annotations

from collections.abc import Sequence

from rewritedbg.conversion import Declined
from rewritedbg.ir import Op, Type, Value
from rewritedbg.ir.attributes import IntegerAttr
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.fir.memory import coordinates, field_name
from rewritedbg.ir.types import I8, I32, ComplexType, TupleType
from rewritedbg.lowerings.fir.descriptors import Descriptor, Field
from rewritedbg.lowerings.fir.emitter import NO_SIGNED_WRAP as NSW
from rewritedbg.lowerings.fir.emitter import Emitter, lowering, not_implemented, required_integer
from rewritedbg.lowerings.fir.sections import Section, component_indices
from rewritedbg.lowerings.llvm import build

Path = Sequence[Value | int]


def _position(emit: Emitter, section: Section, number: int, one: Value) -> Value:
    """How far along a dimension of the whole array the element is, from 0."""
    index = emit.resize(section.indices[number])
    origin = emit.resize(section.shift[number]) if section.shift else one
    triplet = section.triplets[number] if section.triplets else None
    if triplet is None or triplet.is_dropped:
        return emit.mul(emit.sub(index, origin, NSW), one, NSW)
    step = emit.resize(triplet.step)
    within = emit.mul(emit.sub(index, origin, NSW), step, NSW)
    return emit.add(within, emit.sub(emit.resize(triplet.lower), origin, NSW), NSW)


@lowering("fircg.ext_array_coor")
def lower_ext_array_coor(op: Op, emit: Emitter) -> None:
    """Through a box the offset is in bytes, by its strides. Otherwise it is in elements."""
    section, base = Section(emit), op.operands[0].type
    descriptor = Descriptor.operand(emit) if isinstance(base, fir.Box) else None
    scale = one = emit.i64(1)
    offset = emit.i64(0)
    for number in range(len(section.indices)):
        position = _position(emit, section, number, one)
        stride = descriptor.stride(number) if descriptor else scale
        offset = emit.add(emit.mul(position, stride, NSW), offset, NSW)
        if descriptor is None:
            scale = emit.mul(scale, emit.resize(section.shape[number]), NSW)

    scalar = fir.element_of(fir.content_of(base))
    if descriptor:
        address = emit.gep(descriptor.read(Field.ADDRESS), I8, [offset])
        emit.replace(_component(emit, address, scalar, 0, section) if section.path else address)
        return
    if section.lengths and not section.path:
        found = fir.pointee(op.result.type)
        if not (isinstance(found, fir.CharacterType) and found.length is None):
            raise not_implemented("the size of a derived type with length parameters")
        offset = emit.mul(offset, emit.resize(section.lengths[0]), NSW)
    emit.replace(_component(emit, section.base, scalar, offset, section))


def _component(
    emit: Emitter, base: Value, scalar: Type, offset: Value | int, section: Section
) -> Value:
    type = emit.value_type(scalar)
    return emit.gep(base, type, [offset, *component_indices(type, section.path)[0]])


def _member(type: Type, step: Value | int) -> Type:
    if isinstance(type, fir.RecordType) and not isinstance(step, int):
        raise Declined(f"a field of '{type.name}' must be chosen by its name, not by a value")
    member = fir.member_of(type, step if isinstance(step, int) else required_integer(step))
    if member is None:
        raise Declined(f"the path names a member that '{type}' does not have")
    return member


def _through_box(emit: Emitter, path: Path) -> Value:
    descriptor = Descriptor.operand(emit)
    address, type = descriptor.read(Field.ADDRESS), descriptor.box.content
    if isinstance(type, fir.SequenceType) and path:
        offset, rank = emit.i64(0), len(type.shape)
        for number, index in enumerate(path[:rank]):
            assert isinstance(index, Value)
            stride = descriptor.stride(number)
            offset = emit.add(emit.mul(emit.resize(index), stride, NSW), offset, NSW)
        address, type, path = emit.gep(address, I8, [offset]), type.element, path[rank:]
    for step in path:
        if not isinstance(type, fir.RecordType):
            raise not_implemented(f"a path through a box that goes on into '{type}'")
        member = _member(type, step)
        address, type = emit.gep(address, emit.value_type(type), [0, step]), member
    return address


def _through_reference(type: Type, path: Path) -> list[Value | int]:
    """The indices of one `getelementptr`. Only the outermost extent of all may be dynamic."""
    if fir.has_dynamic_size(fir.element_of(type)):
        raise Declined(f"the elements of '{type}' have no constant size")
    indices: list[Value | int] = [0]
    at = 0
    while at < len(path):
        taken = 1
        if isinstance(type, fir.SequenceType):
            if not type.shape or None in (type.shape[:-1] if at == 0 else type.shape):
                raise Declined(f"'{type}' has extents that only a box or a shape can give")
            if type.shape[-1] is None:  # That subscript steps over whole values of the LLVM type.
                indices.clear()
            taken, type = len(type.shape), type.element
        elif isinstance(type, fir.RecordType | TupleType):
            type = _member(type, path[at])
        indices += path[at : at + taken][::-1]
        at += taken
    return indices


@lowering("fir.coordinate_of")
def lower_coordinate_of(op: Op, emit: Emitter) -> Declined | None:
    base, path = op.operands[0].type, coordinates(op, emit.operands)
    content = fir.content_of(base)
    if isinstance(content, ComplexType):  # As in flang, even of a box, which is then misread.
        emit.replace(emit.gep(emit.operands[0], emit.value_type(content), [0, *path[:1]]))
    elif isinstance(base, fir.Box):
        emit.replace(_through_box(emit, path))
    elif isinstance(base, fir.LLVMPointerType):
        return Declined(f"its base has the unsupported type '{base}'")
    else:
        indices = _through_reference(content, path)
        emit.replace(emit.gep(emit.operands[0], emit.value_type(content), indices))
    return None


@lowering("fir.field_index")
def lower_field_index(op: Op, emit: Emitter) -> Declined | None:
    """The field's number; if the record's size varies, a function gives the field's offset."""
    record, name = op.properties["on_type"], field_name(op)
    assert isinstance(record, fir.RecordType)
    if name not in record.field_numbers:
        return Declined(f"'{record.name}' has no field '{name}'")
    number = record.field_numbers[name]
    if fir.has_dynamic_size(record):
        callee, marked = f"{record.name}P.{name}.offset", {"field": IntegerAttr(number)}
        call = build.call(emit.rewriter, callee, emit.operands, [I32], attributes=marked)
        emit.replace(call.result)
    else:
        emit.replace(emit.i32(number))
    return None


PATTERNS = [lower_ext_array_coor, lower_coordinate_of, lower_field_index]
