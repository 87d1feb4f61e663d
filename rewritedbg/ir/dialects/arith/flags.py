"""The flags, predicates and rounding modes that arithmetic ops carry."""

from functools import cache, partial

from rewritedbg.ir.attributes import OpaqueAttr
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Attribute
from rewritedbg.ir.properties import FlagSet, numbered
from rewritedbg.ir.types import I32

_fastmath = partial(
    FlagSet, "#arith.fastmath", "reassoc nnan ninf nsz arcp contract afn", ",", "fast"
)
FASTMATH = _fastmath()
OPTIONAL_FASTMATH = _fastmath(optional=True)
"""For the ops on which no flags and `fastmath<none>` are two things."""
FASTMATH_SYNTAX = "(? fastmath ~ $fastmath^ ?)"

OVERFLOW = FlagSet("#arith.overflow", "nsw nuw")

INTEGER_PREDICATES = numbered("eq ne slt sle sgt sge ult ule ugt uge")
FLOAT_PREDICATES = numbered("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true")
ROUNDING_MODES = numbered("to_nearest_even downward upward toward_zero to_nearest_away", I32)


def fastmath_flags(op: Op) -> frozenset[str]:
    """The flags that an op has, with `fast` spelled out."""
    return _spelled_out(op.properties.get("fastmath"))


@cache
def _spelled_out(fastmath: Attribute | None) -> frozenset[str]:
    flags = fastmath.flags if isinstance(fastmath, OpaqueAttr) else frozenset()
    return frozenset(FASTMATH.flags) if FASTMATH.all_of in flags else flags
