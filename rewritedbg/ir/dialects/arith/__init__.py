"""Integer and floating-point arithmetic."""

from rewritedbg.ir.dialects.arith.constants import constant, constant_index, make_constant
from rewritedbg.ir.dialects.arith.flags import (
    FASTMATH,
    FLOAT_PREDICATES,
    INTEGER_PREDICATES,
    OVERFLOW,
    ROUNDING_MODES,
)
from rewritedbg.ir.dialects.arith.folds import FOLDERS
from rewritedbg.ir.dialects.arith.ops import definitions, with_folders
from rewritedbg.ir.registry import Dialect, declare

__all__ = [
    "FASTMATH",
    "FLOAT_PREDICATES",
    "INTEGER_PREDICATES",
    "OVERFLOW",
    "ROUNDING_MODES",
    "constant",
    "constant_index",
    "make_constant",
]

declare(
    Dialect("arith", complete=True, make_constant=make_constant),
    *with_folders(definitions(), FOLDERS),
)
