"""Which of LLVM's passes get rid of which ops and types. These are guesses for a rerun to check."""

import re

from rewritedbg.lowerings.passes import PASSES

_BUFFERIZE = "one-shot-bufferize=bufferize-function-boundaries"

# Each pass with the ops, whole dialects and kinds of type that it removes. Earlier ones are tried
# first.
_REMOVES = {
    "expand-strided-metadata": "memref.subview memref.expand_shape memref.collapse_shape",
    "expand-realloc": "memref.realloc",
    "memref-expand": "memref.reshape memref.atomic_rmw",
    "arith-expand": "arith.ceildivsi arith.ceildivui arith.floordivsi arith.scaling_extf "
    "arith.scaling_truncf",
    "convert-math-to-funcs": "math.ipowi",
    "convert-math-to-libm": "math.erf math.erfc math.cbrt math.acosh math.asinh math.atanh",
    "math-expand-ops": "math.clampf",
    "convert-vector-to-scf": "vector.transfer_read vector.transfer_write vector.print",
    "cg-rewrite": "fir.array_coor fir.embox fir.rebox fir.declare fir.dummy_scope fir.shape "
    "fir.shape_shift fir.shift fir.slice",
    "cfg-conversion": "fir.do_loop fir.if fir.iterate_while fir.result",
    "fir-polymorphic-op": "fir.dispatch fir.select_type",
    "abstract-result": "fir.save_result",
    "character-conversion": "fir.char_convert",
    "boxed-procedure": "fir.emboxproc fir.unboxproc fir.boxproc_host !fir.boxproc",
    "array-value-copy": "fir.array_load fir.array_fetch fir.array_update fir.array_modify "
    "fir.array_access fir.array_amend fir.array_merge_store",
    "fir-assumed-rank-op": "fir.rebox_assumed_rank fir.is_assumed_size",
    "simplify-fir-operations": "fir.is_contiguous_box fir.box_total_elements fir.do_concurrent",
    "lower-repack-arrays": "fir.pack_array fir.unpack_array",
    "convert-hlfir-to-fir": "hlfir",
    _BUFFERIZE: "tensor bufferization.to_tensor bufferization.to_buffer",
    "convert-elementwise-to-linalg": "tensor",
    "convert-bufferization-to-memref": "bufferization",
    "convert-linalg-to-loops": "linalg",
    "lower-affine": "affine",
    "convert-scf-to-cf": "scf",
    "convert-vector-to-llvm": "vector",
    "convert-math-to-llvm": "math",
    "convert-complex-to-llvm": "complex",
    "convert-complex-to-standard": "complex",
    "convert-index-to-llvm": "index",
    "convert-arith-to-llvm": "arith",
    "finalize-memref-to-llvm": "memref",
    "convert-func-to-llvm": "func",
    "convert-cf-to-llvm": "cf",
    "convert-ub-to-llvm": "ub",
    "convert-spirv-to-llvm": "spirv",
}


def all_passes() -> list[str]:
    return [each.partition("=")[0] for each in _REMOVES]


def is_llvms(name: str) -> bool:
    return name in PASSES or name in all_passes()


def passes_for(subject: str) -> list[str]:
    """For an op's name, those that name it, and then those for its dialect."""
    keys = dict.fromkeys([subject, subject.partition(".")[0]])
    return [name for key in keys for name, removes in _REMOVES.items() if key in removes.split()]


def takes_dialect(name: str, op: str) -> bool:
    """Whether a pass removes all the ops of an op's dialect, and so leaves none for another."""
    return op.partition(".")[0] in _REMOVES[name].split()


def ends_in_llvm(name: str) -> bool:
    """Whether a pass makes LLVM ops, and so nothing that another pass must lower."""
    return re.search(r"-to-(llvm|nvvm|rocdl)", name) is not None
