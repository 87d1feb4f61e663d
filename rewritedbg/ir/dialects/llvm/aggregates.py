"""Ops on the members of structs, arrays and vectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import DenseArrayAttr
from rewritedbg.ir.constraints import SIGNLESS, element_of, same_as
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects.llvm.types import AGGREGATE, ANY, VECTOR, is_compatible, member_type
from rewritedbg.ir.graph import Attributes, Op
from rewritedbg.ir.interning import Type
from rewritedbg.ir.properties import Integers
from rewritedbg.ir.types import I32, VectorType

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.draft import Draft
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader


def _numbers(properties: Attributes, name: str) -> tuple[int, ...]:
    found = properties[name]
    return found.values if isinstance(found, DenseArrayAttr) else ()


class _ContainerType:
    """The container's type, from which that of the member follows."""

    def __init__(self, member: str) -> None:
        self.member = member

    def read(self, reader: Reader, draft: Draft) -> None:
        start, container = reader.offset, reader.type()
        position = _numbers(draft.attributes, "position")
        member = member_type(container, position)
        if member is None:
            raise reader.error(_no_member(container, position), start)
        draft.types |= {"container": [container], self.member: [member]}

    def print(self, printer: Printer, op: Op) -> None:
        printer.word(op.operands[0].type.text)


class _ShuffledType:
    def read(self, reader: Reader, draft: Draft) -> None:
        start, vector = reader.offset, reader.type()
        size = len(_numbers(draft.attributes, "mask"))
        if not (isinstance(vector, VectorType) and vector.rank == 1 and size):
            raise reader.error("expected a mask, and a one-dimensional vector type", start)
        draft.types |= {
            "v1": [vector],
            "res": [VectorType((size,), vector.element, vector.scalable)],
        }

    def print(self, printer: Printer, op: Op) -> None:
        printer.word(op.operands[0].type.text)


def _no_member(container: Type, position: tuple[int, ...]) -> str:
    return f"position {list(position)} is out of bounds for '{container}'"


def _verify_member(op: Op) -> str | None:
    container, position = op.operands[0].type, _numbers(op.properties, "position")
    given = op.operands[1].type if op.name == "llvm.insertvalue" else op.result.type
    if not is_compatible(container):
        return f"expected a type that LLVM has, but got '{container}'"
    member = member_type(container, position)
    if member is None:
        return _no_member(container, position)
    return None if member is given else f"has '{given}' for a member of type '{member}'"


OPS = [
    OpDefinition(
        "llvm.extractvalue",
        "$container ~ $position attr-dict : @type",
        operands={"container": AGGREGATE},
        results={"res": ANY},
        properties={"position": Integers()},
        directives={"type": _ContainerType("res")},
        verify=_verify_member,
    ),
    OpDefinition(
        "llvm.insertvalue",
        "$value , $container ~ $position attr-dict : @type",
        operands={"container": AGGREGATE, "value": ANY},
        results={"res": same_as("container")},
        properties={"position": Integers()},
        directives={"type": _ContainerType("value")},
        verify=_verify_member,
    ),
    OpDefinition(
        "llvm.extractelement",
        "$vector [ $position : type($position) ] attr-dict : type($vector)",
        operands={"vector": VECTOR, "position": SIGNLESS},
        results={"res": element_of("vector")},
    ),
    OpDefinition(
        "llvm.insertelement",
        "$value , $vector [ $position : type($position) ] attr-dict : type($vector)",
        operands={"vector": VECTOR, "value": element_of("vector"), "position": SIGNLESS},
        results={"res": same_as("vector")},
    ),
    OpDefinition(
        "llvm.shufflevector",
        "$v1 , $v2 $mask attr-dict : @type",
        operands={"v1": VECTOR, "v2": same_as("v1")},
        results={"res": VECTOR},
        properties={"mask": Integers(I32)},
        directives={"type": _ShuffledType()},
    ),
]
