"""The `llvm.intr` ops. Some have no custom syntax, in MLIR as here."""

from collections.abc import Mapping
from typing import Any

from rewritedbg.ir.attributes import IntegerAttr
from rewritedbg.ir.constraints import SIGNLESS, TypeRule, same_as
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects.llvm.attributes import ALIASING, FAST, FP_EXCEPTIONS, ROUNDING
from rewritedbg.ir.dialects.llvm.calls import BUNDLE_PROPERTIES, Bundles
from rewritedbg.ir.dialects.llvm.types import AGGREGATE, ANY, FLOATS, INTEGERS, POINTER
from rewritedbg.ir.properties import Property
from rewritedbg.ir.syntax.signature import ARGUMENT_ATTRIBUTES
from rewritedbg.ir.types import I1, I8


def _family(
    names: str,
    format: str | None,
    operands: Mapping[str, TypeRule],
    result: TypeRule = None,
    properties: Mapping[str, Property] | None = None,
    **more: Any,
) -> list[OpDefinition]:
    results = {"res": result} if result else {}
    return [
        OpDefinition(
            f"llvm.intr.{name}",
            format,
            operands=operands,
            results=results,
            properties=properties or {},
            **more,
        )
        for name in names.split()
    ]


def _like_calls(
    names: str, operands: list[TypeRule], result: TypeRule, properties: Mapping[str, Property]
) -> list[OpDefinition]:
    """Written as `(%a, %b) : (t, u) -> v`."""
    named = dict(zip("abc", operands, strict=False))
    listed = " , ".join(f"${name}" for name in named)
    format = f"( {listed} ) attr-dict : function-type(operands,results)"
    return _family(names, format, named, result, properties)


def _numbers(names: str) -> dict[str, Property]:
    return dict.fromkeys(names.split(), Property(IntegerAttr))


_SAME = same_as("res")
_COPY = {**_numbers("isVolatile"), **ALIASING, **ARGUMENT_ATTRIBUTES}
_EXCEPTIONS = {"fpExceptionBehavior": FP_EXCEPTIONS}
_CONSTRAINED_CAST = "$fpExceptionBehavior attr-dict : type($arg) to type($res)"

OPS = [
    *_like_calls(
        "exp exp2 exp10 log log2 log10 fabs ceil floor round roundeven trunc rint nearbyint sqrt"
        " sin cos tan asin acos atan sinh cosh tanh",
        [_SAME],
        FLOATS,
        FAST,
    ),
    *_like_calls("copysign pow atan2 maxnum minnum maximum minimum", [_SAME] * 2, FLOATS, FAST),
    *_like_calls("fma fmuladd", [_SAME] * 3, FLOATS, FAST),
    *_like_calls("powi ldexp", [FLOATS, SIGNLESS], ANY, FAST),
    *_like_calls("frexp sincos", [FLOATS], AGGREGATE, FAST),
    *_like_calls("lround llround lrint llrint", [FLOATS], ANY, {}),
    *_like_calls("bitreverse bswap ctpop", [_SAME], INTEGERS, {}),
    *_like_calls(
        "smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat",
        [_SAME] * 2,
        INTEGERS,
        {},
    ),
    *_like_calls("fshl fshr", [_SAME] * 3, INTEGERS, {}),
    *_like_calls("scmp ucmp", [INTEGERS, same_as("a")], INTEGERS, {}),
    *_family("ctlz cttz", None, {"in": _SAME}, INTEGERS, _numbers("is_zero_poison")),
    *_family("abs", None, {"in": INTEGERS}, ANY, _numbers("is_int_min_poison")),
    *_family("is.fpclass", None, {"in": FLOATS}, ANY, _numbers("bit")),
    *_family(
        " ".join(f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")),
        None,
        {"a": INTEGERS, "b": INTEGERS},
        AGGREGATE,
    ),
    *_family(
        " ".join(f"experimental.constrained.{name}" for name in ("fptrunc", "sitofp", "uitofp")),
        f"$arg $roundingmode {_CONSTRAINED_CAST}",
        {"arg": ANY},
        ANY,
        {"roundingmode": ROUNDING, **_EXCEPTIONS},
    ),
    *_family(
        "experimental.constrained.fpext",
        f"$arg {_CONSTRAINED_CAST}",
        {"arg": ANY},
        ANY,
        _EXCEPTIONS,
    ),
    *_family(
        "memcpy memmove", None, {"dst": POINTER, "src": POINTER, "len": SIGNLESS}, None, _COPY
    ),
    *_family("memset", None, {"dst": POINTER, "val": I8, "len": SIGNLESS}, None, _COPY),
    *_family("prefetch", None, {"addr": POINTER}, None, _numbers("rw hint cache")),
    *_family("stacksave", "attr-dict : type($res)", {}, POINTER),
    *_family(
        "stackrestore lifetime.start lifetime.end vastart vaend",
        "$ptr attr-dict : type($ptr)",
        {"ptr": POINTER},
    ),
    *_family("threadlocal.address", None, {"global": POINTER}, ANY),
    *_family("expect", "$a , $b attr-dict : type($res)", {"a": _SAME, "b": _SAME}, SIGNLESS),
    *_family("trap debugtrap", "attr-dict", {}),
    *_family(
        "assume",
        "$cond @bundles : type($cond) attr-dict",
        {"cond": I1, "bundles*": ANY},
        None,
        BUNDLE_PROPERTIES,
        directives={"bundles": Bundles()},
        hidden=list(BUNDLE_PROPERTIES),
    ),
]
