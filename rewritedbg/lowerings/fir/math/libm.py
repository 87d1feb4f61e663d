"""The math ops that have no LLVM intrinsic become calls of the C library."""

from collections.abc import Sequence

from rewritedbg.conversion import Declined, Pattern, Rewriter
from rewritedbg.ir import Op, Value
from rewritedbg.ir.attributes import UNIT, StringAttr, SymbolRefAttr
from rewritedbg.ir.symbols import enclosing_table
from rewritedbg.ir.types import F16, F32, F64, FloatType, FunctionType

_SAME_NAME = (
    "acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor fma "
    "log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc"
)
_FUNCTIONS = {name: name for name in _SAME_NAME.split()} | {"absf": "fabs", "powf": "pow"}
_SUFFIXES = {F32: "f", F64: ""}
_HALVES = (F16, FloatType("bf16"))


def _promote(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> Declined | None:
    if op.result.type not in _HALVES:
        return Declined(f"only 16-bit floats are computed as f32, and this is '{op.result.type}'")
    widened = [rewriter.value("arith.extf", [each], F32) for each in op.operands]
    computed = rewriter.value(op.name, widened, F32)
    rewriter.replace_with_new(op, "arith.truncf", [computed], op.result_types)
    return None


def _call(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> Declined | None:
    type, module = op.result.type, enclosing_table(op)
    if not (isinstance(type, FloatType) and type in _SUFFIXES and module):
        return Declined(f"the C library is called for f32 and f64 only, and this is '{type}'")
    name = _FUNCTIONS[op.name.removeprefix("math.")] + _SUFFIXES[type]
    if rewriter.find_symbol(module, name) is None:
        declaration = {
            "sym_name": StringAttr(name),
            "function_type": FunctionType(op.operand_types, op.result_types),
            "sym_visibility": StringAttr("private"),
        }
        rewriter.insert_at_start(module.regions[0].entry)
        rewriter.create(
            "func.func", (), (), declaration, attributes={"llvm.readnone": UNIT}, regions=1
        )
        rewriter.insert_before(op)
    rewriter.replace_with_new(op, "func.call", op.operands, [type], {"callee": SymbolRefAttr(name)})
    return None


def patterns() -> list[Pattern]:
    return [
        Pattern(f"math.{name}", rewrite, f"{name}_{how}")
        for name in _FUNCTIONS
        for how, rewrite in (("through_f32", _promote), ("to_libm", _call))
    ]
