"""The structs that stand for memrefs, and the ops that read and fill them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from rewritedbg.conversion import Builder, Declined
from rewritedbg.ir import Op, Type, Value
from rewritedbg.ir.dialects.llvm.types import PTR, ArrayType, StructType
from rewritedbg.ir.strides import strides_of
from rewritedbg.ir.types import I8, MemRefType, UnrankedMemRefType
from rewritedbg.lowerings.llvm import build

if TYPE_CHECKING:
    from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter

_ALLOCATED, _ALIGNED, _OFFSET, _SIZES, _STRIDES = range(5)


class _Struct:
    """Each getter builds an `extractvalue`. Each setter builds a new `value`."""

    def __init__(self, builder: Builder, value: Value) -> None:
        if not isinstance(value.type, StructType):
            raise Declined(f"expected a memref descriptor, but the value is a '{value.type}'")
        self.builder, self.value, self.fields = builder, value, value.type.fields

    @classmethod
    def poison(cls, builder: Builder, type: Type) -> Self:
        """One to fill in. `type` is the converted type."""
        return cls(builder, build.poison(builder, type))

    def _get(self, *position: int) -> Value:
        return build.extract(self.builder, self.value, *position)

    def _set(self, member: Value, *position: int) -> None:
        self.value = build.insert(self.builder, self.value, member, *position)


class Descriptor(_Struct):
    """`{allocated, aligned, offset, sizes, strides}`. A number given to a setter is a constant."""

    @classmethod
    def pack(cls, builder: Builder, type: Type, values: Sequence[Value]) -> Self:
        """From what `unpack` gives."""
        self = cls(builder, build.pack(builder, type, values[:_SIZES]))
        for dimension in range(self.rank):
            self.set_size(dimension, values[_SIZES + dimension])
            self.set_stride(dimension, values[_SIZES + self.rank + dimension])
        return self

    @classmethod
    def of_static_shape(
        cls,
        builder: Builder,
        type: Type,
        memref: MemRefType,
        allocated: Value,
        aligned: Value | None = None,
    ) -> Self:
        """For a memref whose sizes, strides and offset are all in its type."""
        layout = strides_of(memref)
        if layout is None or layout.offset is None:
            raise Declined(f"'{memref}' has no static offset")
        self = cls(builder, build.pack(builder, type, [allocated, aligned or allocated]))
        self.set_offset(layout.offset)
        for dimension, (size, stride) in enumerate(zip(memref.shape, layout.strides, strict=True)):
            if size is None or stride is None:
                raise Declined(f"'{memref}' has a dynamic size or stride")
            self.set_size(dimension, size)
            self.set_stride(dimension, stride)
        return self

    @property
    def rank(self) -> int:
        sizes = self.fields[-1]
        return sizes.size if isinstance(sizes, ArrayType) else 0

    @property
    def index_type(self) -> Type:
        return self.fields[_OFFSET]

    @property
    def pointer_type(self) -> Type:
        return self.fields[_ALIGNED]

    def unpack(self) -> list[Value]:
        """The two pointers, the offset, every size, then every stride."""
        dimensions = range(self.rank)
        head = [self.allocated(), self.aligned(), self.offset()]
        return [*head, *map(self.size, dimensions), *map(self.stride, dimensions)]

    def allocated(self) -> Value:
        return self._get(_ALLOCATED)

    def aligned(self) -> Value:
        return self._get(_ALIGNED)

    def offset(self) -> Value:
        return self._get(_OFFSET)

    def size(self, dimension: int) -> Value:
        return self._get(_SIZES, dimension)

    def stride(self, dimension: int) -> Value:
        return self._get(_STRIDES, dimension)

    def size_at(self, dimension: Value) -> Value:
        """The size of a dimension that is not known yet, by way of the stack."""
        builder, one = self.builder, self._index(1)
        sizes = self._get(_SIZES)
        slot = build.alloca(builder, sizes.type, one)
        build.store(builder, sizes, slot)
        address = build.gep(builder, slot, sizes.type, [0, dimension])
        return build.load(builder, address, self.index_type)

    def buffer(self, memref: MemRefType, element: Type) -> Value:
        """The address of the first element, whose converted type is `element`."""
        pointer, layout = self.aligned(), strides_of(memref)
        offset = layout.offset if layout else None
        if offset == 0:
            return pointer
        distance = self.offset() if offset is None else self._index(offset)
        return build.gep(self.builder, pointer, element, [distance])

    def set_allocated(self, pointer: Value) -> None:
        self._set(pointer, _ALLOCATED)

    def set_aligned(self, pointer: Value) -> None:
        self._set(pointer, _ALIGNED)

    def set_offset(self, offset: Value | int) -> None:
        self._set(self._index(offset), _OFFSET)

    def set_size(self, dimension: int, size: Value | int) -> None:
        self._set(self._index(size), _SIZES, dimension)

    def set_stride(self, dimension: int, stride: Value | int) -> None:
        self._set(self._index(stride), _STRIDES, dimension)

    def _index(self, number: Value | int) -> Value:
        if isinstance(number, Value):
            return number
        return build.index_constant(self.builder, number, self.index_type)


class UnrankedDescriptor(_Struct):
    """`{rank, pointer to a ranked descriptor}`."""

    @classmethod
    def pack(cls, builder: Builder, type: Type, values: Sequence[Value]) -> Self:
        return cls(builder, build.pack(builder, type, values))

    def unpack(self) -> list[Value]:
        return [self.rank(), self.pointer()]

    def rank(self) -> Value:
        return self._get(0)

    def pointer(self) -> Value:
        return self._get(1)

    def set_rank(self, rank: Value) -> None:
        self._set(rank, 0)

    def set_pointer(self, pointer: Value) -> None:
        self._set(pointer, 1)

    def byte_size(self, converter: LLVMTypeConverter, space: int) -> Value:
        """Of the ranked descriptor, unpadded: two pointers, and `2 * rank + 1` indices."""
        builder, index = self.builder, converter.index_type
        sizes = (1, 2, (index.width + 7) // 8, (converter.pointer_width(space) + 7) // 8)
        one, two, index_size, pointer_size = [
            build.index_constant(builder, n, index) for n in sizes
        ]
        pointers = build.binary(builder, "llvm.mul", two, pointer_size)
        count = build.binary(builder, "llvm.mul", two, self.rank())
        count = build.binary(builder, "llvm.add", count, one)
        indices = build.binary(builder, "llvm.mul", count, index_size)
        return build.binary(builder, "llvm.add", pointers, indices)

    def copy(
        self, converter: LLVMTypeConverter, memref: UnrankedMemRefType, module: Op, to_heap: bool
    ) -> Value:
        """Move the ranked descriptor to the heap to outlive a function, or back to the stack."""
        builder, space = self.builder, converter.pointer_type(memref).space
        if to_heap:
            malloc = build.runtime_function(builder, module, "malloc", [converter.index_type], PTR)
            size = self.byte_size(converter, space)
            memory = build.call_function(builder, malloc, [size]).result
        else:
            free = build.runtime_function(builder, module, "free", [PTR])
            size = self.byte_size(converter, space)
            memory = build.alloca(builder, I8, size)
        source = self.pointer()
        build.memcpy(builder, memory, source, size)
        if not to_heap:
            build.call_function(builder, free, [source])
        copy = UnrankedDescriptor.poison(builder, self.value.type)
        copy.set_rank(self.rank())
        copy.set_pointer(memory)
        return copy.value


def descriptor_class(memref: Type) -> type[Descriptor | UnrankedDescriptor]:
    return Descriptor if isinstance(memref, MemRefType) else UnrankedDescriptor


class StoredDescriptor:
    """A ranked descriptor of unknown rank in memory. Each method builds a field's address."""

    def __init__(self, builder: Builder, base: Value, pointer_type: Type, index_type: Type) -> None:
        """`pointer_type` is that of pointers to the memref's elements."""
        self.builder, self.base = builder, base
        self.pointer_type, self.index_type = pointer_type, index_type

    def allocated(self) -> Value:
        return self.base

    def aligned(self) -> Value:
        return build.gep(self.builder, self.base, self.pointer_type, [_ALIGNED])

    def offset(self) -> Value:
        return build.gep(self.builder, self.base, self.pointer_type, [_OFFSET])

    def sizes(self) -> Value:
        """Where the sizes start."""
        head = StructType((self.pointer_type, self.pointer_type, self.index_type, self.index_type))
        return build.gep(self.builder, self.base, head, [0, _SIZES])

    def past(self, start: Value, count: Value) -> Value:
        """`count` indices further on: the strides start `rank` past the sizes."""
        return build.gep(self.builder, start, self.index_type, [count])
