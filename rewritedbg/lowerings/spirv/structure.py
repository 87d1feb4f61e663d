"""Modules, functions, entry points and execution modes."""

from collections.abc import Sequence

from rewritedbg.conversion import Rewriter, SignatureConversion, pattern
from rewritedbg.ir import Attributes, Op, Value
from rewritedbg.ir.attributes import UNIT, ArrayAttr, StringAttr, SymbolRefAttr
from rewritedbg.ir.dialects.builtin import MODULE
from rewritedbg.ir.dialects.func import function_type
from rewritedbg.ir.dialects.llvm.types import ArrayType, StructType
from rewritedbg.ir.dialects.spirv.enums import EXECUTION_MODE, FUNCTION_CONTROL
from rewritedbg.ir.dialects.spirv.rules import numbers_in
from rewritedbg.ir.symbols import symbol_name
from rewritedbg.ir.types import I32
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.llvm.converter import converter_of

# A control of several bits gets nothing, as in MLIR.
_CONTROLS: dict[str, Attributes] = {
    "Inline": {"always_inline": UNIT},
    "DontInline": {"no_inline": UNIT},
    "Pure": {"passthrough": ArrayAttr((StringAttr("readonly"),))},
    "Const": {"passthrough": ArrayAttr((StringAttr("readnone"),))},
}


@pattern("spirv.module", name="ModuleConversionPattern")
def lower_module(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    named = {"sym_name": name} if (name := op.get("sym_name")) else {}
    module = rewriter.create(MODULE, properties=named, regions=1)
    rewriter.move_blocks(op.regions[0], module.regions[0])
    rewriter.erase(op)


@pattern("spirv.func", name="FuncConversionPattern")
def lower_function(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    converter, type = converter_of(rewriter), function_type(op)
    control = _CONTROLS.get(FUNCTION_CONTROL.word(op.properties["function_control"]), {})
    new = build.function(rewriter, symbol_name(op) or "", converter.function_type(type), control)
    rewriter.move_blocks(op.regions[0], new.regions[0])
    signature = SignatureConversion(converter.argument_types(type.inputs))
    rewriter.convert_region_types(new.regions[0], signature)
    rewriter.erase(op)


@pattern("spirv.EntryPoint", name="ErasePattern<EntryPoint>")
def erase_entry_point(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    rewriter.erase(op)


@pattern("spirv.ExecutionMode", name="ExecutionModePattern")
def lower_execution_mode(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    """A constant global with the mode's number and values, which a runtime finds by its name."""
    module, function = build.module_of(op), op.properties["fn"]
    assert isinstance(function, SymbolRefAttr)
    mode = EXECUTION_MODE.number(op.properties["execution_mode"])
    values = numbers_in(op.properties["values"])
    prefix = "" if (owner := symbol_name(module)) is None else f"_{owner}"
    name = StringAttr(f"__spv_{prefix}_{function.name}_execution_mode_info_{mode}")
    type = StructType((I32, ArrayType(I32, len(values))) if values else (I32,))
    with build.at_start_of(rewriter, module):
        properties = {"sym_name": name, "global_type": type, "constant": UNIT}
        variable = rewriter.create("llvm.mlir.global", (), (), properties, regions=1)
        rewriter.create_block(variable.regions[0])
        info = build.poison(rewriter, type)
        info = build.insert(rewriter, info, build.constant(rewriter, mode, I32), 0)
        for position, value in enumerate(values):
            info = build.insert(rewriter, info, build.constant(rewriter, value, I32), 1, position)
        rewriter.create("llvm.return", [info])
    rewriter.erase(op)


PATTERNS = [lower_module, lower_function, erase_entry_point, lower_execution_mode]
