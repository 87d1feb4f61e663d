"""A pattern rewrites one op, or says why it will not."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any

from rewritedbg.conversion.hooks import Ground
from rewritedbg.conversion.type_converter import TypeConverter
from rewritedbg.ir import Op

if TYPE_CHECKING:
    from rewritedbg.conversion.rewriter import Rewriter

_FRAMES_KEPT = 16


class Declined(Exception):
    """Why a pattern does not apply. Return it, or raise it from anything that the pattern calls."""

    def __init__(self, reason: str, ground: Ground = "own") -> None:
        super().__init__(reason)
        self.reason, self.ground = reason, ground
        self.lines: dict[CodeType, int] = {}
        """The line that each of the nearest callers was on."""
        frame: FrameType | None = sys._getframe(1)
        for _ in range(_FRAMES_KEPT):
            if frame:
                self.lines.setdefault(frame.f_code, frame.f_lineno)
                frame = frame.f_back


Rewrite = Callable[[Op, Any, "Rewriter"], Declined | None]
"""Gets the op, its converted operands and the rewriter."""


@dataclass(eq=False)
class Pattern:
    """Each object is its own pattern to the recursion guard, so a family makes one for each row."""

    root: str | None
    """The name of the ops that it is tried on; `None` for every op."""
    rewrite: Rewrite
    name: str
    _: KW_ONLY
    benefit: int = 1
    converter: TypeConverter | None = None
    """Converts the operands' types. Without one, they are the latest values, of any type."""
    one_to_n: bool = False
    """Each operand comes as a tuple of values. Otherwise it must be exactly one value."""
    generates: Sequence[str] = ()
    """Ops that it promises to make, which the driver uses to order patterns."""
    bounded_recursion: bool = False
    """It may be tried on its own products."""

    @cached_property
    def code(self) -> CodeType | None:
        """The Python code behind `rewrite`."""
        return code_of(self.rewrite)


def code_of(function: Any) -> CodeType | None:
    while isinstance(function, partial):
        function = function.func
    if not inspect.isroutine(function):
        function = type(function).__call__
    return getattr(inspect.unwrap(function), "__code__", None)


def pattern(
    root: str | None,
    *,
    name: str = "",
    benefit: int = 1,
    one_to_n: bool = False,
    generates: Sequence[str] = (),
    bounded_recursion: bool = False,
) -> Callable[[Rewrite], Pattern]:
    """A decorator that makes a function a pattern, by default of the function's name."""
    return lambda rewrite: Pattern(
        root,
        rewrite,
        name or rewrite.__name__,
        benefit=benefit,
        one_to_n=one_to_n,
        generates=generates,
        bounded_recursion=bounded_recursion,
    )


def with_converter(converter: TypeConverter, patterns: Iterable[Pattern]) -> list[Pattern]:
    """Copies of the patterns that use this converter."""
    return [replace(each, converter=converter) for each in patterns]
