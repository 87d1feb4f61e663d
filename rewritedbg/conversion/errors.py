"""The ways in which a conversion ends badly."""

from collections.abc import Sequence

from rewritedbg.ir import Op


class ConversionFailed(Exception):
    """An error diagnostic on an op, with its notes."""

    def __init__(self, op: Op, message: str, notes: Sequence[tuple[Op, str]] = ()) -> None:
        super().__init__(message)
        self.op, self.notes = op, notes


class FatalError(Exception):
    """Where MLIR would abort the process."""


class Misuse(FatalError):
    """A pattern broke a rule of the rewriter."""
