"""The parts of memref's syntax that need code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.errors import SourceError
from rewritedbg.ir.affine import AffineMapAttr
from rewritedbg.ir.attributes import UNIT
from rewritedbg.ir.dialects.memref.parts import global_type, ranked
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Attribute, Type, joined
from rewritedbg.ir.properties import Property
from rewritedbg.ir.syntax.cursor import Cursor
from rewritedbg.ir.syntax.draft import Draft
from rewritedbg.ir.types import INDEX, MemRefType, TensorType

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader


def _completed(cursor: Cursor, end: int, before: str, after: str) -> Attribute:
    """The attribute that the text up to `end` makes, with the parts that the op leaves out."""
    try:
        attribute = Cursor(before + cursor.text[cursor.offset : end] + after).attribute()
    except SourceError as error:
        raise cursor.error(str(error)) from None
    cursor.move_to(end)
    return attribute


class BareMap(Property):
    """An affine map, written as `(i, j) -> (j, i)`."""

    def __init__(self) -> None:
        super().__init__(AffineMapAttr)

    def read(self, cursor: Cursor) -> Attribute:
        ahead = cursor.fork(cursor.groups_end(cursor.offset, "(["))
        ahead.expect("->")
        return _completed(cursor, cursor.groups_end(ahead.offset, "("), "affine_map<", ">")

    def spell(self, value: Attribute) -> str:
        assert isinstance(value, AffineMapAttr)
        return value.body


class GlobalValue:
    """`memref<2xi32> = dense<[1, 2]>`: the value has the tensor type of the same shape."""

    def read(self, reader: Reader, draft: Draft) -> None:
        start, type = reader.offset, reader.type()
        if not isinstance(type, MemRefType) or type.size is None:
            raise reader.expected("a memref of static shape", start)
        draft.attributes["type"] = type
        if not reader.accept("="):
            return
        if reader.accept("uninitialized"):
            value: Attribute = UNIT
        elif word := reader.peek_word():
            end = reader.groups_end(reader.offset + len(word), "<")
            value = _completed(reader, end, "", f" : {TensorType(type.shape, type.element)}")
        else:
            value = reader.attribute()
        draft.attributes["initial_value"] = value

    def print(self, printer: Printer, op: Op) -> None:
        printer.word(global_type(op).text)
        if value := op.properties.get("initial_value"):
            bare = value.text.removesuffix(f" : {getattr(value, 'type', '')}")
            printer.word("= " + ("uninitialized" if value is UNIT else bare))


class MetadataTypes:
    """The base buffer's type, then `index` for the offset and for each size and stride."""

    def read(self, reader: Reader, draft: Draft) -> None:
        base, *numbers = reader.types()
        draft.types |= {"base_buffer": [base], "offset": numbers}

    def print(self, printer: Printer, op: Op) -> None:
        printer.word(joined(op.result_types))


class OperandTypes:
    """The operands' types, which are the results' too."""

    def read(self, reader: Reader, draft: Draft) -> None:
        draft.types["operands"] = draft.types["results"] = reader.types()

    def print(self, printer: Printer, op: Op) -> None:
        printer.word(joined(op.operand_types))


class Transfer:
    """`%from[%i], %to[%j], %count, %tag[%k], %stride, %per_stride : t, u, v`.

    MLIR prints attributes before the colon but cannot read them back, so they are only read here.
    """

    def read(self, reader: Reader, draft: Draft) -> None:
        names, places = draft.operands["operands"], []
        for position, is_memref in enumerate((True, True, False, True)):
            if position:
                reader.expect(",")
            names.append(reader.operand())
            if is_memref:
                places.append(len(names) - 1)
                names += reader.delimited("[", reader.operand, "]")
        if reader.accept(","):
            names += reader.separated(reader.operand)
        draft.attributes |= reader.dictionary()
        reader.expect(":")
        start, written = reader.offset, reader.types()
        if len(written) != len(places):
            raise reader.error("expected the types of the source, the target and the tag", start)
        memrefs: dict[int, Type] = dict(zip(places, written, strict=True))
        draft.types["operands"] = [memrefs.get(n, INDEX) for n in range(len(names))]

    def print(self, printer: Printer, op: Op) -> None:
        words, memrefs, position = [], [], 0
        while position < len(op.operands):
            value, position = op.operands[position], position + 1
            words.append(printer.name(value))
            if value.type is not INDEX:
                start, position = position, position + ranked(value).rank
                words[-1] += f"[{printer.names(op.operands[start:position])}]"
                memrefs.append(value.type)
        printer.word(", ".join(words))
        printer.word(f": {joined(memrefs)}")
