"""Floating-point arithmetic in any format, bit for bit as LLVM does it. Results are bits."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from rewritedbg.ir.attributes import FloatAttr
from rewritedbg.ir.floats import FloatFormat, Number


def is_nan(a: FloatAttr) -> bool:
    value = a.value
    return isinstance(value, float) and math.isnan(value)


def is_finite(a: FloatAttr) -> bool:
    value = a.value
    return not isinstance(value, float) or math.isfinite(value)


def is_normal(a: FloatAttr) -> bool:
    format = a.type.format
    smallest = Fraction(2) ** (format.signed - format.bias)
    return is_finite(a) and not -smallest < a.value < smallest


def is_negative(a: FloatAttr) -> bool:
    """Whether the sign bit is set, as it may be in a zero or a NaN."""
    return a.type.format.signed and bool(a.bits >> a.type.width - 1)


def _quiet_bit(format: FloatFormat) -> int:
    return 1 << format.fraction_bits - 1 if format.specials == "ieee" else 0


def is_signalling(a: FloatAttr) -> bool:
    return is_nan(a) and quieted(a) != a.bits


def quieted(nan: FloatAttr) -> int:
    return nan.bits | _quiet_bit(nan.type.format)


def with_sign(a: FloatAttr, negative: bool) -> int:
    format, sign = a.type.format, 1 << a.type.width - 1
    has_no_sign = format.specials == "nan-negative-zero" and not a.bits & ~sign
    return a.bits if has_no_sign or not format.signed else a.bits & ~sign | sign * negative


def negate(a: FloatAttr) -> int:
    return with_sign(a, not is_negative(a))


def _stand_in(a: FloatAttr) -> float:
    """A float of the same sign and class: zero, finite or infinite."""
    size = float(a.value != 0) if is_finite(a) else math.inf
    return -size if is_negative(a) else size


def _arithmetic(
    exact: Callable[[Fraction, Fraction], Number], special: Callable[[float, float], float]
) -> Callable[[FloatAttr, FloatAttr], int]:
    """`special` decides what `exact` cannot: infinities, division by zero, the sign of a zero."""

    def compute(a: FloatAttr, b: FloatAttr) -> int:
        if is_nan(a) or is_nan(b):
            return quieted(a if is_nan(a) else b)
        if not b.value and special in (operator.add, operator.sub) and a.value:
            return a.bits
        is_ordinary = is_finite(a) and is_finite(b) and b.value
        result = exact(Fraction(a.value), Fraction(b.value)) if is_ordinary else 0
        if not result:
            result = special(_stand_in(a), _stand_in(b))
            result = math.nan if math.isnan(result) else result
        return a.type.format.encode(result)

    return compute


def _special_quotient(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _special_remainder(a: float, b: float) -> float:
    return math.fmod(a, b) if b and math.isfinite(a) else math.nan


add = _arithmetic(operator.add, operator.add)
subtract = _arithmetic(operator.sub, operator.sub)
multiply = _arithmetic(operator.mul, operator.mul)
divide = _arithmetic(operator.truediv, _special_quotient)
_remainder = _arithmetic(lambda a, b: a - b * int(a / b), _special_remainder)


def remainder(a: FloatAttr, b: FloatAttr) -> int:
    """It has the sign of `a`."""
    return a.bits if is_finite(a) and abs(b.value) == math.inf else _remainder(a, b)


def extreme(pick: Callable[..., Any], a: FloatAttr, b: FloatAttr, *, skips_nan: bool) -> int:
    """What `min` or `max` picks, where -0 is below +0. Only a quiet NaN can be skipped."""
    is_contagious = is_signalling if skips_nan else is_nan
    if is_contagious(a) or is_contagious(b):
        return quieted(a if is_contagious(a) else b)
    if is_nan(a) or is_nan(b):
        return b.bits if is_nan(a) else a.bits
    picked: FloatAttr = pick(a, b, key=lambda each: (each.value, not is_negative(each)))
    return picked.bits


def to_integral(rounding: Callable[[Number], int], a: FloatAttr) -> int:
    if not is_finite(a):
        return quieted(a) if is_nan(a) else a.bits
    zero = -0.0 if is_negative(a) else 0.0
    return a.type.format.encode(Fraction(rounding(a.value)) or zero)


def convert_exactly(a: FloatAttr, target: FloatFormat) -> int | None:
    """The same value in another format; `None` if anything would be lost."""
    if not is_nan(a):
        bits = target.encode(a.value)
        converted = target.decode(bits)
        if not target.signed:  # It has no zero, yet LLVM takes its smallest value for one.
            return bits if converted == a.value or not a.value else None
        keeps_sign = a.value or math.copysign(1, converted) == math.copysign(1, a.value)
        return bits if converted == a.value and keeps_sign else None
    source = a.type.format
    if is_signalling(a) or target.specials == "none":
        return None
    if source.specials == "nan-negative-zero":
        return target.encode(math.nan)
    if not source.fraction_bits:  # LLVM widens the empty payload, and gets an infinity.
        return target.encode(math.inf)
    nan = target.encode(-math.nan if is_negative(a) else math.nan)
    payload = a.bits & (1 << source.fraction_bits) - 1
    kept, lost = divmod(payload << target.fraction_bits, 1 << source.fraction_bits)
    return nan | kept if target.specials == "ieee" and not lost else None
