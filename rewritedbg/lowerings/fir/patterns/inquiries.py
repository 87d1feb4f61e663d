"""Ops that ask about a box or a boxchar."""

from rewritedbg.ir import Op
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.fir.boxes import BOX_FIELDS
from rewritedbg.ir.types import I32, I64
from rewritedbg.lowerings.fir.descriptors import (
    ALLOCATABLE,
    POINTER,
    Descriptor,
    Field,
    type_descriptor_field,
)
from rewritedbg.lowerings.fir.emitter import Emitter, family, lowering
from rewritedbg.lowerings.llvm import build

_FIELDS = {
    "fir.box_elesize": Field.ELEMENT_SIZE,
    "fir.box_rank": Field.RANK,
    "fir.box_typecode": Field.TYPE_CODE,
}
_ATTRIBUTES = {"fir.box_isalloc": ALLOCATABLE, "fir.box_isptr": POINTER}
_ASSUMED_SIZE = -1


def _read_field(op: Op, emit: Emitter) -> None:
    emit.replace(Descriptor.operand(emit).read(_FIELDS[op.name], type=emit.result_type()))


def _test_attribute(op: Op, emit: Emitter) -> None:
    attribute = Descriptor.operand(emit).read(Field.ATTRIBUTE, type=I32)
    bit = build.binary(emit.rewriter, "llvm.and", attribute, emit.i32(_ATTRIBUTES[op.name]))
    emit.replace(build.icmp(emit.rewriter, "ne", bit, emit.i32(0)))


@lowering("fir.box_addr")
def lower_box_addr(op: Op, emit: Emitter) -> None:
    if isinstance(op.operands[0].type, fir.Box):
        emit.replace(Descriptor.operand(emit).read(Field.ADDRESS))
    else:
        emit.replace(build.extract(emit.rewriter, emit.operands[0], 0))


@lowering("fir.box_dims")
def lower_box_dims(op: Op, emit: Emitter) -> None:
    emit.replace(*Descriptor.operand(emit).dimension(emit.operands[1]))


@lowering("fir.box_isarray")
def lower_box_isarray(op: Op, emit: Emitter) -> None:
    rank = Descriptor.operand(emit).read(Field.RANK)
    emit.replace(build.icmp(emit.rewriter, "ne", rank, emit.i64(0, rank.type)))


@lowering("fir.box_tdesc")
def lower_box_tdesc(op: Op, emit: Emitter) -> None:
    emit.replace(Descriptor.operand(emit).type_descriptor())


@lowering("fir.box_offset")
def lower_box_offset(op: Op, emit: Emitter) -> None:
    box = fir.pointee(op.operands[0].type)
    field: int = Field.ADDRESS
    if isinstance(box, fir.Box) and op.get("field") is BOX_FIELDS["derived_type"]:
        field = type_descriptor_field(box)
    emit.replace(emit.gep(emit.operands[0], emit.stored_type(box), [0, field]))


@lowering("fir.boxchar_len")
def lower_boxchar_len(op: Op, emit: Emitter) -> None:
    length = build.extract(emit.rewriter, emit.operands[0], 1)
    emit.replace(emit.resize(length, emit.result_type()))


@lowering("fir.unboxchar")
def lower_unboxchar(op: Op, emit: Emitter) -> None:
    address, length = (build.extract(emit.rewriter, emit.operands[0], each) for each in (0, 1))
    emit.replace(address, emit.resize(length, emit.result_type(1)))


@lowering("fir.is_present")
def lower_is_present(op: Op, emit: Emitter) -> None:
    """An absent argument is a null pointer."""
    (address,), rewriter = emit.operands, emit.rewriter
    if isinstance(op.operands[0].type, fir.BoxCharType):
        address = build.extract(rewriter, address, 0)
    null = emit.i64(0)
    emit.replace(build.icmp(rewriter, "ne", rewriter.value("llvm.ptrtoint", [address], I64), null))


@lowering("fir.assumed_size_extent")
def lower_assumed_size_extent(op: Op, emit: Emitter) -> None:
    emit.replace(emit.i64(_ASSUMED_SIZE))


@lowering("fir.is_assumed_size_extent")
def lower_is_assumed_size_extent(op: Op, emit: Emitter) -> None:
    (extent,), rewriter = emit.operands, emit.rewriter
    marker = build.constant(rewriter, _ASSUMED_SIZE, extent.type)
    emit.replace(build.icmp(rewriter, "eq", extent, marker))


PATTERNS = [
    *family(_read_field, *_FIELDS),
    *family(_test_attribute, *_ATTRIBUTES),
    lower_box_addr,
    lower_box_dims,
    lower_box_isarray,
    lower_box_tdesc,
    lower_box_offset,
    lower_boxchar_len,
    lower_unboxchar,
    lower_is_present,
    lower_assumed_size_extent,
    lower_is_assumed_size_extent,
]
