"""LLVM only divides toward zero, so the other roundings become more arith ops first."""

from collections.abc import Callable, Sequence
from functools import partial

from rewritedbg.conversion import Declined, Pattern, Rewriter
from rewritedbg.ir import Op, Value
from rewritedbg.ir.dialects import arith
from rewritedbg.ir.dialects.arith.folds.evaluation import everywhere
from rewritedbg.ir.types import I1, same_shape


class _Integers:
    """Builds arith ops on the type of one division."""

    def __init__(self, rewriter: Rewriter, like: Value) -> None:
        self.rewriter, self.type = rewriter, like.type

    def constant(self, number: int) -> Value:
        attribute = everywhere(number, self.type)
        if attribute is None:
            raise Declined(f"the expansion needs constants, and '{self.type}' has a dynamic shape")
        return arith.constant(self.rewriter, attribute, self.type)

    def apply(self, name: str, *operands: Value) -> Value:
        return self.rewriter.value(f"arith.{name}", operands, operands[-1].type)

    def compare(self, predicate: str, lhs: Value, rhs: Value) -> Value:
        properties = {"predicate": arith.INTEGER_PREDICATES[predicate]}
        return self.rewriter.value("arith.cmpi", (lhs, rhs), same_shape(lhs.type, I1), properties)

    def divide(self, a: Value, b: Value) -> tuple[Value, Value]:
        """The signed quotient, and whether it is inexact."""
        quotient = self.apply("divsi", a, b)
        return quotient, self.compare("ne", a, self.apply("muli", quotient, b))

    def compare_signs(self, predicate: str, a: Value, b: Value, zero: Value) -> Value:
        return self.compare(predicate, self.compare("slt", a, zero), self.compare("slt", b, zero))


def _unsigned_ceiling(build: _Integers, a: Value, b: Value) -> Value:
    """`a == 0 ? 0 : (a - 1) / b + 1`"""
    zero = build.constant(0)
    is_zero, one = build.compare("eq", a, zero), build.constant(1)
    quotient = build.apply("divui", build.apply("subi", a, one), b)
    return build.apply("select", is_zero, zero, build.apply("addi", quotient, one))


def _signed_ceiling(build: _Integers, a: Value, b: Value) -> Value:
    """One more than the quotient, if that is inexact and the signs agree."""
    zero, one = build.constant(0), build.constant(1)
    quotient, is_inexact = build.divide(a, b)
    is_low = build.apply("andi", is_inexact, build.compare_signs("eq", a, b, zero))
    return build.apply("select", is_low, build.apply("addi", quotient, one), quotient)


def _signed_floor(build: _Integers, a: Value, b: Value) -> Value:
    """One less than the quotient, if that is inexact and the signs differ."""
    quotient, is_inexact = build.divide(a, b)
    is_high = build.apply("andi", is_inexact, build.compare_signs("ne", a, b, build.constant(0)))
    # MLIR 22 zero-extends this -1 from 64 bits, which is wrong for wider types. So do we.
    lower = build.apply("addi", quotient, build.constant((1 << 64) - 1))
    return build.apply("select", is_high, lower, quotient)


def _expand(
    formula: Callable[[_Integers, Value, Value], Value],
    op: Op,
    _: Sequence[Sequence[Value]],
    rewriter: Rewriter,
) -> None:
    """The new ops take the unconverted operands, and are converted in their turn."""
    rewriter.replace(op, formula(_Integers(rewriter, op.result), *op.operands))


_EXPANSIONS = {
    "arith.ceildivsi": ("CeilDivSIOpConverter", _signed_ceiling),
    "arith.ceildivui": ("CeilDivUIOpConverter", _unsigned_ceiling),
    "arith.floordivsi": ("FloorDivSIOpConverter", _signed_floor),
}


def expansion_patterns() -> list[Pattern]:
    return [
        Pattern(root, partial(_expand, formula), name, one_to_n=True)
        for root, (name, formula) in _EXPANSIONS.items()
    ]
