"""Affine maps and strided layouts."""

from __future__ import annotations

from rewritedbg.ir.affine_expressions import Expr, Variable, spell
from rewritedbg.ir.interning import Attribute

MAX_DEPTH = 500
"""Expressions are tuples, which Python compares on a stack whose size cannot be raised."""
MAX_LENGTH = 50_000
"""Of a map's text."""


class AffineMapAttr(Attribute):
    rank: int
    symbols: int
    results: tuple[Expr, ...]

    @property
    def is_identity(self) -> bool:
        return self.results == tuple(Variable("d", number) for number in range(self.rank))

    @property
    def body(self) -> str:
        """As in `(d0, d1) -> (d1, d0)`."""
        dimensions = ", ".join(f"d{number}" for number in range(self.rank))
        symbols = ", ".join(f"s{number}" for number in range(self.symbols))
        results = ", ".join(map(spell, self.results))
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
