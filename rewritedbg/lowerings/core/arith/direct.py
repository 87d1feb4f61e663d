"""The arith ops that become one LLVM op, or none. Patterns have the names they have in MLIR."""

from collections.abc import Sequence
from functools import partial

from rewritedbg.conversion import Declined, Pattern, Rewriter, pattern
from rewritedbg.ir import Op, Value
from rewritedbg.ir.dialects import arith
from rewritedbg.ir.dialects.arith.checks import element_width
from rewritedbg.ir.dialects.llvm.attributes import FP_EXCEPTIONS, ROUNDING
from rewritedbg.ir.types import I1, element_type
from rewritedbg.lowerings.llvm.elementwise import (
    carried,
    one_to_one,
    replace_elementwise,
    require_llvm_floats,
)

# A key is MLIR's class for the op: in lower case, the op's name.
_ON_ANY_BITS = {
    "Constant": "mlir.constant",
    "AddI": "add",
    "SubI": "sub",
    "MulI": "mul",
    "DivSI": "sdiv",
    "DivUI": "udiv",
    "RemSI": "srem",
    "RemUI": "urem",
    "AndI": "and",
    "OrI": "or",
    "XOrI": "xor",
    "ShLI": "shl",
    "ShRSI": "ashr",
    "ShRUI": "lshr",
    "MaxSI": "intr.smax",
    "MaxUI": "intr.umax",
    "MinSI": "intr.smin",
    "MinUI": "intr.umin",
    "ExtSI": "sext",
    "ExtUI": "zext",
    "TruncI": "trunc",
    "SIToFP": "sitofp",
    "Bitcast": "bitcast",
    "Select": "select",
}
_ON_LLVM_FLOATS = {
    "AddF": "fadd",
    "SubF": "fsub",
    "MulF": "fmul",
    "DivF": "fdiv",
    "RemF": "frem",
    "NegF": "fneg",
    "MaximumF": "intr.maximum",
    "MaxNumF": "intr.maxnum",
    "MinimumF": "intr.minimum",
    "MinNumF": "intr.minnum",
    "ExtF": "fpext",
    "FPToSI": "fptosi",
    "FPToUI": "fptoui",
    "UIToFP": "uitofp",
}
_ROUNDING = {
    arith.ROUNDING_MODES[ours]: ROUNDING.cases[llvms]
    for ours, llvms in {
        "to_nearest_even": "tonearest",
        "to_nearest_away": "tonearestaway",
        "toward_zero": "towardzero",
        "downward": "downward",
        "upward": "upward",
    }.items()
}


@pattern("arith.bitcast", name="IdentityBitcastLowering", benefit=10)
def _drop_bitcast(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> Declined | None:
    source, target = operands[0].type, rewriter.require_type(op.result.type)
    if source is not target:
        return Declined(f"the types still differ once converted: '{source}' and '{target}'")
    rewriter.replace(op, operands)
    return None


@pattern("arith.truncf", name="TruncFOpLowering")
def _lower_truncf(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> Declined | None:
    if "roundingmode" in op.properties:
        return Declined("it has a rounding mode, which 'llvm.fptrunc' cannot honour")
    require_llvm_floats(op, rewriter)
    replace_elementwise(op, operands, rewriter, "llvm.fptrunc", *carried(op, "llvm.fptrunc"))
    return None


@pattern("arith.truncf", name="ConstrainedTruncFOpLowering")
def _lower_rounding_truncf(
    op: Op, operands: Sequence[Value], rewriter: Rewriter
) -> Declined | None:
    if "roundingmode" not in op.properties:
        return Declined("it has no rounding mode")
    require_llvm_floats(op, rewriter)
    target = "llvm.intr.experimental.constrained.fptrunc"
    properties = {
        "roundingmode": _ROUNDING[op.properties["roundingmode"]],
        "fpExceptionBehavior": FP_EXCEPTIONS.cases["ignore"],
    }
    replace_elementwise(op, operands, rewriter, target, properties, carried(op, target)[1])
    return None


def _lower_index_cast(
    extension: str, op: Op, operands: Sequence[Value], rewriter: Rewriter
) -> None:
    """Once `index` is an integer, the cast widens, narrows or does nothing."""
    source, target = (
        element_width(rewriter.require_type(element_type(each.type)))
        for each in (op.operands[0], op.result)
    )
    if source == target:
        rewriter.replace(op, operands)
    else:
        replace_elementwise(op, operands, rewriter, extension if source < target else "llvm.trunc")


def _lower_comparison(target: str, op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    """Both dialects number their predicates alike. MLIR drops any other attributes."""
    require_llvm_floats(op, rewriter)
    replace_elementwise(op, operands, rewriter, target, carried(op, target)[0])


@pattern("arith.select", name="SelectOpOneToNLowering", one_to_n=True)
def _split_select(
    op: Op, operands: Sequence[Sequence[Value]], rewriter: Rewriter
) -> Declined | None:
    """A select for each of the values that stand for one."""
    condition, (_, chosen, others) = op.operands[0], operands
    if len(chosen) == 1:
        return Declined("the type converts to one type, so there is nothing to split")
    if condition.type is not I1:
        return Declined(f"only a select on 'i1' can be split, not one on '{condition.type}'")
    pairs = zip(chosen, others, strict=True)
    rewriter.replace(op, [[rewriter.value(op.name, (condition, a, b), a.type) for a, b in pairs]])
    return None


def direct_patterns() -> list[Pattern]:
    tabled = [
        one_to_one(
            f"arith.{source.lower()}",
            f"llvm.{target}",
            f"{source}OpLowering",
            llvm_floats_only=source in _ON_LLVM_FLOATS,
        )
        for source, target in (_ON_ANY_BITS | _ON_LLVM_FLOATS).items()
    ]
    return [
        _drop_bitcast,
        *tabled,
        _split_select,
        _lower_truncf,
        _lower_rounding_truncf,
        Pattern("arith.cmpi", partial(_lower_comparison, "llvm.icmp"), "CmpIOpLowering"),
        Pattern("arith.cmpf", partial(_lower_comparison, "llvm.fcmp"), "CmpFOpLowering"),
        Pattern(
            "arith.index_cast", partial(_lower_index_cast, "llvm.sext"), "IndexCastOpSILowering"
        ),
        Pattern(
            "arith.index_castui", partial(_lower_index_cast, "llvm.zext"), "IndexCastOpUILowering"
        ),
    ]
