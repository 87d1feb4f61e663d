"""`--convert-spirv-to-llvm`. Patterns have the names of MLIR's own."""

from collections.abc import Sequence

from rewritedbg.conversion import Conversion, ConversionTarget, Pattern, with_converter
from rewritedbg.ir import Op
from rewritedbg.ir.dialects.builtin import MODULE
from rewritedbg.lowerings.passes import Option, Options, Pass, Stage, change
from rewritedbg.lowerings.spirv import (
    bindings,
    bit_fields,
    composites,
    control_flow,
    elementwise,
    groups,
    memory,
    structure,
)
from rewritedbg.lowerings.spirv.converter import CLIENT_APIS, SPIRVTypeConverter

_FAMILIES = (structure, elementwise, bit_fields, composites, memory, control_flow, groups)


def patterns(converter: SPIRVTypeConverter) -> list[Pattern]:
    return with_converter(converter, (each for family in _FAMILIES for each in family.PATTERNS))


def _stages(module: Op, options: Options) -> Sequence[Stage]:
    target = ConversionTarget().illegal("spirv").legal("llvm", MODULE)
    conversion = Conversion(target, patterns(SPIRVTypeConverter(options["client-api"])))
    if not bindings.has_bound_variables(module):
        return [conversion]
    remark = "descriptor sets and bindings move into the names of global variables"
    return [change(remark, bindings.encode_in_names), conversion]


PASS = Pass(
    "convert-spirv-to-llvm", _stages, {"client-api": Option("Unknown", CLIENT_APIS)}, anchor=MODULE
)
