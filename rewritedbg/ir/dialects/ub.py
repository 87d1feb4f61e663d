"""Undefined behaviour: poison values and unreachable code."""

from rewritedbg.ir.attributes import OpaqueAttr
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.graph import Attributes
from rewritedbg.ir.interning import Attribute, Type
from rewritedbg.ir.properties import Property
from rewritedbg.ir.registry import Dialect, declare

POISON = OpaqueAttr("#ub.poison")


def make_constant(value: Attribute, type: Type) -> tuple[str, Attributes] | None:
    return ("ub.poison", {"value": value}) if value is POISON else None


declare(
    Dialect("ub", complete=True, make_constant=make_constant),
    OpDefinition(
        "ub.poison",
        "attr-dict (? < $value^ > ?) : type($result)",
        results={"result": None},
        properties={"value": Property(OpaqueAttr, default=POISON)},
        constant="value",
    ),
    OpDefinition("ub.unreachable", "attr-dict", terminator=True),
)
