"""`--convert-func-to-llvm`."""

from rewritedbg.conversion import Conversion, Pattern, with_converter
from rewritedbg.ir import Op
from rewritedbg.ir.attributes import StringAttr
from rewritedbg.ir.dialects.builtin import MODULE
from rewritedbg.lowerings.core.func.calls import (
    lower_call,
    lower_call_indirect,
    lower_function_constant,
    lower_return,
)
from rewritedbg.lowerings.core.func.functions import lower_function
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter
from rewritedbg.lowerings.llvm.layout import index_width
from rewritedbg.lowerings.llvm.target import llvm_target
from rewritedbg.lowerings.passes import Option, Options, Pass


def patterns(converter: LLVMTypeConverter) -> list[Pattern]:
    return with_converter(
        converter,
        [lower_function, lower_call_indirect, lower_call, lower_function_constant, lower_return],
    )


def _stages(module: Op, options: Options) -> list[Conversion]:
    layout = module.attributes.get("llvm.data_layout")
    converter = LLVMTypeConverter(
        options["index-bitwidth"] or index_width(module),
        options["use-bare-ptr-memref-call-conv"],
        layout.value if isinstance(layout, StringAttr) else "",
    )
    return [Conversion(llvm_target(), patterns(converter))]


PASS = Pass(
    "convert-func-to-llvm",
    _stages,
    {"index-bitwidth": Option(0), "use-bare-ptr-memref-call-conv": Option(False)},
    anchor=MODULE,
)
