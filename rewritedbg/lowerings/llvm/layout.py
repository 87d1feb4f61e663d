"""What the lowerings read of a module's data layout, and the arithmetic of alignment."""

import re

from rewritedbg.ir import Op
from rewritedbg.ir.attributes import IntegerAttr
from rewritedbg.ir.dialects.dlti import specification_among
from rewritedbg.ir.types import INDEX, MAX_INTEGER_WIDTH
from rewritedbg.lowerings.passes import Unsupported

WORD_WIDTH = 64
_LAID_OUT = ("builtin.module", "gpu.module")


def index_width(op: Op) -> int:
    """The width of `index` that the nearest module's layout gives, or else the machine word's."""
    for scope in (op, *op.ancestors()):
        layout = specification_among(scope.attributes) if scope.name in _LAID_OUT else None
        if layout and isinstance(width := layout.by_key.get(INDEX), IntegerAttr):
            if not 0 < width.unsigned <= MAX_INTEGER_WIDTH:
                raise Unsupported(f"the engine has no index of {width.literal} bits", scope)
            return width.unsigned
    return WORD_WIDTH


def pointer_width(data_layout: str, space: int) -> int:
    """By an LLVM data layout string. A space that it does not list is like space 0."""
    entries = re.findall(r"(?:^|-)p[a-z]*(\d{0,8}):(\d{1,8})", data_layout)
    widths = {int(number or 0): int(width) for number, width in entries}
    return widths.get(space, widths.get(0, WORD_WIDTH))


def round_up(size: int, alignment: int) -> int:
    return size + -size % max(alignment, 1)


def power_of_two(size: int) -> int:
    """The least that is not below the size."""
    return 1 << max(size - 1, 0).bit_length()
