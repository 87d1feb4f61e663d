"""The folders of the math ops."""

import math
import sys
from collections.abc import Callable
from functools import cache, partial

from rewritedbg.ir.attributes import FloatAttr, IntegerAttr
from rewritedbg.ir.definition import Folded
from rewritedbg.ir.dialects.arith import ieee
from rewritedbg.ir.dialects.arith.folds.evaluation import (
    Folder,
    constant_folder,
    everywhere,
    uniform,
)
from rewritedbg.ir.graph import Op
from rewritedbg.ir.registry import constant_of

_of_floats = partial(constant_folder, FloatAttr)
_of_integers = partial(constant_folder, IntegerAttr)

_IN_C_LIBRARY = (
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 erf erfc"
    " round trunc"
)


@cache
def _c_function(name: str, width: int) -> Callable[..., int]:
    """A function of the C library, from bits to bits.

    MLIR folds by calling these. Their `float` forms do not always round as Python's doubles would.
    """
    import ctypes  # Slow to load, and seldom needed.

    real = ctypes.c_float if width == 32 else ctypes.c_double
    library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    function = library[name + "f" * (width == 32)]
    function.restype = type("Unconverted", (real,), {})  # A Python float would alter a NaN's bits.

    def call(*operands: int) -> int:
        arguments = (real.from_buffer_copy(n.to_bytes(width // 8, sys.byteorder)) for n in operands)
        return int.from_bytes(bytes(function(*arguments)), sys.byteorder)

    return call


def _call(name: str, *operands: FloatAttr) -> int | None:
    width = operands[0].type.width
    if width not in (32, 64):
        return None
    return _c_function(name, width)(*(each.bits for each in operands))


def _unless_negative(name: str, a: FloatAttr) -> int | None:
    return None if ieee.is_negative(a) else _call(name, a)


def _log1p(a: FloatAttr) -> int | None:
    return None if ieee.is_negative(a) and not a.value >= -1 else _call("log1p", a)


def _atan2(a: FloatAttr, b: FloatAttr) -> int | None:
    return _call("atan2", a, b) if a.value or b.value else a.type.format.encode(math.nan)


def _power(base: IntegerAttr, exponent: IntegerAttr) -> int | None:
    if exponent.signed < 0 and abs(base.signed) != 1:
        return 0 if base.value else None
    return int(pow(base.signed, abs(exponent.signed), 1 << base.type.width))


def _trailing_zeros(a: IntegerAttr) -> int:
    return (a.value & -a.value).bit_length() - 1 if a.value else a.type.width


def _classification(test: Callable[[FloatAttr], bool]) -> Folder:
    def fold(op: Op) -> Folded:
        scalar = uniform(constant_of(op.operands[0]), FloatAttr)
        return everywhere(test(scalar), op.result.type) if scalar else None

    return fold


FOLDERS: dict[str, Folder] = {
    **{f"math.{name}": _of_floats(partial(_call, name)) for name in _IN_C_LIBRARY.split()},
    **{
        f"math.{name}": _of_floats(partial(_unless_negative, name))
        for name in ("log", "log2", "log10", "sqrt")
    },
    "math.log1p": _of_floats(_log1p),
    "math.powf": _of_floats(partial(_call, "pow")),
    "math.atan2": _of_floats(_atan2),
    "math.absf": _of_floats(partial(ieee.with_sign, negative=False)),
    "math.copysign": _of_floats(lambda a, b: ieee.with_sign(a, ieee.is_negative(b))),
    "math.ceil": _of_floats(partial(ieee.to_integral, math.ceil)),
    "math.floor": _of_floats(partial(ieee.to_integral, math.floor)),
    "math.roundeven": _of_floats(partial(ieee.to_integral, round)),
    "math.isfinite": _classification(ieee.is_finite),
    "math.isinf": _classification(lambda a: abs(a.value) == math.inf),
    "math.isnan": _classification(ieee.is_nan),
    "math.isnormal": _classification(ieee.is_normal),
    "math.absi": _of_integers(lambda a: abs(a.signed)),
    "math.ctlz": _of_integers(lambda a: a.type.width - a.unsigned.bit_length()),
    "math.cttz": _of_integers(_trailing_zeros),
    "math.ctpop": _of_integers(lambda a: a.unsigned.bit_count()),
    "math.ipowi": _of_integers(_power),
}
