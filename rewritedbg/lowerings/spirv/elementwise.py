"""Arithmetic, logic, comparisons, shifts, casts and GLSL's functions.

Where a pattern here takes `op.operands` and not the converted ones, so does MLIR's. With a signed
or unsigned integer type both then build an op that does not verify.
"""

from collections.abc import Sequence

from rewritedbg.conversion import Declined, Rewriter, pattern
from rewritedbg.ir import Op, Value
from rewritedbg.ir.dialects.llvm.types import PointerType
from rewritedbg.ir.dialects.spirv.rules import element_width
from rewritedbg.ir.types import element_type
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.llvm.elementwise import carried, replace_elementwise
from rewritedbg.lowerings.spirv.family import family

DIRECT = {
    "IAdd": "llvm.add",
    "ISub": "llvm.sub",
    "IMul": "llvm.mul",
    "SDiv": "llvm.sdiv",
    "SRem": "llvm.srem",
    "UDiv": "llvm.udiv",
    "UMod": "llvm.urem",
    "FAdd": "llvm.fadd",
    "FSub": "llvm.fsub",
    "FMul": "llvm.fmul",
    "FDiv": "llvm.fdiv",
    "FRem": "llvm.frem",
    "FNegate": "llvm.fneg",
    "BitCount": "llvm.intr.ctpop",
    "BitReverse": "llvm.intr.bitreverse",
    "BitwiseAnd": "llvm.and",
    "BitwiseOr": "llvm.or",
    "BitwiseXor": "llvm.xor",
    "LogicalAnd": "llvm.and",
    "LogicalOr": "llvm.or",
    "ConvertFToS": "llvm.fptosi",
    "ConvertFToU": "llvm.fptoui",
    "ConvertSToF": "llvm.sitofp",
    "ConvertUToF": "llvm.uitofp",
    "GL.Ceil": "llvm.intr.ceil",
    "GL.Cos": "llvm.intr.cos",
    "GL.Exp": "llvm.intr.exp",
    "GL.FAbs": "llvm.intr.fabs",
    "GL.Floor": "llvm.intr.floor",
    "GL.FMax": "llvm.intr.maxnum",
    "GL.FMin": "llvm.intr.minnum",
    "GL.Log": "llvm.intr.log",
    "GL.Sin": "llvm.intr.sin",
    "GL.SMax": "llvm.intr.smax",
    "GL.SMin": "llvm.intr.smin",
    "GL.Sqrt": "llvm.intr.sqrt",
    "Select": "llvm.select",
    "Undef": "llvm.mlir.undef",
}
_ORDERINGS = {
    "GreaterThan": "gt",
    "GreaterThanEqual": "ge",
    "LessThan": "lt",
    "LessThanEqual": "le",
}
_EQUALITIES = {"Equal": "eq", "NotEqual": "ne"}
INTEGER_PREDICATES = {
    **{kind + name: word for kind in ("I", "Logical") for name, word in _EQUALITIES.items()},
    **{sign + name: sign.lower() + word for sign in "SU" for name, word in _ORDERINGS.items()},
}
FLOAT_PREDICATES = {
    f"F{kind}{name}": kind[0].lower() + word
    for kind in ("Ord", "Unord")
    for name, word in (_EQUALITIES | _ORDERINGS).items()
}
RESIZES = {
    "FConvert": ("llvm.fpext", "llvm.fptrunc"),
    "SConvert": ("llvm.sext", "llvm.trunc"),
    "UConvert": ("llvm.zext", "llvm.trunc"),
}
SHIFTS = {
    "ShiftLeftLogical": "llvm.shl",
    "ShiftRightArithmetic": "llvm.ashr",
    "ShiftRightLogical": "llvm.lshr",
}


def lower_directly(target: str, op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    replace_elementwise(op, operands, rewriter, target, *carried(op, target))


def lower_integer_comparison(
    predicate: str, op: Op, _: Sequence[Value], rewriter: Rewriter
) -> None:
    rewriter.replace(op, build.icmp(rewriter, predicate, op.operands[0], op.operands[1]))


def lower_float_comparison(predicate: str, op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    rewriter.replace(op, build.fcmp(rewriter, predicate, op.operands[0], op.operands[1]))


def lower_resize(
    targets: tuple[str, str], op: Op, operands: Sequence[Value], rewriter: Rewriter
) -> None:
    extend, truncate = targets
    widens = element_width(op.operands[0].type) < element_width(op.result.type)
    replace_elementwise(op, operands, rewriter, extend if widens else truncate)


def lower_shift(
    target: str, op: Op, operands: Sequence[Value], rewriter: Rewriter
) -> Declined | None:
    """LLVM shifts by an amount of the base's own type."""
    base, amount = operands
    written = op.operands[1].type
    if element_width(written) > element_width(base.type):
        return Declined(
            f"the shift amount, '{written}', is wider than the base, '{op.result.type}'; "
            "the pattern only widens an amount"
        )
    if amount.type is not base.type:
        is_unsigned = getattr(element_type(written), "sign", "") == "u"
        amount = rewriter.value("llvm.zext" if is_unsigned else "llvm.sext", [amount], base.type)
    rewriter.replace(op, build.binary(rewriter, target, base, amount))
    return None


def lower_not(target: str, op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    type = rewriter.require_type(op.result.type)
    ones = build.constant(rewriter, -1, type)
    rewriter.replace_with_new(op, target, [op.operands[0], ones], [type])


@pattern("spirv.GL.InverseSqrt", name="InverseSqrtPattern")
def lower_inverse_sqrt(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    type = rewriter.require_type(op.result.type)
    one = build.constant(rewriter, 1.0, type)
    root = rewriter.value("llvm.intr.sqrt", op.operands, type)
    rewriter.replace(op, build.binary(rewriter, "llvm.fdiv", one, root))


@pattern("spirv.GL.Tan", name="TanPattern")
def lower_tan(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    replace_elementwise(op, operands, rewriter, "llvm.intr.tan")


@pattern("spirv.GL.Tanh", name="TanhPattern")
def lower_tanh(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    replace_elementwise(op, operands, rewriter, "llvm.intr.tanh")


@pattern("spirv.Bitcast", name="BitcastConversionPattern")
def lower_bitcast(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    if isinstance(rewriter.require_type(op.result.type), PointerType):
        rewriter.replace(op, operands)  # LLVM's pointers have no pointee to change.
    else:
        lower_directly("llvm.bitcast", op, operands, rewriter)


PATTERNS = [
    *family("DirectConversionPattern", lower_directly, DIRECT),
    *family("IComparePattern", lower_integer_comparison, INTEGER_PREDICATES),
    *family("FComparePattern", lower_float_comparison, FLOAT_PREDICATES),
    *family("IndirectCastPattern", lower_resize, RESIZES),
    *family("ShiftPattern", lower_shift, SHIFTS),
    *family("NotPattern", lower_not, {"Not": "llvm.xor", "LogicalNot": "llvm.xor"}),
    lower_inverse_sqrt,
    lower_tan,
    lower_tanh,
    lower_bitcast,
]
