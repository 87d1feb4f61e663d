"""Buffers on the heap, on the stack and in globals."""

import math
from dataclasses import dataclass

from rewritedbg.conversion import Declined, Pattern, Rewriter, pattern
from rewritedbg.ir import Attribute, Op, Type, Value
from rewritedbg.ir.attributes import UNIT, ArrayAttr, IntegerAttr, StringAttr, SymbolRefAttr, scalar
from rewritedbg.ir.dense import DenseAttr
from rewritedbg.ir.dialects.llvm.attributes import LINKAGE
from rewritedbg.ir.dialects.llvm.types import PTR, ArrayType, PointerType
from rewritedbg.ir.dialects.memref.parts import AnyMemRef, alignment, global_type, ranked
from rewritedbg.ir.types import (
    I32,
    INDEX,
    ComplexType,
    FloatType,
    IntegerType,
    MemRefType,
    VectorType,
)
from rewritedbg.lowerings.core.memref.addressing import (
    Extents,
    Fields,
    Operands,
    as_integer,
    byte_size,
    element_of,
    index,
    plain_descriptor_type,
)
from rewritedbg.lowerings.core.memref.runtime import Runtime
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter, converter_of
from rewritedbg.lowerings.llvm.layout import index_width

_LEAST_ALIGNMENT = 16
"""What `aligned_alloc` is asked for at least, where the op names no alignment."""

_NEVER_FREED = 0xDEADBEEF
"""A global's allocated pointer: freeing it fails in a way that is easy to recognize."""


@dataclass
class Heap:
    """The patterns for `alloc` and `dealloc`, for one choice of runtime functions."""

    runtime: Runtime
    aligned_alloc: bool

    def patterns(self) -> list[Pattern]:
        allocate = (
            Pattern("memref.alloc", self.lower_aligned_alloc, "AlignedAllocLowering")
            if self.aligned_alloc
            else Pattern("memref.alloc", self.lower_alloc, "AllocLowering")
        )
        return [allocate, Pattern("memref.dealloc", self.lower_dealloc, "DeallocLowering")]

    def lower_alloc(self, op: Op, operands: Operands, rewriter: Rewriter) -> None:
        """`malloc` aligns only for scalars, so ask for more and round the address up."""
        type, index_type = ranked(op.result), converter_of(rewriter).index_type
        struct, element = plain_descriptor_type(rewriter, type), element_of(rewriter, type)
        malloc = self.runtime.function(rewriter, op, "malloc", [index_type], PTR)
        extents = Extents.of(rewriter, type, operands)
        size, boundary = byte_size(rewriter, element, extents.elements), None
        if wanted := alignment(op):
            boundary = index(rewriter, wanted)
        elif not _is_scalar(type.element):
            boundary = byte_size(rewriter, element)
        if boundary:
            size = build.binary(rewriter, "llvm.add", size, boundary)
        allocated = aligned = _allocate(rewriter, type, malloc, [size])
        if boundary:
            address = _rounded_up(rewriter, as_integer(rewriter, allocated), boundary)
            aligned = rewriter.value("llvm.inttoptr", [address], allocated.type)
        rewriter.replace(op, extents.descriptor(rewriter, struct, allocated, aligned))

    def lower_aligned_alloc(self, op: Op, operands: Operands, rewriter: Rewriter) -> None:
        """`aligned_alloc` needs a size that is a multiple of the alignment."""
        type, converter = ranked(op.result), converter_of(rewriter)
        struct, element = plain_descriptor_type(rewriter, type), element_of(rewriter, type)
        element_size = _size_in_layout(type.element, converter, op)
        inputs = [converter.index_type] * 2
        function = self.runtime.function(rewriter, op, "aligned_alloc", inputs, PTR)
        extents = Extents.of(rewriter, type, operands)
        size = byte_size(rewriter, element, extents.elements)
        wanted = alignment(op) or max(_LEAST_ALIGNMENT, _power_of_two(element_size))
        boundary = index(rewriter, wanted)
        if element_size * math.prod(n for n in type.shape if n is not None) % wanted:
            size = _rounded_up(rewriter, size, boundary)
        pointer = _allocate(rewriter, type, function, [boundary, size])
        rewriter.replace(op, extents.descriptor(rewriter, struct, pointer, pointer))

    def lower_dealloc(self, op: Op, operands: Operands, rewriter: Rewriter) -> None:
        free = self.runtime.function(rewriter, op, "free", [PTR])
        pointer = Fields(rewriter, op.operands[0], operands[0]).allocated()
        build.call_function(rewriter, free, [pointer])
        rewriter.erase(op)


def _is_scalar(type: Type) -> bool:
    is_signless = isinstance(type, IntegerType) and not type.sign
    return is_signless or type is INDEX or isinstance(type, FloatType)


def _allocate(rewriter: Rewriter, type: MemRefType, function: Op, arguments: Operands) -> Value:
    pointer = build.call_function(rewriter, function, arguments).result
    wanted = converter_of(rewriter).pointer_type(type)
    return pointer if wanted is PTR else rewriter.value("llvm.addrspacecast", [pointer], wanted)


def _rounded_up(rewriter: Rewriter, number: Value, multiple: Value) -> Value:
    most = build.binary(rewriter, "llvm.sub", multiple, index(rewriter, 1))
    beyond = build.binary(rewriter, "llvm.add", number, most)
    excess = build.binary(rewriter, "llvm.urem", beyond, multiple)
    return build.binary(rewriter, "llvm.sub", beyond, excess)


def _power_of_two(number: int) -> int:
    """The least that is not below the number."""
    return 1 << max(number - 1, 0).bit_length()


def _size_in_layout(type: Type, converter: LLVMTypeConverter, op: Op) -> int:
    """In bytes, by MLIR's default data layout."""
    if type is INDEX:
        return (index_width(op) + 7) // 8
    if isinstance(type, IntegerType | FloatType):
        return (type.width + 7) // 8
    if isinstance(type, PointerType):
        return converter.pointer_width(type.space) // 8
    if isinstance(type, ComplexType):
        part = _size_in_layout(type.element, converter, op)
        return _power_of_two(part) + part
    if isinstance(type, VectorType):
        *outer, last = type.shape or (1,)
        return math.prod(outer) * _power_of_two(last) * _size_in_layout(type.element, converter, op)
    if isinstance(type, AnyMemRef) and (fields := converter.descriptor_fields(type)):
        return sum(_size_in_layout(each, converter, op) for each in fields)
    raise Declined(f"aligned_alloc needs the size of '{type}', which is not known")


@pattern("memref.alloca", name="AllocaLowering")
def lower_alloca(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    type = ranked(op.result)
    struct, element = plain_descriptor_type(rewriter, type), element_of(rewriter, type)
    extents = Extents.of(rewriter, type, operands)
    pointer_type = converter_of(rewriter).pointer_type(type)
    slot = build.alloca(rewriter, element, extents.elements, alignment(op) or 0, pointer_type)
    rewriter.replace(op, extents.descriptor(rewriter, struct, slot, slot))


@pattern("memref.alloca_scope", name="AllocaScopeLowering")
def lower_alloca_scope(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    """The body runs between saving the stack pointer and restoring it."""
    head, (body,) = op.block, op.regions
    assert head and head.region and body.last
    entry, ending = body.entry, body.last.terminator
    join = rest = rewriter.split_block(head, op)
    if op.results:
        join = rewriter.create_block(head.region, op.result_types, rest)
        build.br(rewriter, rest)
    rewriter.move_blocks(body, head.region, join)
    rewriter.insert_at_end(head)
    stack = rewriter.value("llvm.intr.stacksave", (), PTR)
    build.br(rewriter, entry)
    rewriter.insert_after(ending)
    rewriter.create("llvm.intr.stackrestore", [stack])
    build.br(rewriter, join, ending.operands)
    rewriter.erase(ending)
    rewriter.replace(op, join.arguments)


def _array_type(rewriter: Rewriter, type: MemRefType) -> Type:
    """Nested arrays, since an initial value keeps its shape."""
    array = element_of(rewriter, type)
    for size in reversed(type.shape):
        array = ArrayType(array, size or 0)
    return array


@pattern("memref.global", name="GlobalLowering")
def lower_global(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    type, given = global_type(op), op.properties
    plain_descriptor_type(rewriter, type)
    array, value = _array_type(rewriter, type), given.get("initial_value")
    is_public = given.get("sym_visibility") in (None, StringAttr("public"))
    properties: dict[str, Attribute] = {
        **{name: given[name] for name in ("sym_name", "constant", "alignment") if name in given},
        "global_type": array,
        "linkage": LINKAGE.cases["external" if is_public else "private"],
        "addr_space": IntegerAttr(converter_of(rewriter).pointer_type(type).space, I32),
    }
    if value and value is not UNIT:
        properties["value"] = value if type.shape else _only_element(value)
    new = rewriter.create("llvm.mlir.global", (), (), properties, regions=1)
    if value is UNIT:
        rewriter.create_block(new.regions[0])
        rewriter.create("llvm.return", [build.undef(rewriter, array)])
    rewriter.erase(op)


def _only_element(value: Attribute) -> Attribute:
    if isinstance(value, DenseAttr) and value.splat_value:
        return value.splat_value
    if isinstance(value, DenseAttr) and isinstance(type := value.type.element, ComplexType):
        parts = value.body.strip("() ").split(",")
        if len(parts) == 2:
            return ArrayAttr(tuple(scalar(each.strip(), type.element) for each in parts))
    raise Declined("the initial value of a global of rank 0 must be a plain dense number")


@pattern("memref.get_global", name="GetGlobalLowering")
def lower_get_global(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    type, converter, symbol = ranked(op.result), converter_of(rewriter), op.properties["name"]
    assert isinstance(symbol, SymbolRefAttr)
    struct, pointer = plain_descriptor_type(rewriter, type), converter.pointer_type(type)
    extents = Extents.of(rewriter, type, ())
    byte_size(rewriter, element_of(rewriter, type), extents.elements)  # Upstream leaves it unused.
    address = build.address_of(rewriter, symbol.name, pointer)
    first = build.gep(rewriter, address, _array_type(rewriter, type), [0] * (type.rank + 1))
    integer = IntegerType(converter.pointer_width(pointer.space))
    marker = build.index_constant(rewriter, _NEVER_FREED, integer)
    allocated = rewriter.value("llvm.inttoptr", [marker], pointer)
    rewriter.replace(op, extents.descriptor(rewriter, struct, allocated, first))


PATTERNS = [lower_alloca, lower_alloca_scope, lower_global, lower_get_global]
