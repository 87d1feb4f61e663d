"""The ways in which a conversion ends badly."""

from collections.abc import Sequence

from rewritedbg.ir import Op
from rewritedbg.ir.text import print_op


class ConversionFailed(Exception):
    """An error diagnostic on an op, with its notes. The first shows the op as it is now."""

    def __init__(self, op: Op, message: str, notes: Sequence[tuple[Op, str]] = ()) -> None:
        super().__init__(message)
        self.op = op
        self.notes = [(op, f"see current operation: {print_op(op, generic=True)}"), *notes]


class FatalError(Exception):
    """Where MLIR would abort the process."""


class Endless(FatalError):
    """A limit was reached past which patterns are taken to loop."""


class Misuse(FatalError):
    """A pattern broke a rule of the rewriter."""
