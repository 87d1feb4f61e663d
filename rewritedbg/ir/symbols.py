"""Finding ops by their symbol names."""

from rewritedbg.ir.attributes import StringAttr
from rewritedbg.ir.graph import Op
from rewritedbg.ir.registry import DEFINITIONS


def symbol_name(op: Op) -> str | None:
    name = op.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


def enclosing_table(op: Op) -> Op | None:
    """The nearest op around this one that is a symbol table, or may be one for all we know."""
    for parent in op.ancestors():
        definition = DEFINITIONS[parent.name]
        if definition.symbol_table if definition else len(parent.regions) == 1:
            return parent
    return None


def symbols_in(table: Op) -> dict[str, Op]:
    """The symbols directly in an op. Of two with one name, the later counts."""
    return {name: op for op in table.children() if (name := symbol_name(op)) is not None}
