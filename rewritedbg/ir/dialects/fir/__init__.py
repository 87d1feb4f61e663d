"""Flang's Fortran IR."""

from rewritedbg.ir.dialects.fir import arrays, boxes, loops, memory, switches, symbols, values
from rewritedbg.ir.dialects.fir.type_syntax import read_type
from rewritedbg.ir.registry import Dialect, declare

declare(Dialect("fir", complete=True, read_type=read_type))
for _part in (arrays, boxes, loops, memory, switches, symbols, values):
    declare(*_part.definitions())
