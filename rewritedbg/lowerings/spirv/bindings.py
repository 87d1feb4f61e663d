"""LLVM has no descriptor sets and bindings, so they become part of a variable's name."""

from collections.abc import Mapping

from rewritedbg.conversion import Rewriter
from rewritedbg.ir import Attribute, Attributes, Op
from rewritedbg.ir.attributes import ArrayAttr, DictAttr, StringAttr, SymbolRefAttr
from rewritedbg.ir.dialects.spirv.structure import BINDING, binding_of
from rewritedbg.ir.symbols import symbol_name


def has_bound_variables(root: Op) -> bool:
    return any(map(_new_names, _modules_in(root)))


def encode_in_names(root: Op, rewriter: Rewriter) -> None:
    for module in _modules_in(root):
        new_names = _new_names(module)
        by_name = {symbol_name(variable): name for variable, name in new_names.items()}
        for variable, name in new_names.items():
            kept = {key: each for key, each in variable.properties.items() if key not in BINDING}
            rewriter.modify(variable, properties={**kept, "sym_name": StringAttr(name)})
        for op in list(module.walk())[1:] if new_names else ():
            properties, attributes = (
                _renamed_in(e, by_name) for e in (op.properties, op.attributes)
            )
            if (properties, attributes) != (op.properties, op.attributes):
                rewriter.modify(op, properties=properties, attributes=attributes)


def _modules_in(root: Op) -> list[Op]:
    """As in MLIR, modules that lie deeper are passed over."""
    return [op for op in root.regions[0].entry if op.name == "spirv.module"]


def _new_names(module: Op) -> dict[Op, str]:
    prefix = "" if (owner := symbol_name(module)) is None else f"{owner}_"
    return {
        op: f"{prefix}{symbol_name(op)}_descriptor_set{bound[0]}_binding{bound[1]}"
        for op in module.regions[0].entry
        if op.name == "spirv.GlobalVariable" and (bound := binding_of(op))
    }


def _renamed_in(entries: Attributes, names: Mapping[str | None, str]) -> Attributes:
    def renamed(value: Attribute) -> Attribute:
        match value:
            case SymbolRefAttr(name, nested) if name in names:
                return SymbolRefAttr(names[name], nested)
            case ArrayAttr(elements):
                return ArrayAttr(tuple(map(renamed, elements)))
            case DictAttr():
                return DictAttr.of(_renamed_in(value.entries, names))
        return value

    return {key: renamed(value) for key, value in entries.items()}
