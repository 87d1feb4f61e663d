"""Folds casts of constants, and chains of casts."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from rewritedbg.ir.attributes import FloatAttr, IntegerAttr
from rewritedbg.ir.definition import Folded, InPlace
from rewritedbg.ir.dialects.arith import ieee
from rewritedbg.ir.dialects.arith.checks import element_width
from rewritedbg.ir.dialects.arith.flags import fastmath_flags
from rewritedbg.ir.dialects.arith.folds.evaluation import Folder, S, evaluate
from rewritedbg.ir.dialects.ub import POISON
from rewritedbg.ir.graph import Op, Value
from rewritedbg.ir.registry import constant_of
from rewritedbg.ir.types import FloatType, IntegerType, ShapedType, element_type


def _cast(
    kind: type[S],
    convert: Callable[[S, Any], int | None],
    shorten: Callable[[Op, Op], Folded] | None = None,
) -> Folder:
    """`convert` gets a scalar and the new element type; `shorten`, the cast and the op before."""

    def fold(op: Op) -> Folded:
        source, type = op.operands[0], op.results[0].type
        if constant := constant_of(source):
            return evaluate([constant], kind, lambda a: convert(a, element_type(type)), type)
        return shorten(op, source.owner) if shorten and isinstance(source.owner, Op) else None

    return fold


def _merge(op: Op, before: Op) -> Folded:
    return InPlace(before.operands) if before.name == op.name else None


def _skip_extension(op: Op, original: Value) -> Folded:
    if element_width(original.type) > element_width(op.result.type):
        return InPlace([original])
    return original if original.type is op.result.type else None


def _shorten_trunci(op: Op, before: Op) -> Folded:
    if before.name in ("arith.extui", "arith.extsi"):
        return _skip_extension(op, before.operands[0])
    return _merge(op, before)


def _shorten_truncf(op: Op, before: Op) -> Folded:
    if before.name != "arith.extf":
        return None
    narrow, wide = element_type(before.operands[0].type), element_type(before.result.type)
    assert isinstance(narrow, FloatType) and isinstance(wide, FloatType)
    return _skip_extension(op, before.operands[0]) if _fits(narrow, wide) else None


def _fits(narrow: FloatType, wide: FloatType) -> bool:
    """Whether the wide type has all the narrow one's precision and range of exponents."""

    def reach(type: FloatType) -> tuple[int, int, int]:
        format = type.format
        reserved = format.specials == "ieee" or not format.signed
        highest = (1 << format.exponent_bits) - 1 - reserved - format.bias
        return format.fraction_bits, highest, format.bias - format.signed

    return all(a <= b for a, b in zip(reach(narrow), reach(wide), strict=True))


def _shorten_extf(op: Op, before: Op) -> Folded:
    if before.name != "arith.truncf" or before.operands[0].type is not op.result.type:
        return None
    return before.operands[0] if "contract" in fastmath_flags(op) & fastmath_flags(before) else None


def _to_float(value: int, type: FloatType) -> int:
    return type.format.encode(Fraction(value))


def _to_integer(a: FloatAttr, type: IntegerType, signed: bool) -> int | None:
    lowest = -(1 << type.width >> 1) if signed else 0
    fits = ieee.is_finite(a) and lowest <= int(a.value) < lowest + (1 << type.width)
    return int(a.value) if fits else None


def _to_format(a: FloatAttr, type: FloatType) -> int | None:
    return ieee.convert_exactly(a, type.format)


_bits_of_integer = _cast(IntegerAttr, lambda a, _: a.unsigned)
_bits_of_float = _cast(FloatAttr, lambda a, _: a.bits)


def _fold_bitcast(op: Op) -> Folded:
    source, type = op.operands[0], op.results[0].type
    folded = _bits_of_integer(op) or _bits_of_float(op)
    if folded is POISON and isinstance(type, ShapedType):
        folded = None
    return folded or (source if source.type is type else None)


FOLDERS: dict[str, Folder] = {
    "arith.extui": _cast(IntegerAttr, lambda a, _: a.unsigned, _merge),
    "arith.extsi": _cast(IntegerAttr, lambda a, _: a.signed, _merge),
    "arith.trunci": _cast(IntegerAttr, lambda a, _: a.value, _shorten_trunci),
    "arith.index_cast": _cast(IntegerAttr, lambda a, _: a.signed),
    "arith.index_castui": _bits_of_integer,
    "arith.extf": _cast(FloatAttr, _to_format, _shorten_extf),
    "arith.truncf": _cast(FloatAttr, _to_format, _shorten_truncf),
    "arith.uitofp": _cast(IntegerAttr, lambda a, type: _to_float(a.unsigned, type)),
    "arith.sitofp": _cast(IntegerAttr, lambda a, type: _to_float(a.signed, type)),
    "arith.fptoui": _cast(FloatAttr, lambda a, type: _to_integer(a, type, signed=False)),
    "arith.fptosi": _cast(FloatAttr, lambda a, type: _to_integer(a, type, signed=True)),
    "arith.bitcast": _fold_bitcast,
}
