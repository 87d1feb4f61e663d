"""Stack slots, addresses, loads, stores and atomics."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import DenseArrayAttr, IntegerAttr, i32_array
from rewritedbg.ir.constraints import SIGNLESS, Constraint, Derived, same_as
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects.llvm.attributes import (
    ALIASING,
    ALIGNMENT,
    ATOMIC_OPERATION,
    DEREFERENCEABLE,
    DEREFERENCEABLE_SYNTAX,
    DYNAMIC_INDEX,
    NO_WRAP,
    ORDERING,
    flags,
)
from rewritedbg.ir.dialects.llvm.types import (
    ANY,
    FLOATS,
    INTEGERS,
    POINTER,
    POINTERS,
    ArrayType,
    PointerType,
    StructType,
    member_type,
)
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Attribute, Type
from rewritedbg.ir.properties import Integers, Property, Text
from rewritedbg.ir.syntax.format import Item
from rewritedbg.ir.types import I1, I32, FloatType, IntegerType, VectorType

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.cursor import Cursor
    from rewritedbg.ir.syntax.draft import Draft
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader


class TypeProperty(Property):
    def __init__(self) -> None:
        super().__init__(Type)

    def read(self, cursor: Cursor) -> Attribute:
        return cursor.type()


def _constant_indices(op: Op) -> tuple[int, ...]:
    indices = op.properties["rawConstantIndices"]
    assert isinstance(indices, DenseArrayAttr)
    return indices.values


class _Indices:
    """Numbers and values, mixed."""

    def read(self, reader: Reader, draft: Draft) -> None:
        def index() -> int:
            if not reader.at("%"):
                return reader.integer()
            draft.operands["indices"].append(reader.operand())
            return DYNAMIC_INDEX

        draft.attributes["rawConstantIndices"] = i32_array(reader.delimited("[", index, "]"))

    def print(self, printer: Printer, op: Op) -> None:
        names = map(printer.name, op.operands[1:])
        spelled = (
            next(names, "?") if n == DYNAMIC_INDEX else str(n) for n in _constant_indices(op)
        )
        printer.write(f"[{', '.join(spelled)}]")


class _NoZeroAlignment(Item):
    """In the custom syntax, an alignment of 0 is the same as none."""

    def read(self, reader: Reader, draft: Draft) -> None:
        if draft.attributes.get("alignment") is IntegerAttr(0):
            del draft.attributes["alignment"]

    def print(self, printer: Printer, op: Op) -> None:
        pass


def _verify_indices(op: Op) -> str | None:
    wanted, given = _constant_indices(op).count(DYNAMIC_INDEX), len(op.operands) - 1
    if wanted != given:
        return f"expected {wanted} dynamic indices, but found {given}"
    type: Attribute | None = op.properties["elem_type"]
    for position, index in enumerate(_constant_indices(op)[1:], 1):
        if isinstance(type, StructType):
            if not 0 <= index < len(type.fields):
                return f"expected index {position} to be the number of a field of '{type}'"
            type = member_type(type, [index])
        elif isinstance(type, ArrayType | VectorType):
            type = type.element
        else:
            return f"has an index {position}, but '{type}' cannot be indexed"
    return None


def _is_atomic(type: Type) -> bool:
    """Whether it is a pointer, or a number whose size is a power of two and at least a byte."""
    if isinstance(type, IntegerType | FloatType):
        return type.width >= 8 and type.width.bit_count() == 1
    return isinstance(type, PointerType)


def _verify_update(op: Op) -> str | None:
    operation, type = ATOMIC_OPERATION.words[op.properties["bin_op"]], op.result.type
    if operation == "xchg":
        return None if _is_atomic(type) else f"cannot exchange a '{type}' atomically"
    if operation.startswith("f"):
        return None if FLOATS.accepts(type) else f"needs a float for '{operation}', not '{type}'"
    if isinstance(type, IntegerType) and type.width in (8, 16, 32, 64):
        return None
    return f"needs an integer of 8, 16, 32 or 64 bits for '{operation}', not '{type}'"


_EXCHANGEABLE = Constraint(
    "a pointer, or a signless integer of 8, 16, 32 or more bits",
    lambda type: _is_atomic(type) and (SIGNLESS.accepts(type) or POINTER.accepts(type)),
)

_SCOPE = "(? syncscope ( $syncscope^ ) ?)"
_ATOMIC = f"(? atomic {_SCOPE} $ordering^ ?)"
_VOLATILE = "(? volatile $volatile_^ ?)"
_GROUP = "(? invariant_group $invariantGroup^ ?)"
_ACCESS = {**ALIGNMENT, **ALIASING, **flags("volatile_"), "syncscope": Text(optional=True)}
_PLAIN_ACCESS = {**_ACCESS, **flags("nontemporal invariantGroup"), "ordering": ORDERING}

OPS = [
    OpDefinition(
        "llvm.alloca",
        "(? inalloca $inalloca^ ?) $size x $elem_type attr-dict @alignment"
        " : function-type($size,$res)",
        operands={"size": SIGNLESS},
        results={"res": POINTER},
        properties={"elem_type": TypeProperty(), **ALIGNMENT, **flags("inalloca")},
        directives={"alignment": _NoZeroAlignment()},
    ),
    OpDefinition(
        "llvm.getelementptr",
        "(? $noWrapFlags^ ?) $base @indices attr-dict : function-type(operands,results)"
        " , $elem_type",
        operands={"base": POINTERS, "indices*": INTEGERS},
        results={"res": POINTERS},
        properties={
            "rawConstantIndices": Integers(I32),
            "elem_type": TypeProperty(),
            "noWrapFlags": NO_WRAP,
        },
        directives={"indices": _Indices()},
        hidden=["rawConstantIndices"],
        verify=_verify_indices,
    ),
    OpDefinition(
        "llvm.load",
        f"{_VOLATILE} $addr {_ATOMIC} (? invariant $invariant^ ?) {_GROUP}"
        f" {DEREFERENCEABLE_SYNTAX} attr-dict : type($addr) -> type($res)",
        operands={"addr": POINTER},
        results={"res": ANY},
        properties={**_PLAIN_ACCESS, **flags("invariant"), **DEREFERENCEABLE},
    ),
    OpDefinition(
        "llvm.store",
        f"{_VOLATILE} $value , $addr {_ATOMIC} {_GROUP} attr-dict : type($value) , type($addr)",
        operands={"value": ANY, "addr": POINTER},
        properties=_PLAIN_ACCESS,
    ),
    OpDefinition(
        "llvm.atomicrmw",
        f"{_VOLATILE} $bin_op $ptr , $val {_SCOPE} $ordering attr-dict : type($ptr) , type($val)",
        operands={"ptr": POINTER, "val": ANY},
        results={"res": same_as("val")},
        properties={**_ACCESS, "bin_op": ATOMIC_OPERATION, "ordering": ORDERING},
        verify=_verify_update,
    ),
    OpDefinition(
        "llvm.cmpxchg",
        f"(? weak $weak^ ?) {_VOLATILE} $ptr , $cmp , $val {_SCOPE} $success_ordering"
        " $failure_ordering attr-dict : type($ptr) , type($val)",
        operands={"ptr": POINTER, "cmp": same_as("val"), "val": _EXCHANGEABLE},
        results={"res": Derived("val", lambda type: StructType((type, I1)))},
        properties={
            **_ACCESS,
            **flags("weak"),
            "success_ordering": ORDERING,
            "failure_ordering": ORDERING,
        },
    ),
    OpDefinition(
        "llvm.fence",
        f"{_SCOPE} $ordering attr-dict",
        properties={"ordering": ORDERING, "syncscope": Text(optional=True)},
    ),
    OpDefinition(
        "llvm.va_arg",
        "$arg attr-dict : function-type($arg,$res)",
        operands={"arg": POINTER},
        results={"res": ANY},
    ),
]
