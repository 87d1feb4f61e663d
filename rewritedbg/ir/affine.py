"""Affine maps and strided layouts."""

from __future__ import annotations

from typing import NamedTuple

from rewritedbg.ir.interning import Attribute

MAX_DEPTH = 500
"""Expressions are tuples, which Python compares on a stack whose size cannot be raised."""
MAX_LENGTH = 50_000
"""Of a map's text."""

_STRENGTH = {"+": 1, "-": 1, "*": 2, "floordiv": 2, "ceildiv": 2, "mod": 2}


class Variable(NamedTuple):
    kind: str
    """`d` for a dimension, `s` for a symbol."""
    number: int


class Binary(NamedTuple):
    operator: str
    left: Expr
    right: Expr


class Negated(NamedTuple):
    operand: Expr


Expr = int | Variable | Binary | Negated


def _spell(expr: Expr, strength: int = 0) -> str:
    match expr:
        case Variable(kind, number):
            return f"{kind}{number}"
        case Negated(operand):
            return "-" + _spell(operand, 3)
        case Binary(operator, left, right):
            own = _STRENGTH[operator]
            text = f"{_spell(left, own)} {operator} {_spell(right, own + 1)}"
            return f"({text})" if own < strength else text
    return str(expr)


CONSTANT = -1
_Terms = dict[int, int | None]
"""The factor of each dimension, and the constant term; `None` where it depends on a symbol."""


def linear(expr: Expr) -> _Terms | None:
    """An expression as a sum of multiples of the dimensions, if it is one."""
    match expr:
        case Variable(kind, number):
            return {number: 1} if kind == "d" else {CONSTANT: None}
        case Negated(operand):
            return linear(Binary("*", operand, -1))
        case Binary(operator, left, right):
            one, other = linear(left), linear(right)
            return None if one is None or other is None else _combine(operator, one, other)
    return {CONSTANT: expr}


def _combine(operator: str, left: _Terms, right: _Terms) -> _Terms | None:
    if operator in ("+", "-"):
        total = dict(left)
        for key, factor in _scaled(right, 1 if operator == "+" else -1).items():
            known = total.get(key, 0)
            total[key] = None if known is None or factor is None else known + factor
        return {key: factor for key, factor in total.items() if factor != 0}
    if operator == "*" and left.keys() <= {CONSTANT}:
        left, right = right, left
    if not right.keys() <= {CONSTANT}:
        return None
    number = right.get(CONSTANT, 0)
    return _scaled(left, number) if operator == "*" else _divided(operator, left, number)


def _scaled(terms: _Terms, by: int | None) -> _Terms:
    if by == 0:
        return {}
    return {key: None if by is None or n is None else n * by for key, n in terms.items() if n != 0}


def _divided(operator: str, terms: _Terms, by: int | None) -> _Terms | None:
    """A division stays linear only if it is exact for every dimension, and has no symbol."""
    factors = {key: factor for key, factor in terms.items() if key != CONSTANT}
    constant = terms.get(CONSTANT, 0)
    if by is None or by <= 0:
        return None
    if by != 1 and (constant is None or any(n is None or n % by for n in factors.values())):
        return None
    if operator == "mod":
        return {CONSTANT: constant and constant % by}
    rounding = by - 1 if operator == "ceildiv" else 0
    quotients: _Terms = {key: factor and factor // by for key, factor in factors.items()}
    return quotients | {CONSTANT: constant and (constant + rounding) // by}


def _variables(expr: Expr) -> set[Variable]:
    match expr:
        case Negated(operand):
            return _variables(operand)
        case Binary(_, left, right):
            return _variables(left) | _variables(right)
    return {expr} if isinstance(expr, Variable) else set()


def _is_just(expr: Expr, dimension: int) -> bool:
    """MLIR works out `d0 * 2 - d0`, but leaves `d0 + d1 - d1` as it is."""
    terms = {key: factor for key, factor in (linear(expr) or {}).items() if factor != 0}
    return terms == {dimension: 1} and len(_variables(expr)) == 1


def _has_dimension(expr: Expr) -> bool:
    """As in MLIR, dimensions that cancel out do not count."""
    if (terms := linear(expr)) is None:
        return any(each.kind == "d" for each in _variables(expr))
    return not terms.keys() <= {CONSTANT}


def is_affine(expr: Binary) -> bool:
    """Whether its own operator neither multiplies two dimensions nor divides by one."""
    if expr.operator in ("+", "-") or not _has_dimension(expr.right):
        return True
    return expr.operator == "*" and not _has_dimension(expr.left)


class AffineMapAttr(Attribute):
    rank: int
    symbols: int
    results: tuple[Expr, ...]

    @property
    def is_identity(self) -> bool:
        return len(self.results) == self.rank and all(map(_is_just, self.results, range(self.rank)))

    @property
    def body(self) -> str:
        """As in `(d0, d1) -> (d1, d0)`."""
        dimensions = ", ".join(f"d{number}" for number in range(self.rank))
        symbols = ", ".join(f"s{number}" for number in range(self.symbols))
        results = ", ".join(map(_spell, self.results))
        return f"({dimensions}){f'[{symbols}]' if symbols else ''} -> ({results})"

    def spell(self) -> str:
        return f"affine_map<{self.body}>"


class StridedLayoutAttr(Attribute):
    """`None` is a dynamic stride or offset."""

    strides: tuple[int | None, ...]
    offset: int | None = 0

    @property
    def rank(self) -> int:
        return len(self.strides)

    def spell(self) -> str:
        *strides, offset = ("?" if n is None else str(n) for n in (*self.strides, self.offset))
        return f"strided<[{', '.join(strides)}]{'' if offset == '0' else f', offset: {offset}'}>"
