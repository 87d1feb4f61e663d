"""Puts what may be defined in many object files into a comdat, so that the linker keeps one."""

from rewritedbg.conversion import Rewriter
from rewritedbg.ir import Op
from rewritedbg.ir.attributes import StringAttr, SymbolRefAttr
from rewritedbg.ir.dialects.llvm.attributes import COMDAT, LINKAGE
from rewritedbg.ir.symbols import symbol_name

LINKED_ONCE = (LINKAGE.cases["linkonce"], LINKAGE.cases["linkonce_odr"])
_TABLE = "__llvm_comdat"


def comdat_of(name: str) -> SymbolRefAttr:
    return SymbolRefAttr(_TABLE, (name,))


def add_selector(rewriter: Rewriter, module: Op, name: str, first: bool = False) -> None:
    """If the module has no table of comdats yet, that goes at the insertion point."""
    point = rewriter.point
    table = rewriter.find_symbol(module, _TABLE, "llvm.comdat")
    if table is None:
        table = rewriter.create("llvm.comdat", (), (), {"sym_name": StringAttr(_TABLE)}, regions=1)
        rewriter.create_block(table.regions[0])
    if rewriter.find_symbol(table, name) is None:
        (rewriter.insert_at_start if first else rewriter.insert_at_end)(table.regions[0].entry)
        properties = {"sym_name": StringAttr(name), "comdat": COMDAT.cases["any"]}
        rewriter.create("llvm.comdat_selector", (), (), properties)
    rewriter.point = point


def functions_linked_once(module: Op) -> list[Op]:
    body = module.regions[0].entry
    return [op for op in body if op.name == "llvm.func" and op.get("linkage") in LINKED_ONCE]


def add_function_comdats(module: Op, rewriter: Rewriter) -> None:
    for function in functions_linked_once(module):
        name = symbol_name(function) or ""
        rewriter.insert_at_start(module.regions[0].entry)
        add_selector(rewriter, module, name, first=True)
        rewriter.modify(function, properties={**function.properties, "comdat": comdat_of(name)})
