"""MLIR's IR: the graph, types and attributes, declared ops, and their text."""

from rewritedbg.ir.graph import Attributes, Block, Location, Module, Op, Region, Value
from rewritedbg.ir.interning import Attribute, Type

__all__ = [
    "Attribute",
    "Attributes",
    "Block",
    "Location",
    "Module",
    "Op",
    "Region",
    "Type",
    "Value",
]
