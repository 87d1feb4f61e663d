"""Variables, and the ops that go through pointers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import IntegerAttr, OpaqueAttr
from rewritedbg.ir.constraints import Constraint, TypeRule
from rewritedbg.ir.dialects.spirv import rules
from rewritedbg.ir.dialects.spirv.enums import (
    MATRIX_LAYOUT,
    MEMORY_ACCESS,
    MEMORY_SEMANTICS,
    SCOPE,
    STORAGE_CLASS,
    Case,
)
from rewritedbg.ir.dialects.spirv.family import family
from rewritedbg.ir.dialects.spirv.rules import ANY, COOPERATIVE_MATRIX, INTEGER, POINTER, pointee_of
from rewritedbg.ir.dialects.spirv.types import (
    PointerType,
    StructReference,
    StructType,
    may_be_same,
    part_type,
)
from rewritedbg.ir.graph import Op, Value
from rewritedbg.ir.properties import Integer
from rewritedbg.ir.registry import constant_of, groups
from rewritedbg.ir.syntax.format import Item
from rewritedbg.ir.types import I32, element_type

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.draft import Draft
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

_ALIGNMENT = Integer(I32, optional=True)
_ACCESS = {"memory_access": Case(MEMORY_ACCESS, '""', optional=True), "alignment": _ALIGNMENT}
_ACCESS_SYNTAX = "(? _ [ $memory_access^ (? , $alignment^ ?) ] ?)"
_INITIALIZERS = ("spirv.Constant", "spirv.mlir.referenceof", "spirv.mlir.addressof")


def pointer_type(pointer: Value) -> PointerType:
    assert isinstance(pointer.type, PointerType)
    return pointer.type


class _StorageClass:
    """A pointer's type is written in two places: its storage class here, its pointee later."""

    def __init__(self, pointer: str) -> None:
        self.pointer = pointer

    def read(self, reader: Reader, draft: Draft) -> None:
        draft.types[self.pointer] = [PointerType(I32, STORAGE_CLASS.read(reader).body)]

    def print(self, printer: Printer, op: Op) -> None:
        (pointer,) = groups(op, op.operands)[self.pointer]
        printer.word(f'"{pointer_type(pointer).storage_class}"')


class _Pointee:
    """Completes the types that `_StorageClass` began."""

    def read(self, reader: Reader, draft: Draft) -> None:
        pointee = reader.type()
        for name, (begun,) in draft.types.items():
            assert isinstance(begun, PointerType)
            draft.types[name] = [PointerType(pointee, begun.storage_class)]

    def print(self, printer: Printer, op: Op) -> None:
        printer.word(pointer_type(op.operands[0]).pointee.text)


class _Written:
    """The type of a block of values, whose pointer is to one of them."""

    def read(self, reader: Reader, draft: Draft) -> None:
        (begun,), type = draft.types["ptr"], reader.type()
        assert isinstance(begun, PointerType)
        pointer = PointerType(element_type(type), begun.storage_class)
        draft.types |= {"ptr": [pointer], "value": [type]}

    def print(self, printer: Printer, op: Op) -> None:
        printer.word(op.operands[1].type.text)


class _StorageClassOfResult(Item):
    """Nothing is written: the property repeats what the result's type says."""

    def read(self, reader: Reader, draft: Draft) -> None:
        (type,) = draft.types["pointer"]
        if not isinstance(type, PointerType):
            raise ValueError(f"must have a SPIR-V pointer type, not '{type}'")
        draft.attributes["storage_class"] = STORAGE_CLASS.of([type.storage_class])

    def print(self, printer: Printer, op: Op) -> None:
        pass


def _verify_variable(op: Op) -> str | None:
    classes = {pointer_type(op.result).storage_class}
    if classes | {STORAGE_CLASS.word(op.properties["storage_class"])} != {"Function"}:
        return "must have the storage class Function; use 'spirv.GlobalVariable' for the others"
    if op.operands and not op.operands[0].defined_by(*_INITIALIZERS):
        return "must be initialized with a constant or with a global variable"
    return None


def _verify_access(op: Op) -> str | None:
    access, alignment = op.properties.get("memory_access"), op.properties.get("alignment")
    is_aligned = isinstance(access, OpaqueAttr) and "Aligned" in access.flags
    if is_aligned != (alignment is not None):
        return "must have an alignment if its memory access is 'Aligned', and only then"
    if isinstance(alignment, IntegerAttr) and (
        alignment.value < 1 or alignment.value.bit_count() > 1
    ):
        return f"has the alignment {alignment.value}, which is no power of two"
    return None


def _chain_fault(op: Op, indices: Sequence[Value]) -> str | None:
    base = pointer_type(op.operands[0])
    reached = base.pointee
    for index in indices:
        if isinstance(reached, StructReference):
            return None
        number = constant_of(index) if index.defined_by("spirv.Constant") else None
        if isinstance(reached, StructType) and not isinstance(number, IntegerAttr):
            return f"needs a 'spirv.Constant' to choose a member of '{reached}'"
        part = part_type(reached, number.value if isinstance(number, IntegerAttr) else 0)
        if part is None:
            return f"has an index that leads to no part of '{reached}'"
        reached = part
    wanted = PointerType(reached, base.storage_class)
    if not may_be_same(wanted, op.result.type):
        return f"leads to '{wanted}', but its result is '{op.result.type}'"
    return None


def _atomics(names: str, semantics: str, values: str, pointee: Constraint) -> None:
    operands: dict[str, TypeRule] = {
        "pointer": Constraint(
            f"a pointer to {pointee.description}",
            lambda type: isinstance(type, PointerType) and pointee.accepts(type.pointee),
        ),
        **dict.fromkeys(values.split(), pointee_of("pointer")),
    }
    properties = {
        "memory_scope": Case(SCOPE),
        **dict.fromkeys(semantics.split(), Case(MEMORY_SEMANTICS)),
    }
    family(
        names,
        f"${' $'.join(properties)} ${' , $'.join(operands)} attr-dict : type($pointer)",
        operands=operands,
        results={"result": pointee_of("pointer")},
        properties=properties,
    )


family(
    "Variable",
    "(? init ( $initializer^ ) ?) attr-dict : type($pointer) @storage_class",
    operands={"initializer?": pointee_of("pointer")},
    results={"pointer": POINTER},
    properties={"storage_class": Case(STORAGE_CLASS)},
    directives={"storage_class": _StorageClassOfResult()},
    hidden=["storage_class"],
    verify=_verify_variable,
)
_POINTER_SYNTAX = {"class": _StorageClass("ptr"), "pointee": _Pointee()}
family(
    "Load",
    f"@class $ptr {_ACCESS_SYNTAX} attr-dict : @pointee",
    operands={"ptr": POINTER},
    results={"value": pointee_of("ptr")},
    properties=_ACCESS,
    directives=_POINTER_SYNTAX,
    verify=_verify_access,
)
family(
    "Store",
    f"@class $ptr , $value {_ACCESS_SYNTAX} : @pointee attr-dict",
    operands={"ptr": POINTER, "value": pointee_of("ptr")},
    properties=_ACCESS,
    directives=_POINTER_SYNTAX,
    verify=_verify_access,
)
family(
    "CopyMemory",
    f"@target $target , @source $source {_ACCESS_SYNTAX}"
    " (? , _ [ $source_memory_access^ (? , $source_alignment^ ?) ] ?) : @pointee attr-dict",
    operands={"target": POINTER, "source": POINTER},
    properties=_ACCESS | {f"source_{name}": kind for name, kind in _ACCESS.items()},
    directives={
        "target": _StorageClass("target"),
        "source": _StorageClass("source"),
        "pointee": _Pointee(),
    },
    verify=_verify_access,
)

family(
    "AccessChain",
    "$base [ $indices ] attr-dict : type($base) , type($indices) -> type($result)",
    operands={"base": POINTER, "indices*": INTEGER},
    results={"result": POINTER},
    verify=lambda op: _chain_fault(op, op.operands[1:]),
)
family(
    "PtrAccessChain InBoundsPtrAccessChain",
    "$base [ $element (? $indices^ ?) ] attr-dict : type($base) , type($element)"
    " (? , type($indices)^ ?) -> type($result)",
    operands={"base": POINTER, "element": INTEGER, "indices*": INTEGER},
    results={"result": POINTER},
    verify=lambda op: _chain_fault(op, op.operands[2:]),
)

_atomics("AtomicAnd AtomicOr AtomicXor AtomicIAdd AtomicISub", "semantics", "value", INTEGER)
_atomics("AtomicSMax AtomicSMin AtomicUMax AtomicUMin", "semantics", "value", INTEGER)
_atomics("AtomicIIncrement AtomicIDecrement", "semantics", "", INTEGER)
_atomics("AtomicExchange", "semantics", "value", rules.either("a number", INTEGER, rules.ANY_FLOAT))
_atomics("EXT.AtomicFAdd", "semantics", "value", rules.FLOAT)
_atomics(
    "AtomicCompareExchange AtomicCompareExchangeWeak",
    "equal_semantics unequal_semantics",
    "value comparator",
    INTEGER,
)

_MATRIX_ACCESS = {
    "matrix_layout": Case(MATRIX_LAYOUT),
    "memory_operand": Case(MEMORY_ACCESS, optional=True),
    "alignment": _ALIGNMENT,
}
_MATRIX_SYNTAX = "$stride , $matrix_layout (? , $memory_operand^ ?) (? , $alignment^ ?) attr-dict"
family(
    "KHR.CooperativeMatrixLoad",
    f"$pointer , {_MATRIX_SYNTAX} : type($pointer) , type($stride) -> type($result)",
    operands={"pointer": POINTER, "stride": INTEGER},
    results={"result": COOPERATIVE_MATRIX},
    properties=_MATRIX_ACCESS,
)
family(
    "KHR.CooperativeMatrixStore",
    f"$pointer , $object , {_MATRIX_SYNTAX} : type($pointer) , type($object) , type($stride)",
    operands={"pointer": POINTER, "object": COOPERATIVE_MATRIX, "stride": INTEGER},
    properties=_MATRIX_ACCESS,
)
family(
    "INTEL.SubgroupBlockRead",
    "$ptr attr-dict : type($ptr) -> type($value)",
    operands={"ptr": POINTER},
    results={"value": ANY},
)
family(
    "INTEL.SubgroupBlockWrite",
    "@class $ptr , $value : @written",
    operands={"ptr": POINTER, "value": ANY},
    directives={"class": _StorageClass("ptr"), "written": _Written()},
)
