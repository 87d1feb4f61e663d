"""Folds floating-point arithmetic."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from rewritedbg.ir.attributes import FloatAttr
from rewritedbg.ir.definition import Folded
from rewritedbg.ir.dialects.arith import ieee
from rewritedbg.ir.dialects.arith.flags import fastmath_flags
from rewritedbg.ir.dialects.arith.folds.evaluation import (
    Folder,
    binary_folder,
    constant_folder,
    same_operand,
)
from rewritedbg.ir.graph import Op

_binary = partial(binary_folder, FloatAttr)
_negate = constant_folder(FloatAttr, ieee.negate)
_multiply = _binary(ieee.multiply, identity=lambda b: b.value == 1)
_multiply_loosely = _binary(
    ieee.multiply, identity=lambda b: b.value == 1, absorbing=lambda b: b.value == 0
)


def _fold_negf(op: Op) -> Folded:
    inner = op.operands[0].defined_by("arith.negf")
    return inner.operands[0] if inner else _negate(op)


def _fold_mulf(op: Op) -> Folded:
    return _multiply_loosely(op) if {"nnan", "nsz"} <= fastmath_flags(op) else _multiply(op)


def _extreme(pick: Callable[..., Any], identity: float) -> Folder:
    skips_nan = math.isnan(identity)
    return _binary(
        partial(ieee.extreme, pick, skips_nan=skips_nan),
        identity=ieee.is_nan if skips_nan else lambda b: b.value == identity,
        simplify=same_operand,
    )


FOLDERS: dict[str, Folder] = {
    "arith.negf": _fold_negf,
    "arith.addf": _binary(ieee.add, identity=lambda b: b.value == 0 and ieee.is_negative(b)),
    "arith.subf": _binary(ieee.subtract, identity=lambda b: b.value == 0 and not b.bits),
    "arith.mulf": _fold_mulf,
    "arith.divf": _binary(ieee.divide, identity=lambda b: b.value == 1),
    "arith.remf": _binary(ieee.remainder),
    "arith.maximumf": _extreme(max, -math.inf),
    "arith.minimumf": _extreme(min, math.inf),
    "arith.maxnumf": _extreme(max, math.nan),
    "arith.minnumf": _extreme(min, math.nan),
}
