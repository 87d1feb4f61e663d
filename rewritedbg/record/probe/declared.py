"""Lists the ops that rewritedbg can print itself, for cpp/printing/declared.h."""

from rewritedbg.ir.registry import DEFINITIONS, dialect_names, op_names


def declared_ops() -> str:
    """A line for each op: its name, and then the properties that its syntax has a place for."""
    definitions = (DEFINITIONS[name] for each in sorted(dialect_names()) for name in op_names(each))
    return "\n".join(
        " ".join([each.name, *each.properties, *["operandSegmentSizes"] * each.has_segments])
        for each in definitions
        if each and each.format is not None
    )
