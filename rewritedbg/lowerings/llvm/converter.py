"""What each builtin type becomes in the LLVM dialect."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from rewritedbg.conversion import (
    KEEP_CAST,
    Builder,
    Crossing,
    Declined,
    Rewriter,
    TypeConverter,
    Unconvertible,
)
from rewritedbg.conversion.type_converter import Answer
from rewritedbg.ir import Type, Value
from rewritedbg.ir.attributes import IntegerAttr
from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.ir.dialects.llvm.types import (
    PTR,
    ArrayType,
    LLVMFunctionType,
    PointerType,
    StructReference,
    StructType,
    is_compatible,
    packed_type,
    parts_of,
)
from rewritedbg.ir.strides import strides_of
from rewritedbg.ir.types import (
    AnyMemRef,
    ComplexType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    MemRefType,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)
from rewritedbg.lowerings.llvm.descriptors import Descriptor, descriptor_class
from rewritedbg.lowerings.llvm.layout import WORD_WIDTH, pointer_width

_RENAMED = "_Converted."


class LLVMTypeConverter(TypeConverter):
    """Rules that are added later, as by a subclass, are asked first."""

    def __init__(
        self, index_bitwidth: int = 0, bare_pointers: bool = False, data_layout: str = ""
    ) -> None:
        """An `index_bitwidth` of 0 is the machine word's."""
        super().__init__()
        self.index_type = IntegerType(index_bitwidth or WORD_WIDTH)
        self.bare_pointers = bare_pointers
        """Whether functions take and return a memref as one pointer."""
        self.data_layout = data_layout

        self.rule()(_foreign)
        self.rule(IndexType)(lambda _: self.index_type)
        self.rule(IntegerType)(lambda type: IntegerType(type.width))
        self.rule(FloatType)(_float)
        self.rule(FunctionType)(lambda _: PTR)
        self.rule(ComplexType)(self._complex)
        self.rule(VectorType)(self._vector)
        self.rule(MemRefType)(self._memref)
        self.rule(UnrankedMemRefType)(self._unranked_memref)
        self.rule(StructType)(self._struct)
        self.rule(ArrayType)(self._array)
        self.rule(LLVMFunctionType)(self._function)
        self.rule(StructReference)(lambda type: StructReference(_RENAMED + type.name))
        self.rule()(lambda type: type if is_compatible(type) and not _outer_names(type) else None)

        self.source_materialization(lambda builder, crossing: KEEP_CAST)
        self.target_materialization(lambda builder, crossing: KEEP_CAST)
        self.source_materialization(self._to_memref)
        self.target_materialization(self._to_descriptor)

    # Rules

    def _complex(self, type: ComplexType) -> Answer:
        part = self.convert(type.element)
        return StructType((part, part)) if part else _bad_element(type.element)

    def _vector(self, type: VectorType) -> Answer:
        """A vector of n dimensions is nested arrays of its last dimension."""
        element = self.convert(type.element)
        if element is None:
            return _bad_element(type.element)
        if any(type.scalable[:-1]):
            return Unconvertible("in LLVM only the last dimension of a vector can be scalable")
        converted: Type = VectorType(type.shape[-1:] or (1,), element, type.scalable[-1:])
        for size in reversed(type.shape[:-1]):
            converted = ArrayType(converted, size)
        return converted

    def _memref(self, type: MemRefType) -> Answer:
        if strides_of(type) is None:
            return Unconvertible(
                f"its layout {type.layout} is not strided, and a descriptor holds only an offset "
                "and strides; --normalize-memrefs can remove such a layout"
            )
        if self.convert(type.element) is None:
            return _bad_element(type.element)
        space = self.address_space(type)
        if space is None:
            return Unconvertible(_bad_space(type))
        pointer, index = PointerType(space), self.index_type
        arrays = [ArrayType(index, type.rank)] * 2 if type.rank else []
        return StructType((pointer, pointer, index, *arrays))

    def _unranked_memref(self, type: UnrankedMemRefType) -> Answer:
        if self.convert(type.element) is None:
            return _bad_element(type.element)
        return StructType((self.index_type, PTR))

    def _struct(self, type: StructType) -> Answer:
        name = None if type.name is None else _RENAMED + type.name
        fields = self.convert_all(type.fields)
        if fields is None:
            return Unconvertible("one of its fields has no LLVM type")
        return StructType(tuple(fields), name, type.packed)

    def _array(self, type: ArrayType) -> Answer:
        element = self.convert(type.element)
        return ArrayType(element, type.size) if element else _bad_element(type.element)

    def _function(self, type: LLVMFunctionType) -> Answer:
        result, inputs = self.convert(type.result), self.convert_all(type.inputs)
        if result is None or inputs is None:
            return Unconvertible("its result or one of its arguments has no LLVM type")
        return LLVMFunctionType(result, tuple(inputs), type.variadic)

    # Memrefs

    def address_space(self, type: AnyMemRef) -> int | None:
        """`None` if the memory space is no plain integer."""
        space = type.space
        if space is None:
            return 0
        if isinstance(space, IntegerAttr) and not getattr(space.type, "sign", ""):
            return space.signed % (1 << 32)
        return None

    def pointer_type(self, type: AnyMemRef) -> PointerType:
        """The type of a pointer to the memref's elements. May decline the pattern."""
        space = self.address_space(type)
        if space is None:
            raise Declined(f"unable to convert '{type}': {_bad_space(type)}")
        return PointerType(space)

    def pointer_width(self, space: int = 0) -> int:
        return pointer_width(self.data_layout, space)

    def descriptor_fields(self, type: AnyMemRef) -> tuple[Type, ...] | None:
        """The scalars in a memref's descriptor, as a function takes them."""
        if isinstance(type, UnrankedMemRefType):  # As upstream, whatever the element is.
            return (self.index_type, PTR)
        descriptor = self.convert(type)
        if not isinstance(descriptor, StructType):
            return None
        return descriptor.fields[:3] + (self.index_type,) * (2 * type.rank)

    # Signatures. Each of these may decline the pattern, and names the type at fault.

    def require(self, type: Type, role: str) -> tuple[Type, ...]:
        answer = self.answer(type)
        if isinstance(answer, Unconvertible):
            raise Declined(
                f"unable to convert type for {role}, type was '{type}': {answer.reason}", "type"
            )
        return answer

    def passed_as(self, type: Type, role: str, bare: bool, unpacked: bool) -> tuple[Type, ...]:
        """What stands for a type at a call. An argument's descriptor is `unpacked`."""
        if not isinstance(type, AnyMemRef):
            return self.require(type, role)
        if not (bare or self.bare_pointers):
            return (unpacked and self.descriptor_fields(type)) or self.require(type, role)
        if fault := bare_pointer_fault(type):
            raise Declined(f"{role} of type '{type}' cannot be a bare pointer: {fault}")
        self.require(type.element, f"the elements of {role}")
        return (self.pointer_type(type),)

    def argument_types(self, types: Sequence[Type], bare: bool = False) -> list[tuple[Type, ...]]:
        """What stands for each of a function's arguments."""
        return [self.passed_as(t, f"argument #{n}", bare, True) for n, t in enumerate(types)]

    def result_types(self, types: Sequence[Type], bare: bool = False) -> list[tuple[Type, ...]]:
        return [self.passed_as(t, f"result #{n}", bare, False) for n, t in enumerate(types)]

    def packed_results(self, types: Sequence[Type], bare: bool = False) -> Type:
        """What a function with these results returns: `void`, one type, or a struct."""
        return packed_type([each for group in self.result_types(types, bare) for each in group])

    def function_type(
        self, type: FunctionType, variadic: bool = False, bare: bool = False
    ) -> LLVMFunctionType:
        inputs = tuple(each for group in self.argument_types(type.inputs, bare) for each in group)
        return LLVMFunctionType(self.packed_results(type.results, bare), inputs, variadic)

    # Materializations

    def _pack(self, builder: Builder, type: Type, inputs: Sequence[Value]) -> Value | None:
        """A memref's descriptor, if the inputs are its fields or its bare pointer."""
        if not isinstance(type, AnyMemRef) or (packed := self.convert(type)) is None:
            return None
        given = tuple(each.type for each in inputs)
        if given == self.descriptor_fields(type):
            return descriptor_class(type).pack(builder, packed, inputs).value
        is_bare = len(given) == 1 and isinstance(given[0], PointerType)
        if is_bare and isinstance(type, MemRefType) and not bare_pointer_fault(type):
            return Descriptor.of_static_shape(builder, packed, type, inputs[0]).value
        return None

    def _to_memref(self, builder: Builder, crossing: Crossing) -> Value | None:
        packed = self._pack(builder, crossing.types[0], crossing.inputs)
        return packed and builder.value(CAST, [packed], crossing.types[0])

    def _to_descriptor(self, builder: Builder, crossing: Crossing) -> Value | None:
        original = crossing.original
        if not isinstance(original, AnyMemRef) or crossing.types != (self.convert(original),):
            return None
        return self._pack(builder, original, crossing.inputs)


def converter_of(rewriter: Rewriter) -> LLVMTypeConverter:
    """The running pattern's converter."""
    converter = rewriter.converter
    assert isinstance(converter, LLVMTypeConverter), "the pattern needs an LLVMTypeConverter"
    return converter


def bare_pointer_fault(type: AnyMemRef) -> str | None:
    """Why a descriptor could not be rebuilt from the type and one pointer."""
    if isinstance(type, UnrankedMemRefType):
        return "it is unranked"
    if type.size is None:
        return "its shape is dynamic"
    layout = strides_of(type)
    if layout is None:
        return "its layout is not strided"
    return None if layout.is_static else "its offset or one of its strides is dynamic"


@cache
def _outer_names(type: Type) -> frozenset[str | None]:
    """The structs around a type that it refers to. If they are renamed, it changes too."""
    if isinstance(type, StructReference):
        return frozenset([type.name])
    names = frozenset(name for part in parts_of(type) for name in _outer_names(part))
    return names - {type.name} if isinstance(type, StructType) else names


def _float(type: FloatType) -> Answer:
    """LLVM has no arithmetic on floats of 8 bits or fewer, but can hold them as integers."""
    return IntegerType(type.width) if type.width <= 8 else Unconvertible("LLVM has no such float")


def _foreign(type: Type) -> Answer:
    if isinstance(type, TensorType | UnrankedTensorType):
        return Unconvertible("LLVM has no tensors; bufferize them to memrefs first")
    return Unconvertible("the LLVM type converter has no rule for it")


def _bad_element(element: Type) -> Unconvertible:
    return Unconvertible(f"its element type '{element}' has no LLVM type")


def _bad_space(type: AnyMemRef) -> str:
    return f"its memory space {type.space} is not an integer address space"
