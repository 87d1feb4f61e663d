"""Makes a pattern of each row of a table."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from rewritedbg.conversion import Declined, Pattern, Rewriter
from rewritedbg.ir import Op, Value

Row = TypeVar("Row")


def family(
    name: str,
    rewrite: Callable[[Row, Op, Sequence[Value], Rewriter], Declined | None],
    table: Mapping[str, Row],
) -> list[Pattern]:
    """The table's keys are ops without `spirv.`. Each pattern is named as in `name<IAdd>`."""
    return [
        Pattern(f"spirv.{op}", partial(rewrite, row), f"{name}<{op}>") for op, row in table.items()
    ]
