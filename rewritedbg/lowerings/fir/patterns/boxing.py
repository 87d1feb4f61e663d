"""Ops that make a box: of an address, of an array section, or of another box."""

from __future__ import annotations

from collections.abc import Sequence

from rewritedbg.conversion import Declined
from rewritedbg.ir import Op, Type, Value
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.types import I8
from rewritedbg.lowerings.fir.descriptors import (
    EXTENT,
    STRIDE,
    Descriptor,
    Element,
    Field,
    NewDescriptor,
    as_box,
    character_size,
    dynamic_element,
    static_element,
)
from rewritedbg.lowerings.fir.emitter import Emitter, lowering, not_implemented
from rewritedbg.lowerings.fir.sections import Section, Triplet, first_element
from rewritedbg.lowerings.llvm import build

_FROM_ZERO = "normalized.lb"


@lowering("fir.emboxchar")
def lower_emboxchar(op: Op, emit: Emitter) -> None:
    (address, length), rewriter = emit.operands, emit.rewriter
    pair = build.undef(rewriter, emit.result_type())
    length = emit.resize(length)
    emit.replace(build.insert(rewriter, build.insert(rewriter, pair, address, 0), length, 1))


def _lengths(box: fir.Box, lengths: Sequence[Value], substring: Sequence[Value]) -> list[Value]:
    """The last one counts: a substring's, unless the result's type gives that."""
    return [*lengths, *(substring[1:] if fir.has_dynamic_size(box.element) else ())]


def _begin_embox(emit: Emitter, rank: int) -> tuple[NewDescriptor, Element]:
    op, named = emit.op, emit.groups
    box, source = as_box(op.result.type), fir.pointee(op.operands[0].type)
    is_polymorphic = fir.is_polymorphic(box)
    described = (
        source if is_polymorphic and not fir.is_unlimited_polymorphic(source) else box.element
    )
    lengths = _lengths(box, named["typeparams"], named.get("substring", ()))
    element = static_element(emit, described, lengths)
    if is_polymorphic and named["source_box"]:
        mold = Descriptor.operand(emit, -1)
        type_descriptor = mold.type_descriptor()
        size, code, *_ = dynamic_element(mold)
        element = Element(size, code, type_descriptor, mold.read(Field.EXTRA))
    return NewDescriptor(emit, rank, element, source), element


@lowering("fir.embox")
def lower_embox(op: Op, emit: Emitter) -> None:
    """Of a scalar. One with a shape never gets here, since a shape has no LLVM type."""
    descriptor, _ = _begin_embox(emit, 0)
    descriptor.finish(emit.operands[0])


def _element_stride(emit: Emitter, section: Section, scalar: Type, described: Value) -> Value:
    """The bytes between whole elements, of which the result may describe only a part."""
    if section.path:
        return emit.stride_of(scalar)
    if not section.substring:
        return described
    if not isinstance(scalar, fir.CharacterType):
        raise Declined(f"it takes a substring of '{scalar}', which is no string")
    return character_size(emit, scalar, section.lengths)


def _lower_bound(emit: Emitter, origin: Value, extent: Value, zero: Value, one: Value) -> Value:
    """That of an empty dimension is 1."""
    origin = emit.resize(origin)
    return emit.choose((extent, "eq", zero), one, origin)


@lowering("fircg.ext_embox")
def lower_ext_embox(op: Op, emit: Emitter) -> Declined | None:
    section, array = Section(emit), fir.pointee(op.operands[0].type)
    if not (isinstance(array, fir.SequenceType) and section.shape):
        return Declined("it needs a reference to an array, and a shape")
    rank = len(section.shape) - sum(each.is_dropped for each in section.triplets)
    descriptor, element = _begin_embox(emit, rank)
    zero, one = emit.i64(0), emit.i64(1)
    counts_from_zero = op.get(_FROM_ZERO) and not isinstance(
        descriptor.box.element, fir.PointerType | fir.HeapType
    )

    # The first element is `offset` whole values of the array's LLVM type on, and at `rows` in that.
    offset, scale = zero, one
    rows: list[Value] = []
    if isinstance(array.element, fir.CharacterType) and array.element.length is None:
        if not section.lengths:
            return Declined(f"it gives no length for '{array.element}'")
        scale = emit.resize(section.lengths[-1])
    stride = _element_stride(emit, section, array.element, element.size)

    kept = 0
    for number, size in enumerate(section.shape):
        extent = size = emit.resize(size)
        is_row = number < len(array.constant_rows)
        triplet = section.triplets[number] if section.triplets else None
        if triplet:
            first = emit.resize(triplet.lower)
            skipped = emit.sub(first, emit.resize(section.shift[number]) if section.shift else one)
            if is_row:
                rows.append(skipped)
            else:
                offset = emit.add(emit.mul(skipped, scale), offset)
        if not (triplet and triplet.is_dropped):
            if triplet:
                extent = triplet.extent(emit, zero)
            lower = zero if counts_from_zero else one
            if section.shift and section.is_whole and not counts_from_zero:
                lower = _lower_bound(emit, section.shift[number], extent, zero, one)
            descriptor.set_bounds(kept, lower, extent)
            step = emit.mul(stride, emit.resize(triplet.step)) if triplet else stride
            descriptor.set_stride(kept, step)
            kept += 1
        stride = emit.mul(stride, size)
        if not is_row:
            scale = emit.mul(scale, size)

    address = section.base
    if not section.is_whole:
        address = first_element(
            emit, address, emit.value_type(array), section, [offset, *rows[::-1]]
        )
    descriptor.finish(address)
    return None


def _source_lengths(emit: Emitter, source: Descriptor) -> list[Value]:
    scalar = fir.element_of(source.box.content)
    if not isinstance(scalar, fir.CharacterType):
        return []
    if scalar.length is not None:
        return [emit.i64(scalar.length)]
    size = source.read(Field.ELEMENT_SIZE)
    if scalar.kind == 1:
        return [size]
    return [build.binary(emit.rewriter, "llvm.sdiv", size, emit.i64(scalar.kind))]


def _begin_rebox(emit: Emitter, source: Descriptor, section: Section) -> NewDescriptor:
    box = as_box(emit.op.result.type)
    if box.rank is None or source.box.rank is None:
        raise not_implemented("this op for an assumed rank, which is for 'fir.rebox_assumed_rank'")
    lengths = _lengths(box, _source_lengths(emit, source), section.substring)
    type_descriptor = None
    if isinstance(source.box, fir.ClassType) and isinstance(box, fir.ClassType):
        type_descriptor = source.type_descriptor()
    size, code, *_ = static_element(emit, box.element, lengths)
    if fir.is_polymorphic(box):
        size, code, *_ = dynamic_element(source)
        if source.box.has_addendum:  # Flang reads it a second time.
            type_descriptor = source.type_descriptor()
    element = Element(size, code, type_descriptor, source.read(Field.EXTRA))
    return NewDescriptor(emit, box.rank, element, source.box)


def _sliced(
    emit: Emitter, section: Section, address: Value, strides: Sequence[Value], zero: Value
) -> tuple[Value, list[tuple[Value, Value]]]:
    """The first element's address, and the extent and stride of each dimension that is kept."""
    one, dimensions = emit.i64(1), []
    for number, (triplet, stride) in enumerate(zip(section.triplets, strides, strict=True)):
        first = emit.resize(triplet.lower)
        skipped = emit.sub(first, emit.resize(section.shift[number]) if section.shift else one)
        address = emit.gep(address, I8, [emit.mul(skipped, stride)])
        if not triplet.is_dropped:
            step = emit.resize(triplet.step)
            extent = Triplet(first, emit.resize(triplet.upper), step, False).extent(emit, zero)
            dimensions.append((extent, emit.mul(step, stride)))
    return address, dimensions


def _reshaped(
    emit: Emitter, shape: Sequence[Value], strides: Sequence[Value]
) -> list[tuple[Value, Value]]:
    """Only the first stride is kept: what is reshaped is contiguous beyond that."""
    stride, dimensions = strides[0] if strides else emit.i64(1), []
    for size in shape:
        dimensions.append((extent := emit.resize(size), stride))
        stride = emit.mul(extent, stride)
    return dimensions


@lowering("fircg.ext_rebox")
def lower_ext_rebox(op: Op, emit: Emitter) -> None:
    section, source = Section(emit), Descriptor.operand(emit)
    descriptor = _begin_rebox(emit, source, section)
    old = [source.dimension(number) for number in range(source.box.rank or 0)]
    strides = [each[STRIDE] for each in old]
    dimensions = [(each[EXTENT], each[STRIDE]) for each in old]
    address, origins = source.read(Field.ADDRESS), section.shift
    if section.triplets or section.path:
        zero, origins = emit.i64(0), ()
        if section.path or section.substring:
            scalar = emit.value_type(fir.element_of(source.box.content))
            address = first_element(emit, address, scalar, section, [zero])
        if section.triplets:
            address, dimensions = _sliced(emit, section, address, strides, zero)
    elif section.shape:
        dimensions = _reshaped(emit, section.shape, strides)

    zero, one = emit.i64(0), emit.i64(1)
    for number, (extent, stride) in enumerate(dimensions):
        lower = _lower_bound(emit, origins[number], extent, zero, one) if origins else one
        descriptor.set_bounds(number, lower, extent)
        descriptor.set_stride(number, stride)
    descriptor.finish(address)


PATTERNS = [lower_emboxchar, lower_embox, lower_ext_embox, lower_ext_rebox]
