"""The LLVM dialect: its types, and the ops that lowerings to it emit."""

from rewritedbg.ir.dialects.llvm import (
    aggregates,
    arithmetic,
    branches,
    calls,
    intrinsics,
    memory,
    symbols,
)
from rewritedbg.ir.dialects.llvm.type_syntax import read_type
from rewritedbg.ir.registry import Dialect, declare

declare(
    Dialect("llvm", read_type=read_type),
    *aggregates.OPS,
    *arithmetic.OPS,
    *branches.OPS,
    *calls.OPS,
    *intrinsics.OPS,
    *memory.OPS,
    *symbols.OPS,
)
