"""The declarations of the math ops."""

from collections.abc import Iterator

from rewritedbg.ir.constraints import Constraint, bool_like, same_as
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects.arith.checks import FLOAT_LIKE, INTEGER_LIKE, shapes_differ
from rewritedbg.ir.dialects.arith.flags import FASTMATH, FASTMATH_SYNTAX
from rewritedbg.ir.dialects.arith.ops import Modifiers, same_type_op
from rewritedbg.ir.graph import Op

_FAST: Modifiers = {"fastmath": FASTMATH}
_SAME_TYPE: list[tuple[str, str, Constraint, Modifiers]] = [
    ("absf sqrt rsqrt cbrt ceil floor round roundeven trunc", "operand", FLOAT_LIKE, _FAST),
    ("sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh", "operand", FLOAT_LIKE, _FAST),
    ("exp exp2 expm1 log log2 log10 log1p erf erfc", "operand", FLOAT_LIKE, _FAST),
    ("atan2 copysign powf", "lhs rhs", FLOAT_LIKE, _FAST),
    ("fma", "a b c", FLOAT_LIKE, _FAST),
    ("absi ctlz cttz ctpop", "operand", INTEGER_LIKE, {}),
    ("ipowi", "lhs rhs", INTEGER_LIKE, {}),
]


def _verify_exponent(op: Op) -> str | None:
    base, exponent = op.operand_types
    if shapes_differ(base, exponent):
        return f"needs a base and an exponent of one shape, but has '{base}' and '{exponent}'"
    return None


def definitions() -> Iterator[OpDefinition]:
    for names, operands, rule, modifiers in _SAME_TYPE:
        for name in names.split():
            yield same_type_op(f"math.{name}", operands, rule, modifiers)
    for name in ("isfinite", "isinf", "isnan", "isnormal"):
        yield OpDefinition(
            f"math.{name}",
            "$operand attr-dict : type($operand)",
            operands={"operand": FLOAT_LIKE},
            results={"result": bool_like("operand")},
            properties=_FAST,
        )
    yield OpDefinition(
        "math.clampf",
        f"$value to _ [ $min , $max ] {FASTMATH_SYNTAX} attr-dict : type($result)",
        operands=dict.fromkeys(("value", "min", "max"), same_as("result")),
        results={"result": FLOAT_LIKE},
        properties=_FAST,
    )
    yield OpDefinition(
        "math.sincos",
        f"$operand {FASTMATH_SYNTAX} attr-dict : type($operand)",
        operands={"operand": FLOAT_LIKE},
        results=dict.fromkeys(("sin", "cos"), same_as("operand")),
        properties=_FAST,
        result_names=lambda _: ["sin", "cos"],
    )
    yield OpDefinition(
        "math.fpowi",
        f"$lhs , $rhs {FASTMATH_SYNTAX} attr-dict : type($lhs) , type($rhs)",
        operands={"lhs": FLOAT_LIKE, "rhs": INTEGER_LIKE},
        results={"result": same_as("lhs")},
        properties=_FAST,
        verify=_verify_exponent,
    )
