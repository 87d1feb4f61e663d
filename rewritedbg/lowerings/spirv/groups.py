"""Barriers and group reductions, which become calls of SPIR-V's built-in functions."""

from collections.abc import Sequence

from rewritedbg.conversion import Declined, Rewriter
from rewritedbg.ir import Op, Type, Value
from rewritedbg.ir.attributes import UNIT
from rewritedbg.ir.dialects.llvm.attributes import CALLING_CONVENTION
from rewritedbg.ir.dialects.llvm.types import VOID, LLVMFunctionType
from rewritedbg.ir.dialects.spirv.enums import GROUP_OPERATION, MEMORY_SEMANTICS, SCOPE
from rewritedbg.ir.types import F16, F32, F64, I1, I8, I16, I32, I64
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.spirv.family import family

BARRIERS = {
    "ControlBarrier": "ControlBarrier",
    "INTEL.ControlBarrierArrive": "ControlBarrierArriveINTEL",
    "INTEL.ControlBarrierWait": "ControlBarrierWaitINTEL",
}
_UNIFORM = ("IAdd", "FAdd", "SMin", "UMin", "FMin", "SMax", "UMax", "FMax")
_BITWISE = [kind + each for kind in ("Bitwise", "Logical") for each in ("And", "Or", "Xor")]
REDUCTIONS = [
    *(f"Group{each}" for each in _UNIFORM),
    *(f"GroupNonUniform{each}" for each in (*_UNIFORM, "IMul", "FMul", *_BITWISE)),
]

_ENUMS = {
    "execution_scope": SCOPE,
    "memory_scope": SCOPE,
    "memory_semantics": MEMORY_SEMANTICS,
    "group_operation": GROUP_OPERATION,
}
# The Itanium ABI's codes. MLIR takes every integer for unsigned here, even in `SMin`.
_CODES: dict[Type, str] = {
    I1: "b",
    I8: "c",
    I16: "t",
    I32: "j",
    I64: "m",
    F16: "Dh",
    F32: "f",
    F64: "d",
}
_CONVENTION = {
    "CConv": CALLING_CONVENTION.cases["spir_funccc"],
    **dict.fromkeys(("convergent", "no_unwind", "will_return"), UNIT),
}


def lower_barrier(builtin: str, op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    _replace_with_call(op, builtin, [], operands, VOID, rewriter)


def lower_reduction(
    builtin: str, op: Op, operands: Sequence[Value], rewriter: Rewriter
) -> Declined | None:
    type = op.result.type
    converted = rewriter.require_type(type)
    if converted not in _CODES:
        return Declined(f"only a reduction of scalars is lowered, and this is of '{type}'")
    # As in MLIR, the call keeps the unconverted type, and a cluster size is always an `i32`.
    types = [converted, I32][: len(operands)]
    _replace_with_call(op, builtin, types, operands, type, rewriter)
    return None


def _replace_with_call(
    op: Op,
    builtin: str,
    types: Sequence[Type],
    operands: Sequence[Value],
    result: Type,
    rewriter: Rewriter,
) -> None:
    """The call's arguments are the op's enumerations, as numbers, and then its operands."""
    numbers = [
        enum.number(op.properties[key]) for key, enum in _ENUMS.items() if key in op.properties
    ]
    name = f"__spirv_{builtin}"
    name = f"_Z{len(name)}{name}{'i' * len(numbers)}{''.join(_CODES[each] for each in types)}"
    # A `gpu.module` holds symbols too, but is not declared here.
    module = next(each for each in op.ancestors() if each.name.endswith(".module"))
    if rewriter.find_symbol(module, name, "llvm.func") is None:
        type = LLVMFunctionType(result, (*[I32] * len(numbers), *types))
        with build.at_start_of(rewriter, module):
            build.function(rewriter, name, type, _CONVENTION)
    arguments = [*(build.constant(rewriter, number, I32) for number in numbers), *operands]
    call = build.call(rewriter, name, arguments, op.result_types, _CONVENTION)
    rewriter.replace(op, call.results)


PATTERNS = [
    *family("ControlBarrierPattern", lower_barrier, BARRIERS),
    *family("GroupReducePattern", lower_reduction, {name: name for name in REDUCTIONS}),
]
