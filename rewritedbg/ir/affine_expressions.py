"""Affine expressions, in the form that MLIR gives them as it reads them.

Two layouts are the same type exactly if they end in the same form. So no less is simplified than
MLIR does, and no more: `4 * d0` is `d0 * 4`, but `d0 + d1 - d1` is not `d0`.
"""

from __future__ import annotations

from math import gcd
from typing import NamedTuple

_SIGN_BIT = 1 << 63


class Variable(NamedTuple):
    kind: str
    """`d` for a dimension, `s` for a symbol."""
    number: int


class Binary(NamedTuple):
    """Made by `combine`. There is no minus: that is a factor of -1."""

    operator: str
    left: Expr
    right: Expr
    has_dimension: bool
    divisor: int
    """The largest number that is known to divide it."""


Expr = int | Variable | Binary


def combine(operator: str, left: Expr, right: Expr) -> Expr:
    """Raises `ValueError` if the result would not be affine."""
    if operator in ("+", "-"):
        return _sum(left, right if operator == "+" else _product(right, -1))
    if _has_dimension(right) and (operator != "*" or _has_dimension(left)):
        how = "multiplies two dimensions" if operator == "*" else "divides by a dimension"
        raise ValueError(f"this is not affine: it {how}")
    if operator == "*":
        return _product(left, right)
    return _remainder(left, right) if operator == "mod" else _quotient(operator, left, right)


def divide(operator: str, number: int, by: int) -> int:
    """`floordiv` or `ceildiv`."""
    return number // by if operator == "floordiv" else -(-number // by)


def _sum(left: Expr, right: Expr) -> Expr:
    simpler = _simpler_sum(left, right)
    return _unsimplified("+", left, right) if simpler is None else simpler


def _simpler_sum(left: Expr, right: Expr) -> Expr | None:
    if isinstance(left, int) and isinstance(right, int):
        return left + right if _fits(left + right) else None
    if _belongs_right(left, right):
        return _sum(right, left)
    if right == 0:
        return left
    (term, factor), (other, other_factor) = _split("*", left, 1), _split("*", right, 1)
    rest, constant = _split("+", left, 0)
    if constant and isinstance(right, int):
        return _sum(rest, _wrapped(constant + right))
    if term == other:
        return _product(term, _wrapped(factor + other_factor))
    if constant:
        return _sum(_sum(rest, right), constant)
    return _as_remainder(left, right)


def _as_remainder(left: Expr, right: Expr) -> Expr | None:
    """`x - (x floordiv n) * n` is `x mod n`. The `x` may be the last term of a longer sum."""
    match right:
        case Binary("*", Binary("*", Binary("floordiv", dividend, by), factor), -1):
            return _remainder(left, by) if (dividend, factor) == (left, by) else None
        case Binary("*", Binary("floordiv", dividend, by), factor):
            if dividend == left and isinstance(by, int) and by > 0 and factor == -by:
                return _remainder(left, by)
            match left:
                case Binary("+", first, last) if (tail := _simpler_sum(last, right)) is not None:
                    return _sum(first, tail)
    return None


def _product(left: Expr, right: Expr) -> Expr:
    if isinstance(left, int) and isinstance(right, int):
        return left * right if _fits(left * right) else _unsimplified("*", left, right)
    if _belongs_right(left, right):
        left, right = right, left
    if right in (0, 1):
        return left if right else 0
    term, factor = _split("*", left, 1)
    if factor == 1:
        return _unsimplified("*", left, right)
    if isinstance(right, int):
        return _product(term, _wrapped(factor * right))
    return _product(_product(term, right), factor)


def _quotient(operator: str, left: Expr, by: Expr) -> Expr:
    if isinstance(by, int) and by:
        match left:
            case _ if by == 1:
                return left
            case int() if _fits(quotient := divide(operator, left, by)):
                return quotient
            case Binary("*", term, int(factor)) if factor % by == 0:
                return _product(term, _wrapped(factor // by))
            case Binary("+", one, other) if operator == "floordiv" and (
                _divides(by, one) or _divides(by, other)
            ):
                return _sum(_quotient(operator, one, by), _quotient(operator, other, by))
    return _unsimplified(operator, left, by)


def _remainder(left: Expr, by: Expr) -> Expr:
    if isinstance(by, int) and by > 0:
        match left:
            case int():
                return left % by
            case _ if _divides(by, left):
                return 0
            case Binary("+", one, other) if _divides(by, one) or _divides(by, other):
                return _remainder(other if _divides(by, one) else one, by)
            case Binary("mod", inner, int(modulus)) if modulus > 0 and modulus % by == 0:
                return _remainder(inner, by)
    return _unsimplified("mod", left, by)


def _belongs_right(one: Expr, other: Expr) -> bool:
    """Operands go in order: with dimensions, with symbols, constants; variables by number."""
    if isinstance(one, Variable) and isinstance(other, Variable):
        return one > other
    return isinstance(one, int) or (_has_dimension(other) and not _has_dimension(one))


def _split(operator: str, expr: Expr, neutral: int) -> tuple[Expr, int]:
    """An expression without its constant term or factor, and that constant."""
    if isinstance(expr, Binary) and expr.operator == operator and isinstance(expr.right, int):
        return expr.left, expr.right
    return expr, neutral


def _unsimplified(operator: str, left: Expr, right: Expr) -> Binary:
    one, other = _divisor(left), _divisor(right)
    if operator == "*":
        divisor = _wrapped(one * other)
    elif operator in ("+", "mod"):
        divisor = gcd(one, other)
    else:
        divisor = one // other if isinstance(right, int) and right and one % other == 0 else 1
    return Binary(operator, left, right, _has_dimension(left) or _has_dimension(right), divisor)


def _has_dimension(expr: Expr) -> bool:
    if isinstance(expr, Binary):
        return expr.has_dimension
    return isinstance(expr, Variable) and expr.kind == "d"


def _divisor(expr: Expr) -> int:
    return abs(expr) if isinstance(expr, int) else getattr(expr, "divisor", 1)


def _divides(number: int, expr: Expr) -> bool:
    return _divisor(expr) % number == 0


def _wrapped(number: int) -> int:
    return (number + _SIGN_BIT) % (2 * _SIGN_BIT) - _SIGN_BIT


def _fits(number: int) -> bool:
    return _wrapped(number) == number


def spell(expr: Expr) -> str:
    """As MLIR prints it, but a sum on the right of a `+` keeps the brackets that set it apart."""
    match expr:
        case Variable(kind, number):
            return f"{kind}{number}"
        case Binary("+", left, int(constant)) if constant < 0:
            return f"{spell(left)} - {-constant}"
        case Binary("+", left, Binary("*", term, -1)):
            return f"{spell(left)} - {_spell_term(term)}"
        case Binary("+", left, Binary("*", term, int(factor))) if factor < 0:
            return f"{spell(left)} - {_spell_operand(term)} * {-factor}"
        case Binary("+", left, right):
            return f"{spell(left)} + {_spell_term(right)}"
        case Binary("*", term, -1):
            return f"-{_spell_operand(term)}"
        case Binary(operator, left, right):
            return f"{_spell_operand(left)} {operator} {_spell_operand(right)}"
    return str(expr)


def _spell_operand(expr: Expr) -> str:
    return f"({spell(expr)})" if isinstance(expr, Binary) else spell(expr)


def _spell_term(expr: Expr) -> str:
    return f"({spell(expr)})" if isinstance(expr, Binary) and expr.operator == "+" else spell(expr)
