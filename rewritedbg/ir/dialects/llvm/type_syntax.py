"""Reads the LLVM dialect's types. Inside one, the others may go without `!llvm.`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.ir.dialects.llvm.types import (
    PREFIX,
    PTR,
    VOID,
    ArrayType,
    LLVMFunctionType,
    PointerType,
    StructReference,
    StructType,
)
from rewritedbg.ir.interning import Type
from rewritedbg.ir.types import OpaqueType

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.cursor import Cursor

_KEPT_AS_TEXT = ("label", "metadata", "ppc_fp128", "target", "token", "x86_amx")


def read_type(mnemonic: str, cursor: Cursor) -> Type | None:
    if mnemonic == "void":
        return VOID
    if mnemonic == "ptr" and not cursor.at("<"):
        return PTR
    if mnemonic not in _BODIES:
        return None
    start = cursor.offset
    cursor.expect("<")
    try:
        found = _BODIES[mnemonic](cursor)
    except ValueError as error:
        raise cursor.error(str(error), start) from None
    cursor.expect(">")
    return found


def read_nested(cursor: Cursor) -> Type:
    start, word = cursor.offset, cursor.peek_word()
    if word in _KEPT_AS_TEXT:
        end = cursor.groups_end(start + len(word), "<")
        cursor.move_to(end)
        return OpaqueType(cursor.keep_as_text(PREFIX + cursor.text[start:end]))
    found = read_type(cursor.word(), cursor) if word == "void" or word in _BODIES else None
    return found or cursor.type()


def _pointer(cursor: Cursor) -> Type:
    if not cursor.at_integer():
        raise cursor.expected("an address space (a pointer has no element type)")
    return PointerType(cursor.integer())


def _array(cursor: Cursor) -> Type:
    size = cursor.integer()
    if not cursor.text.startswith("x", cursor.offset):
        raise cursor.expected("'x'")
    cursor.move_to(cursor.offset + 1)
    return ArrayType(read_nested(cursor), size)


def _struct(cursor: Cursor) -> Type:
    name = cursor.string() if cursor.at('"') else None
    if name is not None:
        if cursor.at(">"):
            return StructReference(name)
        cursor.expect(",")
        if cursor.accept("opaque"):
            return StructType((), name, opaque=True)
    packed = cursor.accept("packed")
    return StructType(tuple(cursor.delimited("(", lambda: read_nested(cursor), ")")), name, packed)


def _function(cursor: Cursor) -> Type:
    result = read_nested(cursor)
    listed = cursor.delimited(
        "(", lambda: None if cursor.accept("...") else read_nested(cursor), ")"
    )
    if None in listed[:-1]:
        raise ValueError("'...' must come last")
    return LLVMFunctionType(result, tuple(filter(None, listed)), None in listed)


_BODIES = {"ptr": _pointer, "array": _array, "struct": _struct, "func": _function}
