"""The declared ops and dialects. A module of `ir.dialects` is loaded when its name first occurs."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from rewritedbg.ir import dialects
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.graph import Attributes, Op, Value
from rewritedbg.ir.interning import Attribute, Type

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.cursor import Cursor

T = TypeVar("T")


@dataclass
class Dialect:
    name: str
    complete: bool = False
    """Every op is declared, so any other name in it is a mistake."""
    read_type: Callable[[str, Cursor], Type | None] | None = None
    """Given `array` and a cursor just past `!dialect.array`. `None` keeps the type as text."""
    read_attribute: Callable[[str, Cursor], Attribute | None] | None = None
    """The same, past `#dialect.name`."""
    make_constant: Callable[[Attribute, Type], tuple[str, Attributes] | None] | None = None
    """The name and properties of an op that yields what one of this dialect's folders answered."""


class _Definitions(dict[str, OpDefinition | None]):
    def __missing__(self, name: str) -> OpDefinition | None:
        dialect(name.partition(".")[0])
        return self.setdefault(name, None)


DEFINITIONS = _Definitions()
"""`DEFINITIONS[name]` is an op's declaration, or `None` if it has none."""

_dialects: dict[str, Dialect] = {}


def declare(*declarations: OpDefinition | Dialect) -> None:
    for each in declarations:
        if isinstance(each, Dialect):
            _dialects[each.name] = each
        else:
            DEFINITIONS[each.name] = each


@cache
def dialect_names() -> frozenset[str]:
    return frozenset(each.name for each in pkgutil.iter_modules(dialects.__path__))


def dialect(name: str) -> Dialect | None:
    if name in dialect_names():
        importlib.import_module(f"{dialects.__name__}.{name}")
    return _dialects.get(name)


def op_names(dialect_name: str) -> list[str]:
    dialect(dialect_name)
    return [
        name for name, each in DEFINITIONS.items() if each and name.startswith(dialect_name + ".")
    ]


def groups(op: Op, items: Sequence[T]) -> dict[str, Sequence[T]]:
    """A declared op's operands, or their converted values, by the names of their groups."""
    definition = DEFINITIONS[op.name]
    assert definition, f"{op.name} is not declared"
    return definition.split_operands(op, items)


def constant_of(value: Value) -> Attribute | None:
    """The value's attribute, if a constant op defines it."""
    op = value.owner
    if type(op) is not Op:
        return None
    definition = DEFINITIONS[op.name]
    if not (definition and (held := definition.constant)):
        return None
    return op.properties.get(held) if isinstance(held, str) else held(op)
