"""Reads SPIR-V's own types."""

from __future__ import annotations

from collections.abc import Callable

from rewritedbg.ir.dialects.spirv import rules
from rewritedbg.ir.dialects.spirv.enums import MATRIX_USE, SCOPE, STORAGE_CLASS, Enum
from rewritedbg.ir.dialects.spirv.types import (
    ArrayType,
    CooperativeMatrixType,
    MatrixType,
    Member,
    PointerType,
    RuntimeArrayType,
    StructReference,
    StructType,
)
from rewritedbg.ir.interning import Type
from rewritedbg.ir.syntax.cursor import Cursor, pattern
from rewritedbg.ir.types import FloatType, VectorType

_LENGTH = pattern(r"0*[1-9]\d{0,9}\s*x")


def read_type(mnemonic: str, cursor: Cursor) -> Type | None:
    if mnemonic not in _READERS:
        return None
    start = cursor.offset
    cursor.expect("<")
    try:
        type = _READERS[mnemonic](cursor)
    except ValueError as error:
        raise cursor.error(str(error), start) from None
    cursor.expect(">")
    return type


def _length(cursor: Cursor) -> int:
    return int(cursor.token(_LENGTH, "a positive length, as in '4 x'")[:-1])


def _part(cursor: Cursor) -> Type:
    start, type = cursor.offset, cursor.type()
    if not (rules.ANY.accepts(type) or isinstance(type, FloatType)):
        raise cursor.error(f"cannot use '{type}' to compose SPIR-V types", start)
    return type


def _case(cursor: Cursor, enum: Enum) -> str:
    cursor.expect(",")
    return enum.read(cursor).body


def _stride(cursor: Cursor) -> int:
    if not cursor.accept(","):
        return 0
    cursor.expect("stride")
    cursor.expect("=")
    start, stride = cursor.offset, cursor.integer()
    if stride <= 0:
        raise cursor.error("a stride must be greater than zero", start)
    return stride


def _decoration(cursor: Cursor) -> str:
    name = cursor.word()
    if not cursor.accept("="):
        return name
    value = cursor.attribute()
    return f"{name}={getattr(value, 'literal', value)}"


def _further_decorations(cursor: Cursor) -> list[str]:
    return cursor.separated(lambda: _decoration(cursor)) if cursor.accept(",") else []


def _member(cursor: Cursor) -> Member:
    type = _part(cursor)
    if not cursor.accept("["):
        return Member(type)
    offset = cursor.integer() if cursor.at_integer() else None
    first = [_decoration(cursor)] if offset is None and not cursor.at("]") else []
    decorations = sorted(first + _further_decorations(cursor))
    cursor.expect("]")
    return Member(type, offset, tuple(decorations))


def _struct(cursor: Cursor) -> Type:
    name = "" if cursor.at("(") else cursor.word()
    if name and not cursor.accept(","):
        return StructReference(name)
    members = cursor.delimited("(", lambda: _member(cursor), ")")
    return StructType(tuple(members), name, tuple(sorted(_further_decorations(cursor))))


def _matrix(cursor: Cursor) -> Type:
    columns, column = _length(cursor), _part(cursor)
    if not (isinstance(column, VectorType) and isinstance(column.element, FloatType)):
        raise ValueError(f"a matrix's columns must be vectors of floats, not '{column}'")
    if not (2 <= columns <= 4 and column.shape[0] <= 4):
        raise ValueError("a matrix must have 2, 3 or 4 rows and columns")
    return MatrixType(columns, column)


_READERS: dict[str, Callable[[Cursor], Type]] = {
    "ptr": lambda cursor: PointerType(_part(cursor), _case(cursor, STORAGE_CLASS)),
    "array": lambda cursor: ArrayType(_length(cursor), _part(cursor), _stride(cursor)),
    "rtarray": lambda cursor: RuntimeArrayType(_part(cursor), _stride(cursor)),
    "struct": _struct,
    "matrix": _matrix,
    "coopmatrix": lambda cursor: CooperativeMatrixType(
        (_length(cursor), _length(cursor)),
        _part(cursor),
        _case(cursor, SCOPE),
        _case(cursor, MATRIX_USE),
    ),
}
