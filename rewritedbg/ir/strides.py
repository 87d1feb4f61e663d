"""The strides and the offset of a memref type, whatever its layout is written as."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from rewritedbg.ir.affine import CONSTANT, AffineMapAttr, StridedLayoutAttr, linear
from rewritedbg.ir.types import MemRefType, Shape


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
    terms = linear(layout.results[0])
    if terms is None:
        return None
    return Strides(tuple(terms.get(n, 0) for n in range(type.rank)), terms.get(CONSTANT, 0))
