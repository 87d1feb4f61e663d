"""Complex division as real arithmetic, in whichever dialect the caller emits.

The ops come in the order in which MLIR makes them.
"""

import math
from typing import Protocol

from rewritedbg.ir import Value

Parts = tuple[Value, Value]


class Emit(Protocol):
    def __call__(self, kind: str | float, /, *operands: Value) -> Value:
        """A constant, a comparison such as `oeq`, or add sub mul div abs copysign and or select."""


def algebraic(emit: Emit, lhs: Parts, rhs: Parts) -> Parts:
    """The textbook formula, which overflows early."""
    (a, b), (c, d) = lhs, rhs
    norm = emit("add", emit("mul", c, c), emit("mul", d, d))
    real = emit("add", emit("mul", a, c), emit("mul", b, d))
    imaginary = emit("sub", emit("mul", b, c), emit("mul", a, d))
    return emit("div", real, norm), emit("div", imaginary, norm)


def range_reduced(emit: Emit, lhs: Parts, rhs: Parts) -> Parts:
    """Smith's algorithm, with C's results for zeros and infinities where that gives NaN."""
    (a, b), (c, d) = lhs, rhs
    scaled_by_d, scaled_by_c = _smith(emit, lhs, rhs)

    zero = emit(0.0)
    c_is_zero = emit("oeq", size_c := emit("abs", c), zero)
    d_is_zero = emit("oeq", size_d := emit("abs", d), zero)
    is_number = emit("or", emit("ord", a, zero), emit("ord", b, zero))
    by_zero = emit("and", is_number, emit("and", c_is_zero, d_is_zero))
    infinity = emit(math.inf)
    signed_infinity = emit("copysign", infinity, c)
    if_by_zero = emit("mul", signed_infinity, a), emit("mul", signed_infinity, b)

    rhs_is_finite = emit("and", emit("one", size_c, infinity), emit("one", size_d, infinity))
    a_is_infinite = emit("oeq", size_a := emit("abs", a), infinity)
    b_is_infinite = emit("oeq", size_b := emit("abs", b), infinity)
    of_infinity = emit("and", emit("or", a_is_infinite, b_is_infinite), rhs_is_finite)
    one = emit(1.0)

    def unit(is_infinite: Value, part: Value) -> Value:
        return emit("copysign", emit("select", is_infinite, one, zero), part)

    unit_a, unit_b = unit(a_is_infinite, a), unit(b_is_infinite, b)
    real = emit("mul", infinity, emit("add", emit("mul", unit_a, c), emit("mul", unit_b, d)))
    cross = emit("mul", unit_a, d)
    if_of_infinity = real, emit("mul", infinity, emit("sub", emit("mul", unit_b, c), cross))

    lhs_is_finite = emit("and", emit("one", size_a, infinity), emit("one", size_b, infinity))
    c_is_infinite, d_is_infinite = emit("oeq", size_c, infinity), emit("oeq", size_d, infinity)
    by_infinity = emit("and", lhs_is_finite, emit("or", c_is_infinite, d_is_infinite))
    unit_c, unit_d = unit(c_is_infinite, c), unit(d_is_infinite, d)
    if_by_infinity = (
        emit("mul", zero, emit("add", emit("mul", a, unit_c), emit("mul", b, unit_d))),
        emit("mul", zero, emit("sub", emit("mul", b, unit_c), emit("mul", a, unit_d))),
    )

    def choose(condition: Value, chosen: Parts, other: Parts) -> Parts:
        real, imaginary = (emit("select", condition, chosen[at], other[at]) for at in (0, 1))
        return real, imaginary

    ordinary = choose(emit("olt", size_c, size_d), scaled_by_d, scaled_by_c)
    special = choose(by_infinity, if_by_infinity, ordinary)
    special = choose(by_zero, if_by_zero, choose(of_infinity, if_of_infinity, special))
    is_nan = emit("and", emit("uno", ordinary[0], zero), emit("uno", ordinary[1], zero))
    return choose(is_nan, special, ordinary)


def _smith(emit: Emit, lhs: Parts, rhs: Parts) -> tuple[Parts, Parts]:
    """The quotient for a divisor whose imaginary part is the larger, and for the reverse."""
    (a, b), (c, d) = lhs, rhs
    ratio = emit("div", c, d)
    divisor = emit("add", d, emit("mul", ratio, c))
    scaled_by_d = (
        emit("div", emit("add", emit("mul", a, ratio), b), divisor),
        emit("div", emit("sub", emit("mul", b, ratio), a), divisor),
    )
    ratio = emit("div", d, c)
    divisor = emit("add", c, emit("mul", ratio, d))
    return scaled_by_d, (
        emit("div", emit("add", a, emit("mul", b, ratio)), divisor),
        emit("div", emit("sub", b, emit("mul", a, ratio)), divisor),
    )
