"""Asks an op's folder, and the folds that follow from its traits."""

from rewritedbg.ir.definition import Folded, InPlace, OpDefinition
from rewritedbg.ir.graph import Op
from rewritedbg.ir.registry import constant_of


def fold(op: Op, definition: OpDefinition) -> Folded:
    """What the op folds to. A constant is already as simple as it gets."""
    if definition.constant:
        return None
    if definition.fold and (folded := definition.fold(op)) is not None:
        return folded
    if definition.commutative and any(map(constant_of, op.operands[:-1])):
        constants_last = sorted(op.operands, key=lambda each: constant_of(each) is not None)
        if tuple(constants_last) != op.operands:
            return InPlace(constants_last)
    return None
