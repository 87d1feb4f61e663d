"""Globals and their addresses."""

from collections.abc import Sequence

from rewritedbg.conversion import Declined, Rewriter, pattern
from rewritedbg.ir import Op, Type, Value
from rewritedbg.ir.attributes import FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr
from rewritedbg.ir.dense import DenseAttr
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.llvm.attributes import LINKAGE
from rewritedbg.ir.registry import DEFINITIONS
from rewritedbg.ir.symbols import symbol_name
from rewritedbg.ir.syntax.draft import sort_attributes
from rewritedbg.ir.types import VectorType
from rewritedbg.lowerings.fir.comdats import LINKED_ONCE, add_selector, comdat_of
from rewritedbg.lowerings.fir.emitter import Emitter, lowering
from rewritedbg.lowerings.fir.patterns.aggregates import covers_all
from rewritedbg.lowerings.fir.type_info import type_descriptor
from rewritedbg.lowerings.llvm import build

_GLOBAL = "llvm.mlir.global"
_KEPT = {
    "sym_name": "sym_name",
    "initVal": "value",
    "constant": "constant",
    "alignment": "alignment",
}


def _fill_at_once(emit: Emitter, insertion: Op) -> None:
    """An array that is filled with one number becomes one constant."""
    value, array = insertion.operands[1], insertion.result.type
    if conversion := value.defined_by("fir.convert"):
        value = conversion.operands[0]
    constant = value.defined_by("arith.constant")
    number = constant.get("value") if constant else None
    if isinstance(number, IntegerAttr | FloatAttr) and isinstance(array, fir.SequenceType):
        filled = DenseAttr.splat(number, VectorType(array.constant_rows, number.type))
        emit.rewriter.insert_after(insertion)
        emit.rewriter.replace_with_new(
            insertion, "arith.constant", (), [emit.value_type(array)], {"value": filled}
        )


@lowering("fir.global")
def lower_global(op: Op, emit: Emitter) -> None:
    rewriter, name = emit.rewriter, symbol_name(op) or ""
    type, written = op.properties["type"], op.get("linkName")
    assert isinstance(type, Type)
    linkage = LINKAGE.cases[written.value if isinstance(written, StringAttr) else "external"]
    given = {new: op.properties[old] for old, new in _KEPT.items() if old in op.properties}
    given |= {"global_type": emit.stored_type(type), "linkage": linkage}
    if linkage in LINKED_ONCE:
        given["comdat"] = comdat_of(name)
    properties, attributes = sort_attributes(DEFINITIONS[_GLOBAL], given, op.attributes)
    new = rewriter.create(_GLOBAL, (), (), properties, attributes=attributes, regions=1)
    if linkage in LINKED_ONCE:
        add_selector(rewriter, build.module_of(op), name)
    rewriter.move_blocks(op.regions[0], new.regions[0])
    for each in [each for block in new.regions[0] for each in block]:
        if each.name == "fir.insert_on_range" and covers_all(each):
            _fill_at_once(emit, each)
    rewriter.erase(op)


@pattern("fir.has_value")
def lower_has_value(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    rewriter.replace_with_new(op, "llvm.return", operands)


@lowering("fir.address_of")
def lower_address_of(op: Op, emit: Emitter) -> None:
    symbol = op.properties["symbol"]
    assert isinstance(symbol, SymbolRefAttr)
    emit.replace(build.address_of(emit.rewriter, symbol.name))


@lowering("fir.type_desc")
def lower_type_desc(op: Op, emit: Emitter) -> Declined | None:
    record = op.properties["in_type"]
    if not isinstance(record, fir.RecordType):
        return Declined(f"only a derived type has a descriptor, and this is '{record}'")
    emit.replace(type_descriptor(emit, record))
    return None


PATTERNS = [lower_global, lower_address_of, lower_type_desc]
