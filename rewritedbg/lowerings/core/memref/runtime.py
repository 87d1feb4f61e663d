"""The functions that lowered code calls, declared when they are first needed."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from rewritedbg.conversion import Rewriter
from rewritedbg.ir import Op, Type
from rewritedbg.ir.dialects.builtin import MODULE
from rewritedbg.ir.dialects.llvm.types import VOID
from rewritedbg.lowerings.llvm import build

_GENERIC_NAMES = {
    "malloc": "_mlir_memref_to_llvm_alloc",
    "aligned_alloc": "_mlir_memref_to_llvm_aligned_alloc",
    "free": "_mlir_memref_to_llvm_free",
}


class Runtime:
    def __init__(self, generic_functions: bool = False, avoids_clashes: bool = False) -> None:
        """With `avoids_clashes`, a `func.func` named `malloc` makes the new one `malloc_0`."""
        self._names = _GENERIC_NAMES if generic_functions else {}
        self._avoids_clashes = avoids_clashes
        self._suffixes: defaultdict[Op, count[int]] = defaultdict(count)

    def function(
        self, rewriter: Rewriter, op: Op, name: str, inputs: Sequence[Type], result: Type = VOID
    ) -> Op:
        """In the nearest module around `op`, which may be a device's."""
        module = next(each for each in op.ancestors() if each.name in (MODULE, "gpu.module"))
        name = wanted = self._names.get(name, name)
        if self._avoids_clashes and not rewriter.find_symbol(module, name, "llvm.func"):
            while rewriter.find_symbol(module, name):
                name = f"{wanted}_{next(self._suffixes[module])}"
        return build.runtime_function(rewriter, module, name, inputs, result)
