"""Shapes, declarations and whole-array ops. Flang's earlier passes remove all of these."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import DictAttr
from rewritedbg.ir.constraints import TypeRule, instance, same_as
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.fir.declaring import (
    ADDRESS,
    ADDRESS_OR_BOX,
    ARRAY,
    BOX,
    COORDINATE,
    DECLARED,
    INTEGER,
    OPERAND_TYPES,
    OPTIONAL,
    OPTIONAL_INTEGER,
    OPTIONAL_LIST,
    SHAPE,
    SHAPED,
    SIGNATURE,
    SLICE,
    SLICED,
    TYPE_PARAMETERS,
    Syntax,
    either,
    flagged,
)
from rewritedbg.ir.graph import Op
from rewritedbg.ir.properties import Flag, FlagSet, Integer, Property, Text
from rewritedbg.ir.syntax.draft import Draft
from rewritedbg.ir.types import IntegerType

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

DECLARED_OPERANDS: dict[str, TypeRule] = {
    "typeparams*": INTEGER,
    "dummy_scope?": fir.DUMMY_SCOPE,
    "storage?": ADDRESS,
}
DECLARED_PROPERTIES: dict[str, Property] = {
    "storage_offset": Integer(IntegerType(64, "u"), default=0),
    "uniq_name": Text(),
    "dummy_arg_no": Integer(IntegerType(32, "u"), optional=True),
}

_SHAPES = {"shape": fir.ShapeType, "shape_shift": fir.ShapeShiftType, "shift": fir.ShiftType}
_SECTION: dict[str, TypeRule] = {"memref": ADDRESS_OR_BOX, "shape?": SHAPE, "slice?": SLICE}
_ELEMENT: dict[str, TypeRule] = {"indices*": COORDINATE, "typeparams*": INTEGER}
_ELEMENT_RESULTS: dict[str, dict[str, TypeRule]] = {
    "array_fetch": {"element": None},
    "array_access": {"element": ADDRESS},
    "array_modify": {"element": ADDRESS, "result": ARRAY},
}
_PACKING = {"stack": Flag(), "no_copy": Flag(), "is_safe": OPTIONAL_LIST}
_PLACE = either("stack", "stack", "heap")
_LIMITS = ("max_size", "max_element_size", "min_stride")


def _read_limits(reader: Reader, draft: Draft) -> None:
    if reader.accept("constraints"):
        draft.attributes |= reader.dictionary()


def _print_limits(printer: Printer, op: Op) -> None:
    if limits := {name: op.properties[name] for name in _LIMITS if name in op.properties}:
        printer.word(f"constraints {DictAttr.of(limits)}")


def definitions() -> list[OpDefinition]:
    shapes = [
        OpDefinition(
            f"fir.{name}",
            f"$values {SIGNATURE}",
            operands={"values*": INTEGER},
            results={"result": instance(f"a {name}", kind)},
        )
        for name, kind in _SHAPES.items()
    ]
    accesses = [
        OpDefinition(
            f"fir.{name}",
            f"$sequence , $indices {TYPE_PARAMETERS} {SIGNATURE}",
            operands={"sequence": ARRAY, **_ELEMENT},
            results=results,
        )
        for name, results in _ELEMENT_RESULTS.items()
    ]
    return [
        *shapes,
        *accesses,
        OpDefinition(
            "fir.slice",
            f"$triples (? path $fields^ ?) (? substr $substr^ ?) {SIGNATURE}",
            operands={"triples*": INTEGER, "fields*": COORDINATE, "substr*": INTEGER},
            results={"result": SLICE},
        ),
        OpDefinition(
            "fir.array_coor",
            f"$memref {SHAPED} {SLICED} $indices {TYPE_PARAMETERS} {SIGNATURE}",
            operands=_SECTION | _ELEMENT,
            results={"result": ADDRESS},
        ),
        OpDefinition(
            "fir.array_load",
            f"$memref {SHAPED} {SLICED} {TYPE_PARAMETERS} {SIGNATURE}",
            operands={**_SECTION, "typeparams*": INTEGER},
            results={"result": ARRAY},
        ),
        OpDefinition(
            "fir.array_update",
            f"$sequence , $merge , $indices {TYPE_PARAMETERS} {SIGNATURE}",
            operands={"sequence": ARRAY, "merge": None, **_ELEMENT},
            results={"result": ARRAY},
        ),
        OpDefinition(
            "fir.array_amend",
            f"$sequence , $memref {SIGNATURE}",
            operands={"sequence": ARRAY, "memref": ADDRESS},
            results={"result": ARRAY},
        ),
        OpDefinition(
            "fir.array_merge_store",
            f"$original , $sequence to $memref {SLICED} {TYPE_PARAMETERS} attr-dict : @types",
            operands={
                "original": ARRAY,
                "sequence": ARRAY,
                "memref": ADDRESS_OR_BOX,
                "slice?": SLICE,
                "typeparams*": INTEGER,
            },
            directives={"types": OPERAND_TYPES},
        ),
        OpDefinition(
            "fir.declare",
            f"$memref {SHAPED} {TYPE_PARAMETERS} {DECLARED} {SIGNATURE}",
            operands={"memref": ADDRESS_OR_BOX, "shape?": SHAPE, **DECLARED_OPERANDS},
            results={"result": ADDRESS_OR_BOX},
            properties={**DECLARED_PROPERTIES, "fortran_attrs": OPTIONAL, "data_attr": OPTIONAL},
        ),
        OpDefinition(
            "fir.dummy_scope", "attr-dict : type($result)", results={"result": fir.DUMMY_SCOPE}
        ),
        OpDefinition(
            "fir.pack_array",
            f"$array @place @extent {flagged('no_copy')} @limits (? heuristics $heuristics^ ?) "
            f"{TYPE_PARAMETERS} (? is_safe _ $is_safe^ ?) {SIGNATURE}",
            operands={"array": BOX, "typeparams*": INTEGER},
            results={"result": same_as("array")},
            properties={
                **_PACKING,
                **dict.fromkeys(_LIMITS, OPTIONAL_INTEGER),
                "innermost": Flag(),
                "heuristics": FlagSet("#fir.pack_array_heuristics", "loop_only"),
            },
            directives={
                "place": _PLACE,
                "extent": either("innermost", "innermost", "whole"),
                "limits": Syntax(_read_limits, _print_limits),
            },
            hidden=["stack", "innermost", *_LIMITS],
        ),
        OpDefinition(
            "fir.unpack_array",
            f"$temp to $original @place {flagged('no_copy')} (? is_safe _ $is_safe^ ?) "
            "attr-dict : type($original)",
            operands={"temp": same_as("original"), "original": BOX},
            properties=_PACKING,
            directives={"place": _PLACE},
            hidden=["stack"],
        ),
    ]
