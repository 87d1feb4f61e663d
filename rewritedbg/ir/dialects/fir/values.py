"""Ops on values: literals, conversions, aggregates and complex arithmetic."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import ArrayAttr, IntegerAttr, StringAttr
from rewritedbg.ir.constraints import Derived, instance, same_as
from rewritedbg.ir.definition import Folded, OpDefinition
from rewritedbg.ir.dense import DenseAttr
from rewritedbg.ir.dialects.arith import FASTMATH, FLOAT_PREDICATES
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.fir.declaring import (
    ADDRESS_OR_BOX,
    ARRAY,
    COMPLEX,
    SIGNATURE,
    TYPE,
    Syntax,
)
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Attribute
from rewritedbg.ir.properties import Choice, Property
from rewritedbg.ir.syntax.draft import Draft
from rewritedbg.ir.types import I1, I64, INDEX, IntegerType, TensorType

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

_PREDICATE = Choice(FLOAT_PREDICATES, in_quotes=True)


def _fold_same_type(op: Op) -> Folded:
    return op.operands[0] if op.operands[0].type is op.result.type else None


def _fold_convert(op: Op) -> Folded:
    """Besides a conversion to the same type, a truth value's round trip is dropped."""
    (value,), wanted = op.operands, op.result.type
    inner = value.defined_by("fir.convert")
    if value.type is wanted or inner is None or inner.operands[0].type is not wanted:
        return _fold_same_type(op)
    through_integer = isinstance(wanted, fir.LogicalType) and isinstance(value.type, IntegerType)
    through_logical = wanted is I1 and isinstance(value.type, fir.LogicalType)
    return inner.operands[0] if through_integer or through_logical else None


def characters(literal: Op) -> Attribute | None:
    """A `fir.string_lit`'s string, or its list of character codes."""
    return literal.get("value") or literal.get("xlist")


def _read_characters(reader: Reader, draft: Draft) -> None:
    value = StringAttr(reader.string()) if reader.at('"') else reader.attribute()
    draft.attributes["value" if isinstance(value, StringAttr) else "xlist"] = value
    reader.expect("(")
    draft.attributes["size"] = size = reader.integer_in(I64)
    reader.expect(")")
    reader.expect(":")
    type = reader.type()
    if isinstance(type, fir.CharacterType):  # The size counts, whatever length is written here.
        type = fir.CharacterType(type.kind, max(size.value, 0))
    draft.types["result"] = [type]


def _print_characters(printer: Printer, op: Op) -> None:
    size = op.get("size")
    printer.word(f"{characters(op)}({size.value if isinstance(size, IntegerAttr) else size})")
    printer.word(f": {op.result.type}")


def _verify_characters(op: Op) -> str | None:
    value = characters(op)
    if not isinstance(op.get("size"), IntegerAttr):
        return "requires attribute 'size'"
    if isinstance(value, ArrayAttr) and all(isinstance(c, IntegerAttr) for c in value.elements):
        return None
    return (
        None if isinstance(value, StringAttr | DenseAttr) else "needs a string or a list of codes"
    )


def index_range(op: Op) -> tuple[list[int], list[int]]:
    """The first and the last subscripts that a `fir.insert_on_range` writes to."""
    pairs = op.properties["coor"]
    assert isinstance(pairs, DenseAttr)
    values = [each.value for each in pairs.elements or () if isinstance(each, IntegerAttr)]
    return values[::2], values[1::2]


def _read_range(reader: Reader, draft: Draft) -> None:
    bounds = []
    for word in ("from", "to"):
        reader.expect(word)
        bounds.append(reader.delimited("(", reader.integer, ")"))
    if len(bounds[0]) != len(bounds[1]) or not bounds[0]:
        raise ValueError("needs a first and a last subscript for each dimension")
    values = [IntegerAttr(each, INDEX) for pair in zip(*bounds, strict=True) for each in pair]
    draft.attributes["coor"] = DenseAttr.of(values, TensorType((len(values),), INDEX))


def _print_range(printer: Printer, op: Op) -> None:
    first, last = (", ".join(map(str, each)) for each in index_range(op))
    printer.word(f"from ({first}) to ({last})")


def _verify_range(op: Op) -> str | None:
    array, (first, last) = op.result.type, index_range(op)
    assert isinstance(array, fir.SequenceType)
    if fir.has_dynamic_size(array):
        return "must have constant shape and size"
    for subscripts in (first, last):
        if len(subscripts) != len(array.shape) or not all(
            0 <= each < size for each, size in zip(subscripts, array.constant_rows, strict=True)
        ):
            return f"has the subscripts {subscripts}, which are not in '{array}'"
    return "has an empty range" if first[::-1] > last[::-1] else None


def _read_predicate(reader: Reader, draft: Draft) -> None:
    draft.attributes["predicate"] = _PREDICATE.read(reader)


def _print_predicate(printer: Printer, op: Op) -> None:
    printer.word(_PREDICATE.spell(op.attributes["predicate"]))


def _verify_predicate(op: Op) -> str | None:
    return None if op.get("predicate") in _PREDICATE.words else "requires a 'predicate'"


def definitions() -> list[OpDefinition]:
    arithmetic = [
        OpDefinition(
            f"fir.{name}",
            "$lhs , $rhs attr-dict : type($result)",
            operands={"lhs": same_as("result"), "rhs": same_as("result")},
            results={"result": COMPLEX},
            properties={"fastmath": FASTMATH},
            commutative=name in ("addc", "mulc"),
        )
        for name in ("addc", "subc", "mulc", "divc")
    ]
    unary = [
        OpDefinition(
            f"fir.{name}",
            "$operand attr-dict : type($result)",
            operands={"operand": same_as("result")},
            results={"result": rule},
        )
        for name, rule in (("negc", COMPLEX), ("no_reassoc", None))
    ]
    return [
        *arithmetic,
        *unary,
        OpDefinition(
            "fir.cmpc",
            "@predicate , $lhs , $rhs attr-dict : type($lhs)",
            operands={"lhs": COMPLEX, "rhs": same_as("lhs")},
            results={"result": I1},
            properties={"fastmath": FASTMATH},
            directives={"predicate": Syntax(_read_predicate, _print_predicate)},
            hidden=["predicate"],
            verify=_verify_predicate,
        ),
        OpDefinition("fir.undefined", "type($result) attr-dict", results={"result": None}),
        OpDefinition("fir.zero_bits", "type($result) attr-dict", results={"result": None}),
        OpDefinition(
            "fir.string_lit",
            "@characters",
            results={"result": instance("a character type", fir.CharacterType)},
            directives={"characters": Syntax(_read_characters, _print_characters)},
            hidden=["size", "value", "xlist"],
            verify=_verify_characters,
        ),
        OpDefinition(
            "fir.convert",
            f"$value {SIGNATURE}",
            operands={"value": None},
            results={"result": None},
            fold=_fold_convert,
        ),
        OpDefinition(
            "fir.volatile_cast",
            f"$value {SIGNATURE}",
            operands={"value": ADDRESS_OR_BOX},
            results={"result": ADDRESS_OR_BOX},
            fold=_fold_same_type,
        ),
        OpDefinition(
            "fir.extract_value",
            f"$adt , $coor {SIGNATURE}",
            operands={"adt": None},
            results={"result": None},
            properties={"coor": Property(ArrayAttr)},
        ),
        OpDefinition(
            "fir.insert_value",
            f"$adt , $val , $coor {SIGNATURE}",
            operands={"adt": None, "val": None},
            results={"result": None},
            properties={"coor": Property(ArrayAttr)},
        ),
        OpDefinition(
            "fir.insert_on_range",
            f"$seq , $val @range {SIGNATURE}",
            operands={"seq": ARRAY, "val": None},
            results={"result": same_as("seq")},
            properties={"coor": Property(DenseAttr)},
            directives={"range": Syntax(_read_range, _print_range)},
            hidden=["coor"],
            verify=_verify_range,
        ),
        OpDefinition(
            "fir.type_desc",
            "$in_type attr-dict",
            results={"result": Derived("in_type", fir.TypeDescType)},
            properties={"in_type": TYPE},
        ),
    ]
