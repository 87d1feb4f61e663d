"""`--finalize-memref-to-llvm`: a memref becomes a struct that describes its buffer."""

from rewritedbg.conversion import Conversion, Pattern, with_converter
from rewritedbg.ir import Op
from rewritedbg.lowerings.core.memref import access, allocation, metadata, views
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter
from rewritedbg.lowerings.llvm.layout import index_width
from rewritedbg.lowerings.llvm.target import llvm_target
from rewritedbg.lowerings.passes import Option, Options, Pass


def patterns(
    converter: LLVMTypeConverter, aligned_alloc: bool = False, generic_functions: bool = False
) -> list[Pattern]:
    heap = allocation.Heap(aligned_alloc, generic_functions).patterns()
    listed = [*heap, *allocation.PATTERNS, *access.PATTERNS, *metadata.PATTERNS, *views.PATTERNS]
    return with_converter(converter, listed)


def _stages(op: Op, options: Options) -> list[Conversion]:
    converter = LLVMTypeConverter(options["index-bitwidth"] or index_width(op))
    listed = patterns(converter, options["use-aligned-alloc"], options["use-generic-functions"])
    return [Conversion(llvm_target().legal("func.func"), listed)]


PASS = Pass(
    "finalize-memref-to-llvm",
    _stages,
    {
        "index-bitwidth": Option(0),
        "use-aligned-alloc": Option(False),
        "use-generic-functions": Option(False),
    },
    anchor="builtin.module",
)
