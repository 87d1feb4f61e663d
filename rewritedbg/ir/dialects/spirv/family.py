"""Declares ops that differ only in their names."""

from typing import Any

from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects.spirv.folds import COMMUTATIVE, FOLDS
from rewritedbg.ir.registry import declare


def family(names: str, format: str | None, **fields: Any) -> None:
    """`names` go without `spirv.`; `fields` are those of an `OpDefinition`."""
    for name in names.split():
        folding: dict[str, Any] = {"fold": FOLDS.get(name), "commutative": name in COMMUTATIVE}
        declare(OpDefinition(f"spirv.{name}", format, **folding, **fields))
