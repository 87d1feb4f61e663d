"""Ops that build, take apart and multiply composites: vectors, arrays, structs and matrices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rewritedbg.ir.constraints import element_of, same_as
from rewritedbg.ir.dialects.spirv import rules
from rewritedbg.ir.dialects.spirv.enums import MATRIX_OPERANDS, Case
from rewritedbg.ir.dialects.spirv.family import family
from rewritedbg.ir.dialects.spirv.rules import (
    ANY,
    COOPERATIVE_MATRIX,
    FLOAT,
    INTEGER,
    MATRIX,
    VECTOR,
    IntegerList,
    numbers_in,
)
from rewritedbg.ir.dialects.spirv.types import (
    CooperativeMatrixType,
    may_be_same,
    part_count,
    part_type,
)
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Type
from rewritedbg.ir.properties import Property
from rewritedbg.ir.syntax.format import Item
from rewritedbg.ir.types import I32, element_type

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.draft import Draft
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

_INDICES = IntegerList()


def _part_at(composite: Type, indices: Sequence[int]) -> Type:
    """Raises `ValueError` if the indices lead to no part."""
    if not indices:
        raise ValueError("expects at least one index")
    for index in indices:
        count, part = part_count(composite), part_type(composite, index)
        if count is not None and not 0 <= index < count:
            raise ValueError(f"index {index} is out of bounds for '{composite}'")
        if part is None:
            raise ValueError(f"cannot index into '{composite}', which is no composite")
        composite = part
    return composite


def _part_fault(op: Op, composite: Type, given: Type) -> str | None:
    try:
        part = _part_at(composite, numbers_in(op.properties["indices"]))
    except ValueError as error:
        return str(error)
    return None if may_be_same(part, given) else f"has '{given}' for a part of type '{part}'"


class _ExtractedType(Item):
    """Nothing is written: the type follows from the composite's and from the indices."""

    def read(self, reader: Reader, draft: Draft) -> None:
        indices = draft.attributes["indices"]
        if not _INDICES.accepts(indices):
            raise ValueError(f"expects indices as in [0 : i32], not {indices}")
        draft.types["result"] = [_part_at(draft.types["composite"][0], numbers_in(indices))]

    def print(self, printer: Printer, op: Op) -> None:
        pass


def _verify_shuffle(op: Op) -> str | None:
    components, types = numbers_in(op.properties["components"]), op.operand_types + op.result_types
    first, second, wanted = (part_count(each) or 0 for each in types)
    if len(set(map(element_type, types))) > 1:
        return "requires one element type for its operands and its result"
    if len(components) != wanted:
        return f"has {len(components)} components, but its result has {wanted} elements"
    beyond = [each for each in components if not -1 <= each < first + second]
    return f"component {beyond[0]} is out of range" if beyond else None


family(
    "CompositeConstruct",
    "$constituents attr-dict : function-type($constituents,$result)",
    operands={"constituents*": ANY},
    results={"result": ANY},
)
family(
    "CompositeExtract",
    "$composite ~ $indices attr-dict : type($composite) @part",
    operands={"composite": ANY},
    results={"result": ANY},
    properties={"indices": _INDICES},
    directives={"part": _ExtractedType()},
    verify=lambda op: _part_fault(op, op.operands[0].type, op.result.type),
)
family(
    "CompositeInsert",
    "$object , $composite ~ $indices attr-dict : type($object) into type($composite)",
    operands={"object": ANY, "composite": ANY},
    results={"result": same_as("composite")},
    properties={"indices": _INDICES},
    verify=lambda op: _part_fault(op, op.result.type, op.operands[0].type),
)
family("Undef", "attr-dict : type($result)", results={"result": ANY})

_DYNAMIC_SYNTAX = "$vector [ $index ] attr-dict : type($vector) , type($index)"
family(
    "VectorExtractDynamic",
    _DYNAMIC_SYNTAX,
    operands={"vector": VECTOR, "index": INTEGER},
    results={"result": element_of("vector")},
)
family(
    "VectorInsertDynamic",
    f"$component , {_DYNAMIC_SYNTAX}",
    operands={"vector": VECTOR, "component": element_of("vector"), "index": INTEGER},
    results={"result": same_as("vector")},
)
family(
    "VectorShuffle",
    "attr-dict $components $vector1 , $vector2 : type($vector1) , type($vector2) -> type($result)",
    operands={"vector1": VECTOR, "vector2": VECTOR},
    results={"result": VECTOR},
    properties={"components": _INDICES},
    verify=_verify_shuffle,
)
family(
    "VectorTimesScalar",
    "$vector , $scalar attr-dict : function-type(operands,$result)",
    operands={"vector": rules.vector_of(FLOAT), "scalar": element_of("vector")},
    results={"result": same_as("vector")},
)

for _name, _left, _right, _product in (
    ("MatrixTimesMatrix", MATRIX, MATRIX, MATRIX),
    ("MatrixTimesVector", MATRIX, VECTOR, VECTOR),
    ("VectorTimesMatrix", VECTOR, MATRIX, VECTOR),
):
    family(
        _name,
        "$left , $right attr-dict : type($left) , type($right) -> type($result)",
        operands={"left": _left, "right": _right},
        results={"result": _product},
    )
family(
    "MatrixTimesScalar",
    "$matrix , $scalar attr-dict : type($matrix) , type($scalar)",
    operands={"matrix": rules.either("a matrix", MATRIX, COOPERATIVE_MATRIX), "scalar": FLOAT},
    results={"result": same_as("matrix")},
)
family(
    "Transpose",
    "$matrix attr-dict : type($matrix) -> type($result)",
    operands={"matrix": MATRIX},
    results={"result": MATRIX},
)
family(
    "KHR.CooperativeMatrixLength",
    "attr-dict : $cooperative_matrix_type",
    results={"result": I32},
    properties={"cooperative_matrix_type": Property(CooperativeMatrixType)},
)
family(
    "KHR.CooperativeMatrixMulAdd",
    "$a , $b , $c (? , $matrix_operands^ ?) attr-dict : type($a) , type($b) -> type($c)",
    operands=dict.fromkeys("abc", COOPERATIVE_MATRIX),
    results={"result": same_as("c")},
    properties={"matrix_operands": Case(MATRIX_OPERANDS, optional=True)},
)
