"""The strides and the offset of a memref type, whatever its layout is written as."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from rewritedbg.ir.affine import AffineMapAttr, StridedLayoutAttr
from rewritedbg.ir.affine_expressions import Binary, Expr, Variable, divide
from rewritedbg.ir.types import MemRefType, Shape

_CONSTANT = -1
_Terms = dict[int, int | None]
"""The factor of each dimension, and the constant term; `None` where it depends on a symbol."""


class Strides(NamedTuple):
    """`None` is dynamic."""

    strides: tuple[int | None, ...]
    offset: int | None

    @property
    def is_static(self) -> bool:
        return self.offset is not None and None not in self.strides


def contiguous_strides(shape: Shape) -> tuple[int | None, ...]:
    """Those of the identity layout. As in MLIR, a size of 0 makes those before it dynamic."""
    strides: list[int | None] = []
    running: int | None = 1
    for size in reversed(shape):
        strides.append(running)
        running = running * size if running and size else None
    return tuple(reversed(strides))


@cache
def strides_of(type: MemRefType) -> Strides | None:
    """`None` if the layout is not strided."""
    layout = type.layout
    if layout is None:
        return Strides(contiguous_strides(type.shape), 0)
    if isinstance(layout, StridedLayoutAttr):
        return Strides(layout.strides, layout.offset)
    if not isinstance(layout, AffineMapAttr) or len(layout.results) != 1:
        return None
    terms = _linear(layout.results[0])
    if terms is None:
        return None
    return Strides(tuple(terms.get(n, 0) for n in range(type.rank)), terms.get(_CONSTANT, 0))


def _linear(expr: Expr) -> _Terms | None:
    """An expression as a sum of multiples of the dimensions, if it is one."""
    match expr:
        case Variable(kind, number):
            return {number: 1} if kind == "d" else {_CONSTANT: None}
        case Binary(operator, left, right):
            one, other = _linear(left), _linear(right)
            return None if one is None or other is None else _combine(operator, one, other)
    return {_CONSTANT: expr}


def _combine(operator: str, left: _Terms, right: _Terms) -> _Terms | None:
    if operator == "+":
        total = dict(left)
        for key, factor in right.items():
            known = total.get(key, 0)
            total[key] = None if known is None or factor is None else known + factor
        return {key: factor for key, factor in total.items() if factor != 0}
    number = right.get(_CONSTANT, 0)  # `combine` leaves no dimension in a factor or a divisor.
    return _scaled(left, number) if operator == "*" else _divided(operator, left, number)


def _scaled(terms: _Terms, by: int | None) -> _Terms:
    if by == 0:
        return {}
    return {key: None if by is None or n is None else n * by for key, n in terms.items() if n != 0}


def _divided(operator: str, terms: _Terms, by: int | None) -> _Terms | None:
    """A division stays linear only if it is exact for every dimension, and has no symbol."""
    factors = {key: factor for key, factor in terms.items() if key != _CONSTANT}
    constant = terms.get(_CONSTANT, 0)
    if by is None or by <= 0:
        return None
    if by != 1 and (constant is None or any(n is None or n % by for n in factors.values())):
        return None
    if operator == "mod":
        return {_CONSTANT: constant and constant % by}
    quotients: _Terms = {key: factor and factor // by for key, factor in factors.items()}
    return quotients | {_CONSTANT: constant and divide(operator, constant, by)}
