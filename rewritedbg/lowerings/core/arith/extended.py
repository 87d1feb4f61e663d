"""Sums and products that also give their carry or their high half."""

from collections.abc import Sequence
from functools import partial

from rewritedbg.conversion import Declined, Pattern, Rewriter
from rewritedbg.ir import Op, Value
from rewritedbg.ir.dialects.arith.checks import element_width
from rewritedbg.ir.dialects.llvm.types import ArrayType, StructType
from rewritedbg.ir.types import IntegerType, VectorType
from rewritedbg.lowerings.llvm import build


def _require_one_row(op: Op, operand: Value) -> None:
    if isinstance(operand.type, ArrayType):
        raise Declined(f"vectors of several dimensions are not unrolled for '{op.name}'")


def _lower_addition(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    _require_one_row(op, operands[0])
    total, carry = op.result_types
    pair = StructType((total, rewriter.require_type(carry)))
    both = rewriter.value("llvm.intr.uadd.with.overflow", operands, pair)
    rewriter.replace(op, [build.extract(rewriter, both, at) for at in (0, 1)])


def _lower_product(extension: str, op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    """Multiply at twice the width, and cut the product in two."""
    _require_one_row(op, operands[0])
    narrow = operands[0].type
    width = element_width(narrow)
    double = IntegerType(2 * width)
    wide = VectorType(narrow.shape, double) if isinstance(narrow, VectorType) else double
    lhs, rhs = (rewriter.value(extension, [each], wide) for each in operands)
    product = build.binary(rewriter, "llvm.mul", lhs, rhs)
    low = rewriter.value("llvm.trunc", [product], narrow)
    shifted = build.binary(rewriter, "llvm.lshr", product, build.constant(rewriter, width, wide))
    rewriter.replace(op, [low, rewriter.value("llvm.trunc", [shifted], narrow)])


def extended_patterns() -> list[Pattern]:
    return [
        Pattern("arith.addui_extended", _lower_addition, "AddUIExtendedOpLowering"),
        Pattern(
            "arith.mulsi_extended", partial(_lower_product, "llvm.sext"), "MulSIExtendedOpLowering"
        ),
        Pattern(
            "arith.mului_extended", partial(_lower_product, "llvm.zext"), "MulUIExtendedOpLowering"
        ),
    ]
