"""Branches, structured selections and loops, calls and returns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import DenseArrayAttr, IntegerAttr, SymbolRefAttr, i32_array
from rewritedbg.ir.dense import DenseAttr
from rewritedbg.ir.dialects.func import function_type, types_fault
from rewritedbg.ir.dialects.spirv.enums import LOOP_CONTROL, SELECTION_CONTROL, Case, Enum
from rewritedbg.ir.dialects.spirv.family import family
from rewritedbg.ir.dialects.spirv.rules import ANY, INTEGER, IntegerList, integer_list, numbers_in
from rewritedbg.ir.graph import Op, Value
from rewritedbg.ir.interning import Attribute
from rewritedbg.ir.properties import Property
from rewritedbg.ir.registry import groups
from rewritedbg.ir.symbols import symbol_name
from rewritedbg.ir.syntax.signature import ARGUMENT_ATTRIBUTES
from rewritedbg.ir.types import I1, FunctionType, IntegerType, VectorType

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.cursor import Cursor
    from rewritedbg.ir.syntax.draft import Draft
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

_MERGE = "spirv.mlir.merge"


class _Weights(IntegerList):
    def is_next(self, cursor: Cursor) -> bool:
        return cursor.at("[")

    def accepts(self, value: Attribute) -> bool:
        return super().accepts(value) and len(numbers_in(value)) == 2 and any(numbers_in(value))

    def read(self, cursor: Cursor) -> Attribute:
        return integer_list(cursor.delimited("[", cursor.integer, "]"))

    def spell(self, value: Attribute) -> str:
        return str(numbers_in(value))


class _Control:
    """`control(Unroll)`, which is left out for `None`."""

    def __init__(self, property: str, enum: Enum) -> None:
        self.property, self.enum = property, enum

    def read(self, reader: Reader, draft: Draft) -> None:
        draft.attributes[self.property] = self.enum.of([])
        if reader.accept("control"):
            reader.expect("(")
            draft.attributes[self.property] = self.enum.read(reader)
            reader.expect(")")

    def print(self, printer: Printer, op: Op) -> None:
        if (word := self.enum.word(op.properties[self.property])) != "None":
            printer.word(f"control({word})")


class _Cases:
    """`default: ^a, 0: ^b(%x : t)`, each on a line."""

    def read(self, reader: Reader, draft: Draft) -> None:
        (type,) = draft.types["selector"]
        if not isinstance(type, IntegerType):
            raise ValueError(f"must have an integer as its selector, not '{type}'")

        def target(group: str) -> int:
            reader.expect(":")
            draft.successors.append(reader.successor())
            names, types = reader.passed_operands()
            draft.operands[group] += names
            draft.types.setdefault(group, []).extend(types)
            return len(names)

        reader.expect("default")
        target("default_operands")
        literals, counts = [], []
        while reader.accept(","):
            literals.append(IntegerAttr(reader.integer(), type))
            counts.append(target("case_operands"))
        draft.attributes["case_operand_segments"] = i32_array(counts)
        if literals:
            draft.attributes["literals"] = DenseAttr.of(literals, VectorType((len(counts),), type))

    def print(self, printer: Printer, op: Op) -> None:
        labels = ["default", *(str(each.unsigned) for each in _literals(op))]
        for label, block, passed in zip(labels, op.successors, _passed_on(op), strict=False):
            printer.write("" if label == "default" else ",")
            printer.newline(2)
            printer.word(f"{label}: {printer.successor(block, passed)}")
        printer.newline()


def _literals(switch: Op) -> list[IntegerAttr]:
    listed = switch.properties.get("literals")
    elements = listed.elements if isinstance(listed, DenseAttr) else None
    return [each for each in elements or () if isinstance(each, IntegerAttr)]


def _passed_on(switch: Op) -> list[Sequence[Value]]:
    operands, counts = groups(switch, switch.operands), switch.properties["case_operand_segments"]
    assert isinstance(counts, DenseArrayAttr)
    rest = iter(operands["case_operands"])
    return [operands["default_operands"], *([*islice(rest, max(n, 0))] for n in counts.values)]


def _verify_switch(op: Op) -> str | None:
    if not len(op.successors) == len(_literals(op)) + 1 == len(_passed_on(op)):
        return "must have one literal and one group of operands for each case"
    return None


def _verify_selection(op: Op) -> str | None:
    blocks = list(op.regions[0])
    if not blocks:
        return None
    merge = blocks[-1].terminator
    if merge.name != _MERGE or merge.prev:
        return f"must end in a block that holds only '{_MERGE}'"
    if any(block.terminator.name == _MERGE for block in blocks[:-1]):
        return f"may have '{_MERGE}' only in its last block"
    if len(blocks) == 1:
        return "must have a header block before its merge block"
    return types_fault("result", op.result_types, merge.operand_types, f"its '{_MERGE}'")


def _verify_loop(op: Op) -> str | None:
    blocks = list(op.regions[0])
    if (fault := _verify_selection(op)) or not blocks:
        return fault
    if len(blocks) < 4:
        return "must have an entry, a header, a continue block and a merge block"
    entry, header, continuing = blocks[0].terminator, blocks[1], blocks[-2].terminator
    if entry.name != "spirv.Branch" or entry.prev or entry.successors != (header,):
        return "must have an entry block that holds only a 'spirv.Branch' to the second block"
    if header.branches.keys() != {entry, continuing}:
        return "must branch back to its header from the second to last block, and from no other"
    return None


def _structured(name: str, control: Enum, verify: Callable[[Op], str | None]) -> None:
    family(
        f"mlir.{name}",
        "@control (? -> type($results)^ ?) $body",
        results={"results*": None},
        properties={f"{name}_control": Case(control)},
        regions=["body"],
        directives={"control": _Control(f"{name}_control", control)},
        verify=verify,
    )


def _verify_return(op: Op) -> str | None:
    function = next((each for each in op.ancestors() if each.name == "spirv.func"), None)
    if function is None or not isinstance(function.get("function_type"), FunctionType):
        return None
    name = f"the result of @{symbol_name(function)}"
    return types_fault("operand", op.operand_types, function_type(function).results, name)


def _verify_call(op: Op, callee: Op) -> str | None:
    name = f"@{symbol_name(callee)}"
    if callee.name != "spirv.func":
        return f"calls {name}, which is '{callee.name}' and not 'spirv.func'"
    type = function_type(callee)
    return types_fault("operand", op.operand_types, type.inputs, name) or types_fault(
        "result", op.result_types, type.results, name
    )


family(
    "Branch",
    "$target attr-dict",
    operands={"operands*": ANY},
    successors={"target": "operands"},
    terminator=True,
)
family(
    "BranchConditional",
    "$condition (? $branch_weights^ ?) , $true_target , $false_target",
    operands={"condition": I1, "true_operands*": ANY, "false_operands*": ANY},
    properties={"branch_weights": _Weights(optional=True)},
    successors={"true_target": "true_operands", "false_target": "false_operands"},
    terminator=True,
)
family(
    "Switch",
    "$selector : type($selector) , _ [ @cases ] attr-dict",
    operands={"selector": INTEGER, "default_operands*": None, "case_operands*": None},
    properties={
        "literals": Property(DenseAttr, optional=True),
        "case_operand_segments": Property(DenseArrayAttr),
    },
    successors={"default": "default_operands", "cases*": None},
    successor_operands=_passed_on,
    directives={"cases": _Cases()},
    hidden=["literals", "case_operand_segments"],
    terminator=True,
    verify=_verify_switch,
)
_structured("selection", SELECTION_CONTROL, _verify_selection)
_structured("loop", LOOP_CONTROL, _verify_loop)
family(
    "mlir.merge",
    "attr-dict (? $operands^ : type($operands) ?)",
    operands={"operands*": None},
    terminator=True,
    parents=["spirv.mlir.selection", "spirv.mlir.loop"],
)
family("Kill Unreachable", "attr-dict", terminator=True)
family("Return", "attr-dict", terminator=True, verify=_verify_return)
family(
    "ReturnValue",
    "$value attr-dict : type($value)",
    operands={"value": ANY},
    terminator=True,
    verify=_verify_return,
)
family(
    "FunctionCall",
    "$callee ( $arguments ) attr-dict : function-type($arguments,$result)",
    operands={"arguments*": ANY},
    results={"result?": ANY},
    properties={"callee": Property(SymbolRefAttr), **ARGUMENT_ATTRIBUTES},
    refers_to=("callee", _verify_call),
)
