"""What each FIR type becomes in the LLVM dialect."""

from collections.abc import Iterable

from rewritedbg.conversion import Unconvertible
from rewritedbg.conversion.type_converter import Answer
from rewritedbg.ir import Type
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.llvm.types import PTR, ArrayType, StructType
from rewritedbg.ir.types import I1, I8, I32, I64, IntegerType, NoneType, TupleType, VectorType
from rewritedbg.lowerings.fir.layout import DataLayout
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter

MAX_RANK = 15
DIMENSION = ArrayType(I64, 3)
"""A lower bound, an extent, and a stride in bytes."""

_HEADER = (PTR, I64, I32, I8, I8, I8, I8)
_ADDENDUM = (PTR, ArrayType(I64, 1))
_BARE: dict[Type, Type] = {fir.FIELD: I32, fir.LEN: I64, fir.DUMMY_SCOPE: I1}
_UNBOXED_MARK = "UnboxProc"
_SHAPES = (fir.ShapeType, fir.ShapeShiftType, fir.ShiftType, fir.SliceType)


class FirTypeConverter(LLVMTypeConverter):
    """It also holds the pass's settings, since every pattern is given it."""

    def __init__(self, layout: DataLayout, renamed_descriptors: bool, tbaa: bool) -> None:
        super().__init__()
        self.layout, self.renamed_descriptors, self.tbaa = layout, renamed_descriptors, tbaa
        self.rule(fir.Address, fir.Box, fir.TypeDescType)(lambda _: PTR)
        self.rule(fir.BoxCharType)(lambda _: StructType((PTR, I64)))
        self.rule(fir.LogicalType, fir.IntType, fir.UnsignedType)(lambda t: _of_kind(t.number))
        self.rule(fir.BareType)(_BARE.get)
        self.rule(fir.CharacterType)(_character)
        self.rule(fir.SequenceType)(self._sequence)
        self.rule(fir.FirVectorType)(self._fir_vector)
        self.rule(fir.RecordType)(self._record)
        self.rule(TupleType)(lambda type: self._aggregate(type.elements))
        self.rule(NoneType)(lambda _: StructType(()))
        self.rule(fir.BoxProcType)(lambda _: _left_by("boxed-procedure"))
        self.rule(*_SHAPES)(lambda _: _left_by("cg-rewrite"))

    def stored(self, type: Type) -> Type | None:
        """The type in memory, where a box is the descriptor and not a pointer to one."""
        return descriptor_type(type) if isinstance(type, fir.Box) else self.convert(type)

    def _sequence(self, type: fir.SequenceType) -> Answer:
        """Only leading constant dimensions remain. Steps over the others are computed."""
        converted = self.convert(type.element)
        if converted is None:
            return Unconvertible(f"its element type '{type.element}' has no LLVM type")
        for size in type.constant_rows:
            converted = ArrayType(converted, size)
        return converted

    def _fir_vector(self, type: fir.FirVectorType) -> Answer:
        element = self.convert(type.element)
        return VectorType((type.length,), element) if element and type.length else None

    def _record(self, type: fir.RecordType) -> Answer:
        return self._aggregate((each for _, each in type.fields), record_name(type), type.packed)

    def _aggregate(
        self, members: Iterable[Type], name: str | None = None, packed: bool = False
    ) -> Answer:
        fields = []
        for member in members:
            if (field := self.stored(member)) is None:
                return Unconvertible(f"its member of type '{member}' has no LLVM type")
            fields.append(field)
        return StructType(tuple(fields), name, packed)


def record_name(type: fir.RecordType) -> str:
    """Without the mark that `boxed-procedure` puts on a record that it has changed."""
    return type.name.removesuffix(_UNBOXED_MARK)


def descriptor_type(box: fir.Box, rank: int | None = None) -> StructType:
    """Fortran's `CFI_cdesc_t`, and flang's addendum. An assumed rank gets room for any."""
    if rank is None:
        rank = MAX_RANK if box.rank is None else box.rank
    dimensions = (ArrayType(DIMENSION, rank),) if rank else ()
    return StructType(_HEADER + dimensions + _ADDENDUM * box.has_addendum)


def _of_kind(kind: int) -> Type | Unconvertible:
    return IntegerType(8 * kind) if 0 < kind <= 16 else Unconvertible(f"there is no kind {kind}")


def _character(type: fir.CharacterType) -> Answer:
    unit = _of_kind(type.kind)
    return (
        ArrayType(unit, type.length) if isinstance(unit, Type) and type.length is not None else unit
    )


def _left_by(missed: str) -> Unconvertible:
    return Unconvertible(
        f"LLVM has nothing like it; the pass {missed} removes it and must run first"
    )
