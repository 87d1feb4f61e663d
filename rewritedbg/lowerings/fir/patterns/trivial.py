"""Ops that become one LLVM op, or their operand, or nothing."""

from rewritedbg.conversion import Declined
from rewritedbg.ir import Op
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.lowerings.fir.emitter import Emitter, family, lowering, not_implemented
from rewritedbg.lowerings.llvm import build

_MISSED = {
    **dict.fromkeys(("fir.emboxproc", "fir.unboxproc", "fir.boxproc_host"), "boxed-procedure"),
    "fir.select_type": "fir-polymorphic-op",
}


def _forward(op: Op, emit: Emitter) -> None:
    emit.replace(emit.operands[0])


def _erase(op: Op, emit: Emitter) -> None:
    emit.rewriter.erase(op)


def _zero(op: Op, emit: Emitter) -> None:
    emit.replace(build.zero(emit.rewriter, emit.result_type()))


def _erase_if_dead(op: Op, emit: Emitter) -> Declined | None:
    """LLVM has no shapes. The ops that take one must have been given its operands instead."""
    if user := next(iter(op.result.users), None):
        return Declined(
            f"op must be dead, but '{user.name}' still uses it; the pass cg-rewrite folds it into "
            "its users, and must run first"
        )
    emit.rewriter.erase(op)
    return None


def _refuse(op: Op, emit: Emitter) -> Declined:
    if missed := _MISSED.get(op.name):
        return Declined(f"it has no LLVM form; the pass {missed} rewrites it, and must run first")
    return not_implemented(f"the lowering of '{op.name}'")


@lowering("fir.undefined")
def lower_undefined(op: Op, emit: Emitter) -> None:
    if op.result.type is fir.DUMMY_SCOPE:
        emit.rewriter.erase(op)
    else:
        emit.replace(build.undef(emit.rewriter, emit.result_type()))


PATTERNS = [
    lower_undefined,
    *family(_zero, "fir.zero_bits", "fir.absent"),
    *family(_forward, "fir.no_reassoc", "fir.volatile_cast", "fircg.ext_declare"),
    *family(_erase, "fir.type_info", "fir.dt_entry", "fir.use_stmt"),
    *family(_erase, "fir.local", "fir.declare_reduction"),
    *family(_erase_if_dead, "fir.shape", "fir.shape_shift", "fir.shift", "fir.slice"),
    *family(_refuse, *_MISSED, "fir.end", "fir.global_len", "fir.len_param_index"),
]
