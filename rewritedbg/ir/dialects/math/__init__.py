"""Mathematical functions."""

from rewritedbg.ir.dialects.arith import make_constant
from rewritedbg.ir.dialects.arith.ops import with_folders
from rewritedbg.ir.dialects.math.folds import FOLDERS
from rewritedbg.ir.dialects.math.ops import definitions
from rewritedbg.ir.registry import Dialect, declare

declare(
    Dialect("math", complete=True, make_constant=make_constant),
    *with_folders(definitions(), FOLDERS),
)
