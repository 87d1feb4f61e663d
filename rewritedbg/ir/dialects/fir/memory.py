"""Ops that allocate, address, read and write memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from rewritedbg.ir.attributes import (
    UNIT,
    DenseArrayAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    i32_array,
)
from rewritedbg.ir.constraints import Derived, instance
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.fir.declaring import (
    ADDRESS,
    ADDRESS_OR_BOX,
    COORDINATE,
    INTEGER,
    OPERAND_TYPES,
    OPTIONAL_LIST,
    OPTIONAL_TEXT,
    SHAPE,
    SHAPED,
    TYPE,
    TYPE_PARAMETERS,
    Syntax,
    flagged,
)
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Type
from rewritedbg.ir.properties import Flag, Integers, Property, Text
from rewritedbg.ir.syntax.draft import Draft, Reference
from rewritedbg.ir.types import I32, INDEX, FunctionType

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

T = TypeVar("T")
_OPERAND = -(1 << 31)
"""In `field_indices`, it stands for the next operand."""
_ACCESS = {"tbaa": OPTIONAL_LIST, "nontemporal": Flag(), "accessGroups": OPTIONAL_LIST}
_POINTEE = Derived("memref", lambda type: type.element if isinstance(type, fir.Address) else None)


def coordinates(op: Op, operands: Sequence[T]) -> list[T | int]:
    """The path of a `fir.coordinate_of`: numbers of fields, and its operands after the first."""
    fields, rest = op.properties.get("field_indices"), iter(operands[1:])
    if not isinstance(fields, DenseArrayAttr):
        return list(rest)
    return [next(rest) if each == _OPERAND else each for each in fields.values]


def _field_holders(base: Type, path: Sequence[str | int | None]) -> Iterator[fir.RecordType | None]:
    """For each step of a path, the record that it selects from. `None` in it is an operand."""
    type, skipped = fir.content_of(base), 0
    for step in path:
        record = type if isinstance(type, fir.RecordType) else None
        yield record
        if isinstance(type, fir.SequenceType):
            skipped += 1
            if skipped >= len(type.shape):
                type, skipped = type.element, 0
        elif record and step is not None:
            number = record.field_numbers.get(step, -1) if isinstance(step, str) else step
            type = fir.member_of(record, number) or type


def _read_path(reader: Reader, draft: Draft) -> None:
    """The names of fields get their numbers from the type, which comes after them."""
    steps: list[Reference] = []
    while reader.accept(","):
        start = reader.offset
        steps.append(reader.operand() if reader.at("%") else Reference(reader.word(), start))
    draft.attributes |= reader.dictionary()
    reader.expect(":")
    type = reader.function_type()
    if not type.inputs:
        raise ValueError("needs the type of its base")
    draft.operands["coor"] = [each for each in steps if each.name[0] == "%"]
    draft.types |= {"ref": [type.inputs[0]], "coor": [*type.inputs[1:]], "result": [*type.results]}
    draft.attributes["baseType"] = type.inputs[0]
    names = [None if each.name[0] == "%" else each.name for each in steps]
    numbers = []
    for step, name, record in zip(steps, names, _field_holders(type.inputs[0], names), strict=True):
        if name and not (record and name in record.field_numbers):
            raise reader.error(f"there is no field '{name}' at this point of the path", step.offset)
        numbers.append(record.field_numbers[name] if record and name else _OPERAND)
    if any(names):
        draft.attributes["field_indices"] = i32_array(numbers)


def _named_path(op: Op) -> list[str | None] | None:
    """The name of each step that is a field; `None` if the path does not fit the op."""
    fields = op.properties.get("field_indices")
    if not isinstance(fields, DenseArrayAttr):
        return [None] * len(op.operands[1:])
    if fields.values.count(_OPERAND) != len(op.operands[1:]):
        return None
    numbers = [None if each == _OPERAND else each for each in fields.values]
    names: list[str | None] = []
    for number, record in zip(numbers, _field_holders(op.operands[0].type, numbers), strict=True):
        if number is not None and not (record and fir.member_of(record, number)):
            return None
        names.append(record.fields[number][0] if record and number is not None else None)
    return names


def _print_path(printer: Printer, op: Op) -> None:
    operands = iter(op.operands[1:])
    for name in _named_path(op) or ():
        printer.write(f", {name or printer.name(next(operands))}")
    printer.dictionary(op, ("baseType", "field_indices"))
    printer.word(f": {FunctionType(op.operand_types, op.result_types)}")


def _verify_path(op: Op) -> str | None:
    return None if _named_path(op) is not None else "has field indices that do not fit its base"


def _read_field(reader: Reader, draft: Draft) -> None:
    draft.attributes["field_id"] = StringAttr(reader.word())


def _print_field(printer: Printer, op: Op) -> None:
    printer.word(field_name(op))


def field_name(op: Op) -> str:
    name = op.properties["field_id"]
    assert isinstance(name, StringAttr)
    return name.value


def _read_prefetch(reader: Reader, draft: Draft) -> None:
    entries = dict(reader.dictionary())
    for word, flag in (("write", "rw"), ("data", "cacheType")):
        if entries.pop(word, None):
            draft.attributes[flag] = UNIT
    draft.attributes |= {k: v for k, v in entries.items() if k not in ("read", "instruction")}


def _print_prefetch(printer: Printer, op: Op) -> None:
    access = "write" if op.get("rw") else "read"
    cache = "data" if op.get("cacheType") else "instruction"
    printer.word(f"{{{access}, {cache}, localityHint = {op.get('localityHint')}}}")


def _allocation(name: str, kind: type[fir.Address], **properties: Property) -> OpDefinition:
    return OpDefinition(
        name,
        "$in_type (? ( $typeparams^ : type($typeparams) ) ?) (? , $shape^ ?) attr-dict @extents",
        operands={"typeparams*": INTEGER, "shape*": INTEGER},
        results={"result": Derived("in_type", kind)},
        properties={
            "in_type": TYPE,
            "uniq_name": OPTIONAL_TEXT,
            "bindc_name": OPTIONAL_TEXT,
            **properties,
        },
        directives={"extents": Syntax(_extents_are_indices, lambda printer, op: None)},
    )


def _extents_are_indices(reader: Reader, draft: Draft) -> None:
    draft.types["shape"] = [INDEX] * len(draft.operands["shape"])


def _field(name: str, result: Type) -> OpDefinition:
    return OpDefinition(
        name,
        "@field , $on_type (? ( $typeparams^ ) type($typeparams) ?)",
        operands={"typeparams*": INTEGER},
        results={"result": result},
        properties={"field_id": Text(), "on_type": Property(fir.RecordType)},
        directives={"field": Syntax(_read_field, _print_field)},
    )


def definitions() -> list[OpDefinition]:
    typed_operands = partial(OpDefinition, directives={"types": OPERAND_TYPES})
    return [
        _allocation("fir.alloca", fir.ReferenceType, pinned=Flag()),
        _allocation("fir.allocmem", fir.HeapType),
        OpDefinition(
            "fir.freemem",
            "$heapref attr-dict : type($heapref)",
            operands={"heapref": instance("a heap reference", fir.HeapType)},
        ),
        OpDefinition(
            "fir.load",
            "$memref attr-dict : type($memref)",
            operands={"memref": ADDRESS},
            results={"result": _POINTEE},
            properties=_ACCESS,
        ),
        OpDefinition(
            "fir.store",
            "$value to $memref attr-dict : type($memref)",
            operands={"value": _POINTEE, "memref": ADDRESS},
            properties=_ACCESS,
        ),
        OpDefinition(
            "fir.prefetch",
            "$memref @hints : type($memref)",
            operands={"memref": ADDRESS},
            properties={"rw": Flag(), "localityHint": Property(IntegerAttr), "cacheType": Flag()},
            directives={"hints": Syntax(_read_prefetch, _print_prefetch)},
        ),
        typed_operands(
            "fir.copy",
            f"$source to $destination {flagged('no_overlap')} attr-dict : @types",
            operands={"source": ADDRESS, "destination": ADDRESS},
            properties={"no_overlap": Flag()},
        ),
        typed_operands(
            "fir.save_result",
            f"$value to $memref {SHAPED} {TYPE_PARAMETERS} attr-dict : @types",
            operands={"value": None, "memref": ADDRESS, "shape?": SHAPE, "typeparams*": INTEGER},
        ),
        typed_operands(
            "fir.char_convert",
            "$from for $count to $to attr-dict : @types",
            operands={"from": ADDRESS, "count": INTEGER, "to": ADDRESS},
        ),
        OpDefinition(
            "fir.address_of",
            "( $symbol ) attr-dict : type($result)",
            results={"result": instance("an address", fir.ReferenceType, FunctionType)},
            properties={"symbol": Property(SymbolRefAttr)},
        ),
        OpDefinition(
            "fir.coordinate_of",
            "$ref @path",
            operands={"ref": ADDRESS_OR_BOX, "coor*": COORDINATE},
            results={"result": ADDRESS},
            properties={"baseType": TYPE, "field_indices": Integers(I32, optional=True)},
            directives={"path": Syntax(_read_path, _print_path)},
            verify=_verify_path,
        ),
        _field("fir.field_index", fir.FIELD),
        _field("fir.len_param_index", fir.LEN),
    ]
