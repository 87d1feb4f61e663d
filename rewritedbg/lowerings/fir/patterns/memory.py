"""Ops that allocate, free, read and write memory."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from rewritedbg.conversion import Declined
from rewritedbg.ir import Attribute, Op, Type, Value
from rewritedbg.ir.attributes import FALSE, TRUE, UNIT, IntegerAttr
from rewritedbg.ir.definition import SEGMENTS
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.llvm.types import PTR, VOID, LLVMFunctionType
from rewritedbg.ir.types import I8, I32, I64
from rewritedbg.lowerings.fir.descriptors import Descriptor, new_storage
from rewritedbg.lowerings.fir.emitter import Emitter, lowering, not_implemented
from rewritedbg.lowerings.llvm import build

_CONSTANT = "llvm.mlir.constant"


def _factors(emit: Emitter, type: Type, operands: Sequence[Value]) -> Iterator[Value]:
    """What an allocation's size is multiplied by: the extents that its LLVM type does not hold."""
    if isinstance(type, fir.SequenceType):
        beyond = type.shape[len(type.constant_rows) :]
        if (constant := math.prod(each for each in beyond if each is not None)) != 1:
            yield emit.i64(constant)
    yield from map(emit.resize, operands)


def _unit_and_count(emit: Emitter, type: Type, one: Value) -> tuple[Type, Value]:
    """What to allocate for a value of the type, and how many of those."""
    lengths, scalar = emit.groups["typeparams"], fir.element_of(type)
    if not lengths:
        return emit.stored_type(type), one
    if isinstance(scalar, fir.CharacterType):
        return emit.value_type(fir.CharacterType(scalar.kind, None)), emit.resize(lengths[0])
    if not isinstance(scalar, fir.RecordType):
        raise Declined(f"'{scalar}' has no length parameters")
    name = f"{scalar.name}P.mem.size"
    if not emit.rewriter.find_symbol(build.module_of(emit.op), name, "llvm.func"):
        raise Declined(f"no function @{name} comes before it to give the size of '{scalar.name}'")
    return I8, build.call(emit.rewriter, name, lengths, [I64]).result


@lowering("fir.alloca")
def lower_alloca(op: Op, emit: Emitter) -> None:
    """One of constant size moves to the top of its function."""
    rewriter, type = emit.rewriter, fir.pointee(op.result.type)
    unit, count = _unit_and_count(emit, type, emit.i64(1))
    for factor in _factors(emit, type, emit.groups["shape"]):
        # Flang folds each product, which only moves a constant to the right.
        swapped = count.defined_by(_CONSTANT) and not factor.defined_by(_CONSTANT)
        count = emit.mul(factor, count) if swapped else emit.mul(count, factor)
    if constant := count.defined_by(_CONSTANT):
        rewriter.insert_at_start(emit.entry_block)
        count = rewriter.clone(constant).result
    kept = {name: op.properties[name] for name in ("pinned", "bindc_name") if op.get(name)}
    rewriter.replace_with_new(
        op, "llvm.alloca", [count], [PTR], {"elem_type": unit}, attributes=kept
    )


def _call_allocator(emit: Emitter, name: str, argument: Value, result: Type) -> Op:
    """The call keeps all the op's attributes, even its FIR type."""
    op, rewriter, module = emit.op, emit.rewriter, build.module_of(emit.op)
    type = LLVMFunctionType(result, (argument.type,))
    if not rewriter.find_symbol(module, name, "llvm.func", "func.func"):
        with build.at_start_of(rewriter, module):
            build.function(rewriter, name, type)
    kept = {
        key: value for key, value in {**op.properties, **op.attributes}.items() if key != SEGMENTS
    }
    return build.call(rewriter, name, [argument], type.results, attributes=kept)


@lowering("fir.allocmem")
def lower_allocmem(op: Op, emit: Emitter) -> None:
    """At least a byte is asked for, so that an empty array still has an address."""
    type = fir.pointee(op.result.type)
    if isinstance(scalar := fir.element_of(type), fir.RecordType) and scalar.parameters:
        raise not_implemented("heap memory for derived types with length parameters")
    size = emit.stride_of(type)
    for factor in _factors(emit, type, emit.operands):
        size = emit.mul(size, factor)
    zero, one = emit.i64(0), emit.i64(1)
    size = emit.choose((size, "sgt", zero), size, one)
    emit.replace(_call_allocator(emit, "malloc", size, PTR).result)


@lowering("fir.freemem")
def lower_freemem(op: Op, emit: Emitter) -> None:
    _call_allocator(emit, "free", emit.operands[0], VOID)
    emit.rewriter.erase(op)


def _is_volatile(op: Op) -> bool:
    return any(map(fir.is_volatile, op.operand_types))


def _tags(emit: Emitter, accessed: Type) -> dict[str, Attribute]:
    own = emit.op.get("tbaa")
    return {"tbaa": own} if own else emit.tag(accessed)


def _access(emit: Emitter, accessed: Type) -> dict[str, Attribute]:
    op = emit.op
    given = {
        "volatile_": UNIT if _is_volatile(op) else None,
        "nontemporal": op.get("nontemporal"),
        "access_groups": op.get("accessGroups"),
    }
    return {name: value for name, value in given.items() if value} | _tags(emit, accessed)


def _copy(emit: Emitter, name: str, operands: Sequence[Value], accessed: Type) -> None:
    properties = {"isVolatile": TRUE if _is_volatile(emit.op) else FALSE, **_tags(emit, accessed)}
    emit.rewriter.create(f"llvm.intr.{name}", operands, (), properties)


@lowering("fir.load")
def lower_load(op: Op, emit: Emitter) -> None:
    """A box is a value in FIR and a pointer in LLVM, so loading one copies its descriptor."""
    type, (address,) = op.result.type, emit.operands
    if isinstance(type, fir.Box):
        source = Descriptor.operand(emit)
        snapshot = new_storage(emit, source.type)
        _copy(emit, "memcpy", [snapshot, address, source.size()], type)
        emit.replace(snapshot)
        return
    kept = dict(op.attributes)
    if groups := op.get("accessGroups"):  # Flang copies it under its old name too.
        kept["accessGroups"] = groups
    emit.rewriter.replace_with_new(
        op, "llvm.load", [address], [emit.result_type()], _access(emit, type), attributes=kept
    )


@lowering("fir.store")
def lower_store(op: Op, emit: Emitter) -> None:
    type, (value, address) = op.operands[0].type, emit.operands
    if isinstance(type, fir.Box):
        _copy(emit, "memcpy", [address, value, Descriptor.operand(emit).size()], type)
    else:
        build.store(emit.rewriter, value, address, _access(emit, type))
    emit.rewriter.erase(op)


@lowering("fir.copy")
def lower_copy(op: Op, emit: Emitter) -> None:
    type, (source, destination) = fir.pointee(op.operands[0].type), emit.operands
    name = "memcpy" if op.get("no_overlap") else "memmove"
    _copy(emit, name, [destination, source, emit.stride_of(type)], type)
    emit.rewriter.erase(op)


@lowering("fir.prefetch")
def lower_prefetch(op: Op, emit: Emitter) -> None:
    properties = {
        "rw": IntegerAttr(int("rw" in op.properties), I32),
        "hint": op.properties["localityHint"],
        "cache": IntegerAttr(int("cacheType" in op.properties), I32),
    }
    emit.rewriter.replace_with_new(op, "llvm.intr.prefetch", emit.operands, (), properties)


PATTERNS = [
    lower_alloca,
    lower_allocmem,
    lower_freemem,
    lower_load,
    lower_store,
    lower_copy,
    lower_prefetch,
]
