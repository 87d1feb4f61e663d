"""The target's data layout, and the sizes of LLVM types under it."""

from collections.abc import Iterable
from typing import NamedTuple

from rewritedbg.ir import Attribute, Type
from rewritedbg.ir.attributes import IntegerAttr, StringAttr
from rewritedbg.ir.dense import DenseAttr
from rewritedbg.ir.dialects.dlti import LayoutSpecification
from rewritedbg.ir.dialects.llvm.types import PTR, ArrayType, PointerType, StructType
from rewritedbg.ir.types import FloatType, IntegerType, VectorType
from rewritedbg.lowerings.llvm.layout import power_of_two, round_up
from rewritedbg.lowerings.passes import Unsupported

X86_64 = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"


def _entries(bits: str) -> str:
    pairs = (each.partition("=") for each in bits.split())
    return ", ".join(
        f"{type} = dense<{value.replace(',', ', ')}> : vector<{4 if '!' in type else 2}xi64>"
        for type, _, value in pairs
    )


_SMALL = "!llvm.ptr=64 i1=8 i8=8 i16=16 i32=32"
_FLOATS = "f16=16 f64=64 f128=128"
_X86_64 = "!llvm.ptr<270>=32 !llvm.ptr<271>=32 !llvm.ptr<272>=64 i64=64 i128=128 f80=128"
_LITTLE = '"dlti.endianness" = "little"'

SPECIFICATIONS = {
    "": f"#dlti.dl_spec<{_entries(f'{_SMALL} i64=[32,64] {_FLOATS}')}, {_LITTLE}>",
    X86_64: f"#dlti.dl_spec<{_entries(f'{_X86_64} {_SMALL} {_FLOATS}')}, {_LITTLE}, "
    '"dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, '
    '"dlti.stack_alignment" = 128 : i64>',
}
"""The `dlti.dl_spec` of each LLVM data layout string that is modelled."""


class Measure(NamedTuple):
    """In bytes."""

    size: int
    alignment: int

    @property
    def stride(self) -> int:
        """The distance between neighbours in an array."""
        return round_up(self.size, self.alignment)


class DataLayout:
    def __init__(self, specification: LayoutSpecification) -> None:
        """Raises `Unsupported` for an entry that is not modelled."""
        self._alignments: dict[int | FloatType, int] = {}
        """By the width of an integer, or by a float's type."""
        self._measures: dict[Type, Measure] = {}
        for key, value in specification.by_key.items():
            stored = value.stored if isinstance(value, DenseAttr) else None
            bits = [int(each.value) for each in stored or () if isinstance(each, IntegerAttr)]
            if isinstance(key, IntegerType | FloatType) and bits and bits[0] >= 8:
                measured = key if isinstance(key, FloatType) else key.width
                self._alignments.setdefault(measured, bits[0] // 8)
            elif not _changes_nothing(key, value, bits):
                raise Unsupported(f"the data layout's entry for {key} is not one for x86-64")

    def measure(self, type: Type) -> Measure:
        """Raises `ValueError` for a type that has no size."""
        if type not in self._measures:
            self._measures[type] = self._measure(type)
        return self._measures[type]

    def _measure(self, type: Type) -> Measure:
        match type:
            case PointerType():
                return Measure(8, 8)
            case IntegerType(width):
                return Measure(size := (width + 7) // 8, self._integer_alignment(width, size))
            case FloatType():
                size = (type.width + 7) // 8
                return Measure(size, self._alignments.get(type) or power_of_two(size))
            case VectorType(shape=(length,)):
                size = power_of_two(length) * self.measure(type.element).size
                return Measure(size, power_of_two(size))
            case ArrayType(element, length):
                return Measure(
                    self.measure(element).stride * length, self.measure(element).alignment
                )
            case StructType():
                return _of_struct(map(self.measure, type.fields), type.packed)
        raise ValueError(f"'{type}' has no size")

    def _integer_alignment(self, width: int, size: int) -> int:
        """That of the narrowest listed integer that holds it, else of the widest."""
        listed = sorted(each for each in self._alignments if isinstance(each, int))
        if not listed:
            return power_of_two(size) if width < 64 else 4
        return self._alignments[next((each for each in listed if each >= width), listed[-1])]


def _changes_nothing(key: Attribute, value: Attribute, bits: list[int]) -> bool:
    """A pointer's first two numbers are its size and its alignment."""
    if isinstance(key, StringAttr):
        return not key.value.endswith("_memory_space") and value is not StringAttr("big")
    return isinstance(key, PointerType) and (key is not PTR or set(bits[:2]) == {64})


def _of_struct(fields: Iterable[Measure], packed: bool) -> Measure:
    size, alignment = 0, 1
    for field in fields:
        needed = 1 if packed else field.alignment
        size, alignment = round_up(size, needed) + field.size, max(alignment, needed)
    return Measure(round_up(size, alignment), alignment)
