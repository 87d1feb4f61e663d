"""`--convert-math-to-llvm`. Ops for which LLVM has no intrinsic, as `math.erf`, are left."""

from collections.abc import Callable, Sequence
from functools import partial

from rewritedbg.conversion import Conversion, Declined, Pattern, Rewriter, pattern, with_converter
from rewritedbg.ir import Attributes, Op, Type, Value
from rewritedbg.ir.attributes import FALSE, IntegerAttr
from rewritedbg.ir.dialects.llvm.types import ArrayType, StructType
from rewritedbg.ir.types import I32
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter
from rewritedbg.lowerings.llvm.elementwise import (
    by_rows,
    carried,
    one_to_one,
    replace_elementwise,
    require_llvm_floats,
)
from rewritedbg.lowerings.llvm.target import llvm_target
from rewritedbg.lowerings.passes import Option, Options, Pass

# An op goes by MLIR's class for it, which names its pattern: in lower case, the op's name.
_SAME_NAME = (
    "Ceil Floor Round RoundEven Trunc Sqrt Fma CopySign CtPop Exp Exp2 Log Log2 Log10"
    " Sin Cos Tan ASin ACos ATan ATan2 Sinh Cosh Tanh"
)
_INTRINSICS = {
    **{name: name.lower() for name in _SAME_NAME.split()},
    "AbsF": "fabs",
    "PowF": "pow",
    "FPowI": "powi",
}
_NEVER_POISON = [
    ("math.absi", "AbsI", "llvm.intr.abs", "is_int_min_poison"),
    ("math.ctlz", "CountLeadingZeros", "llvm.intr.ctlz", "is_zero_poison"),
    ("math.cttz", "CountTrailingZeros", "llvm.intr.cttz", "is_zero_poison"),
]
_FLOAT_CLASSES = {"IsNaN": 0b0000000011, "IsFinite": 0b0111111000}
"""Masks of LLVM's ten classes of float."""

_Formula = Callable[[Callable[..., Value], Value, Value], Value]
_FORMULAS: dict[str, _Formula] = {
    "ExpM1": lambda new, x, one: new("llvm.fsub", new("llvm.intr.exp", x), one),
    "Log1p": lambda new, x, one: new("llvm.intr.log", new("llvm.fadd", one, x)),
    "Rsqrt": lambda new, x, one: new("llvm.fdiv", one, new("llvm.intr.sqrt", x)),
}


def _create_like(op: Op, rewriter: Rewriter, type: Type, name: str, *operands: Value) -> Value:
    """A new op with the flags and attributes of an old one."""
    properties, attributes = carried(op, name)
    return rewriter.create(name, operands, [type], properties, attributes=attributes).result


def _lower_formula(
    formula: _Formula, op: Op, operands: Sequence[Value], rewriter: Rewriter
) -> None:
    require_llvm_floats(op, rewriter)

    def row(values: Sequence[Value], type: Type) -> Value:
        one = build.constant(rewriter, 1.0, type)
        return formula(partial(_create_like, op, rewriter, type), values[0], one)

    rewriter.replace(op, by_rows(rewriter, operands, rewriter.require_type(op.result.type), row))


def _lower_to_flagged(
    target: str, flags: Attributes, op: Op, operands: Sequence[Value], rewriter: Rewriter
) -> None:
    if isinstance(operands[0].type, ArrayType):
        raise Declined(f"MLIR 22 lowers '{op.name}' only on scalars and vectors of one dimension")
    replace_elementwise(op, operands, rewriter, target, flags)


def _lower_class_test(mask: int, op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    require_llvm_floats(op, rewriter)
    type, properties = rewriter.require_type(op.result.type), {"bit": IntegerAttr(mask, I32)}
    rewriter.replace_with_new(op, "llvm.intr.is.fpclass", operands, [type], properties)


@pattern("math.sincos", name="SincosOpLowering")
def _lower_sincos(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    require_llvm_floats(op, rewriter)
    pair = StructType((operands[0].type,) * 2)
    both = _create_like(op, rewriter, pair, "llvm.intr.sincos", *operands)
    rewriter.replace(op, [build.extract(rewriter, both, at) for at in (0, 1)])


def patterns(converter: LLVMTypeConverter, approximate_log1p: bool = True) -> list[Pattern]:
    found = [
        one_to_one(
            f"math.{name.lower()}",
            f"llvm.intr.{target}",
            f"{name}OpLowering",
            llvm_floats_only=True,
        )
        for name, target in _INTRINSICS.items()
    ]
    found += [
        Pattern(root, partial(_lower_to_flagged, target, {flag: FALSE}), f"{name}OpLowering")
        for root, name, target, flag in _NEVER_POISON
    ]
    found += [
        Pattern(f"math.{name.lower()}", partial(_lower_class_test, mask), f"{name}OpLowering")
        for name, mask in _FLOAT_CLASSES.items()
    ]
    found += [
        Pattern(f"math.{name.lower()}", partial(_lower_formula, formula), f"{name}OpLowering")
        for name, formula in _FORMULAS.items()
        if approximate_log1p or name != "Log1p"
    ]
    return with_converter(converter, [*found, _lower_sincos])


def _stages(_: Op, options: Options) -> list[Conversion]:
    return [Conversion(llvm_target(), patterns(LLVMTypeConverter(), options["approximate-log1p"]))]


PASS = Pass("convert-math-to-llvm", _stages, {"approximate-log1p": Option(True)})
