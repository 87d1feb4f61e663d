"""Constants, and the specialization constants that a host may override."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr
from rewritedbg.ir.dense import DenseAttr
from rewritedbg.ir.dialects.spirv.family import family
from rewritedbg.ir.dialects.spirv.rules import ANY, SCALARS
from rewritedbg.ir.dialects.spirv.types import ArrayType, CooperativeMatrixType
from rewritedbg.ir.graph import Attributes, Block, Op, Region
from rewritedbg.ir.interning import Attribute, Type, joined
from rewritedbg.ir.properties import Property, SymbolName
from rewritedbg.ir.symbols import symbol_name
from rewritedbg.ir.syntax.format import Item
from rewritedbg.ir.types import I1, TensorType, VectorType

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.cursor import Cursor
    from rewritedbg.ir.syntax.draft import Draft
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

_YIELD = "spirv.mlir.yield"


def make_constant(value: Attribute, type: Type) -> tuple[str, Attributes] | None:
    is_buildable = SCALARS.accepts(type) or isinstance(type, ArrayType | CooperativeMatrixType)
    fits = is_buildable and not _value_fault(value, type)
    return ("spirv.Constant", {"value": value}) if fits else None


def _own_type(value: Attribute) -> Type | None:
    """The type of a constant with this value, unless that must be written after it."""
    type = getattr(value, "type", None)
    return None if isinstance(type, TensorType) else type


def _value_fault(value: Attribute, type: Type) -> str | None:
    if isinstance(value, StringAttr | SymbolRefAttr | Type):
        return f"cannot have the value {value}"
    if isinstance(value, IntegerAttr | FloatAttr | DenseAttr) and value.type is type:
        return None
    if isinstance(type, ArrayType) and _own_type(value) is None:
        return None
    return f"has the value {value}, which is not of its type '{type}'"


def _name_constant(op: Op) -> list[str]:
    value, type = op.properties.get("value"), op.results[0].type
    if isinstance(value, IntegerAttr):
        return [value.literal if type is I1 else f"cst{value.literal}_{type}"]
    if isinstance(type, VectorType):
        return [f"cst_vec_{type.shape[0]}x{type.element}"]
    return [f"cst_{type}" if SCALARS.accepts(type) else "cst"]


class _ConstantType:
    def read(self, reader: Reader, draft: Draft) -> None:
        type = _own_type(draft.attributes["value"])
        if type is None:
            reader.expect(":")
        draft.types["result"] = [type or reader.type()]

    def print(self, printer: Printer, op: Op) -> None:
        if _own_type(op.properties["value"]) is None:
            printer.word(f": {op.result.type}")


class _SpecId(Item):
    """`spec_id(5)`, which is kept as an attribute and not as a property."""

    def read(self, reader: Reader, draft: Draft) -> None:
        if reader.accept("spec_id"):
            reader.expect("(")
            draft.attributes["spec_id"] = reader.attribute()
            reader.expect(")")

    def print(self, printer: Printer, op: Op) -> None:
        if isinstance(number := op.get("spec_id"), IntegerAttr):
            printer.word(f"spec_id({number.literal})")


class SymbolList(Property):
    """An array of symbols, written without its brackets."""

    def __init__(self) -> None:
        super().__init__(ArrayAttr)

    def read(self, cursor: Cursor) -> Attribute:
        return ArrayAttr(tuple(cursor.separated(lambda: SymbolRefAttr(cursor.symbol()))))

    def spell(self, value: Attribute) -> str:
        assert isinstance(value, ArrayAttr)
        return joined(value.elements)


class _Wrapped:
    """One op in the generic form, which stands for a region that yields its result."""

    def read(self, reader: Reader, draft: Draft) -> None:
        wrapped, block = reader.op(), Block()
        block.insert(wrapped)
        block.insert(Op(_YIELD, wrapped.results, location=wrapped.location))
        draft.regions["body"] = [Region([block])]
        draft.types["result"] = list(wrapped.result_types)

    def print(self, printer: Printer, op: Op) -> None:
        printer.write(" ")
        printer.generic_op(next(iter(op.regions[0].entry)))


def _verify_wrapping(op: Op) -> str | None:
    ops = [each for block in op.regions[0] for each in block]
    return None if len(ops) == 2 else "must hold exactly one op and its yield"


def _verify_reference(op: Op, constant: Op) -> str | None:
    if "SpecConstant" not in constant.name:
        return f"refers to @{symbol_name(constant)}, which is no specialization constant"
    return None


family(
    "Constant",
    "$value @type",
    results={"result": ANY},
    properties={"value": Property()},
    directives={"type": _ConstantType()},
    constant="value",
    verify=lambda op: _value_fault(op.properties["value"], op.result.type),
    result_names=_name_constant,
)
family(
    "EXT.ConstantCompositeReplicate",
    "_ [ $value ] : type($result) attr-dict",
    results={"result": ANY},
    properties={"value": Property()},
)
family(
    "SpecConstant",
    "$sym_name @id = $default_value",
    properties={"sym_name": SymbolName(), "default_value": Property((IntegerAttr, FloatAttr))},
    directives={"id": _SpecId()},
    hidden=["spec_id"],
)
for _name, _parts, _kind in (
    ("SpecConstantComposite", "constituents", SymbolList()),
    ("EXT.SpecConstantCompositeReplicate", "constituent", Property(SymbolRefAttr)),
):
    family(
        _name,
        f"$sym_name _ ( ${_parts} ) : $type",
        properties={"sym_name": SymbolName(), _parts: _kind, "type": Property(Type)},
    )
family(
    "SpecConstantOperation",
    "wraps @wrapped",
    results={"result": None},
    regions=["body"],
    directives={"wrapped": _Wrapped()},
    single_block=True,
    verify=_verify_wrapping,
)
family(
    "mlir.yield",
    "attr-dict $operand : type($operand)",
    operands={"operand": None},
    terminator=True,
    parents=["spirv.SpecConstantOperation"],
)
family(
    "mlir.referenceof",
    "$spec_const attr-dict : type($reference)",
    results={"reference": ANY},
    properties={"spec_const": Property(SymbolRefAttr)},
    refers_to=("spec_const", _verify_reference),
)
