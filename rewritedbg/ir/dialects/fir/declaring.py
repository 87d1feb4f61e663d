"""The constraints and pieces of syntax that the declarations of FIR's ops share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import UNIT, ArrayAttr, IntegerAttr
from rewritedbg.ir.constraints import Constraint, instance
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Type, joined
from rewritedbg.ir.properties import Property, Text
from rewritedbg.ir.syntax.draft import Draft
from rewritedbg.ir.types import ComplexType, IndexType, IntegerType

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

INTEGER = instance("an integer", IntegerType, IndexType, fir.IntType, fir.UnsignedType)
COORDINATE = Constraint(
    "an integer or a field", lambda type: INTEGER.accepts(type) or type in (fir.FIELD, fir.LEN)
)
ADDRESS = instance("a reference", fir.Address)
BOX = instance("a box", fir.Box)
ADDRESS_OR_BOX = instance("a reference or a box", fir.Address, fir.Box)
BOXCHAR = instance("a boxchar", fir.BoxCharType)
ANY_BOX = instance("any kind of box", fir.Box, fir.BoxCharType, fir.BoxProcType)
ARRAY = instance("an array", fir.SequenceType)
COMPLEX = instance("a complex number", ComplexType)
SHAPE = instance("a shape or a shift", fir.ShapeType, fir.ShapeShiftType, fir.ShiftType)
SLICE = instance("a slice", fir.SliceType)

TYPE = Property(Type)
OPTIONAL = Property(optional=True)
OPTIONAL_TEXT = Text(optional=True)
OPTIONAL_LIST = Property(ArrayAttr, optional=True)
OPTIONAL_INTEGER = Property(IntegerAttr, optional=True)

SIGNATURE = "attr-dict : function-type(operands,results)"
TYPE_PARAMETERS = "(? typeparams $typeparams^ ?)"
SHAPED = "(? ( $shape^ ) ?)"
SLICED = "(? _ [ $slice^ ] ?)"
DECLARED = "(? dummy_scope $dummy_scope^ (? arg $dummy_arg_no^ ?) ?) " + (
    "(? storage ( $storage^ [ $storage_offset ] ) ?)"
)


@dataclass
class Syntax:
    """A directive made of two functions."""

    read: Callable[[Reader, Draft], None]
    print: Callable[[Printer, Op], None]


def _read_operand_types(reader: Reader, draft: Draft) -> None:
    start, rest = reader.offset, reader.types()
    for group in draft.definition.operand_groups:
        count = len(draft.operands[group.name])
        draft.types[group.name], rest = rest[:count], rest[count:]
    if rest:
        raise reader.error("there are more types than operands", start)


OPERAND_TYPES = Syntax(
    _read_operand_types, lambda printer, op: printer.word(joined(op.operand_types))
)


def either(flag: str, present: str, absent: str) -> Syntax:
    """A flag that has a word for being absent too."""

    def read(reader: Reader, draft: Draft) -> None:
        if reader.choice([present, absent]) == present:
            draft.attributes[flag] = UNIT

    return Syntax(read, lambda printer, op: printer.word(present if op.get(flag) else absent))


def flagged(word: str, flag: str = "") -> str:
    """The format for a flag that is written as a word."""
    return f"(? {word} ${flag or word}^ ?)"
