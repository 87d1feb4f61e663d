"""What each SPIR-V type becomes in the LLVM dialect, or why it becomes nothing."""

from rewritedbg.conversion import Unconvertible
from rewritedbg.conversion.type_converter import Answer
from rewritedbg.ir import Type
from rewritedbg.ir.dialects.llvm import types as llvm
from rewritedbg.ir.dialects.spirv.types import (
    ArrayType,
    CooperativeMatrixType,
    MatrixType,
    PointerType,
    RuntimeArrayType,
    StructType,
)
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter
from rewritedbg.lowerings.spirv.layout import layout_fault, size_in_bytes

CLIENT_APIS = ("Unknown", "Metal", "OpenCL", "Vulkan", "WebGPU")

# Every other storage class, and every class under another client API, is address space 0.
_OPENCL_SPACES = {
    "Input": 1,
    "CrossWorkgroup": 1,
    "UniformConstant": 2,
    "Workgroup": 3,
    "Generic": 4,
    "DeviceOnlyINTEL": 5,
    "HostOnlyINTEL": 6,
}
_MATRIX = Unconvertible("the lowering has no LLVM type for matrices; an array of vectors has one")


class SPIRVTypeConverter(LLVMTypeConverter):
    def __init__(self, client_api: str = "Unknown") -> None:
        super().__init__()
        spaces = _OPENCL_SPACES if client_api == "OpenCL" else {}
        self.rule(PointerType)(lambda type: llvm.PointerType(spaces.get(type.storage_class, 0)))
        self.rule(ArrayType)(self._sized_array)
        self.rule(RuntimeArrayType)(self._runtime_array)
        self.rule(StructType)(self._members)
        self.rule(MatrixType, CooperativeMatrixType)(lambda _: _MATRIX)

    def _sized_array(self, type: ArrayType) -> Answer:
        array, size = self._array_of(type.element, type.length), size_in_bytes(type.element)
        if type.stride in (0, size) or isinstance(array, Unconvertible):
            return array
        if size is None:
            return Unconvertible(
                f"it has a stride, and its element '{type.element}' has no size to compare that "
                "with; only arrays of numbers, vectors and arrays may have a stride"
            )
        return Unconvertible(
            f"its stride is {type.stride} bytes, but an LLVM array has no gaps, and MLIR takes "
            f"its element '{type.element}' to be {size}"
        )

    def _runtime_array(self, type: RuntimeArrayType) -> Answer:
        if type.stride:
            return Unconvertible(
                "a runtime array converts only without a stride, even a natural one; "
                "give the array a static length"
            )
        return self._array_of(type.element, 0)

    def _array_of(self, element: Type, length: int) -> Type | Unconvertible:
        if converted := self.convert(element):
            return llvm.ArrayType(converted, length)
        return Unconvertible(f"its element '{element}' has no LLVM type")

    def _members(self, type: StructType) -> Answer:
        """With natural offsets it is a plain LLVM struct, and with none a packed one."""
        fields = []
        for position, member in enumerate(type.members):
            if member.decorations:
                return Unconvertible(
                    f"member #{position} is decorated with {', '.join(member.decorations)}, "
                    "and an LLVM struct has no place for that"
                )
            if (field := self.convert(member.type)) is None:
                return Unconvertible(f"member #{position}, '{member.type}', has no LLVM type")
            fields.append(field)
        if type.has_offsets and (fault := layout_fault(type)):
            return Unconvertible(f"explicit offsets must be those of the natural layout: {fault}")
        return llvm.StructType(tuple(fields), packed=not type.has_offsets)
