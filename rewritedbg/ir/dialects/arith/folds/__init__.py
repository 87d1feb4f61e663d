"""The folders of the arith ops.

The driver folds before it tries patterns, so its output depends on these folding exactly what
MLIR 22's do, and no more.
"""

from rewritedbg.ir.dialects.arith.folds import casts, comparisons, floats, integers

FOLDERS = integers.FOLDERS | floats.FOLDERS | casts.FOLDERS | comparisons.FOLDERS
