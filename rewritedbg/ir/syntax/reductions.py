"""The types and attributes that the rules of mlir.lark stand for, built as Lark reduces them."""

from __future__ import annotations

import re
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from lark import Token, Transformer, v_args

from rewritedbg.ir import affine
from rewritedbg.ir import attributes as attrs
from rewritedbg.ir import types as ty
from rewritedbg.ir.affine_expressions import Expr, Variable, combine
from rewritedbg.ir.dense import DenseAttr
from rewritedbg.ir.floats import FORMATS
from rewritedbg.ir.interning import Attribute, Type, check_length
from rewritedbg.ir.strings import STRING, quoted, unquoted
from rewritedbg.runtime import MAX_NESTING

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.cursor import Cursor

_COMMENT = re.compile(rf"({STRING})|//[^\n]*")
_LONG_MAP = re.compile(rf"affine_map(?>->|[^>]){{{affine.MAX_LENGTH}}}")
_NEVER_ELEMENTS = (
    ty.NoneType | ty.TupleType | ty.FunctionType | ty.TensorType | ty.UnrankedTensorType
)
_MEMREFS = ty.MemRefType | ty.UnrankedMemRefType

reading: ContextVar[tuple[Cursor, int]] = ContextVar("reading")
"""The cursor whose text is being parsed, and the offset at which the stretch begins."""


def _place(token: Token) -> tuple[Cursor, int]:
    cursor, start = reading.get()
    return cursor, start + (token.start_pos or 0)


def _fail(token: Token, message: str) -> Exception:
    cursor, at = _place(token)
    return cursor.error(message, at)


def _index_constant(token: Token) -> int:
    if (number := int(token, 16 if "x" in token else 10)) >= 1 << 63:
        raise _fail(token, "this constant is too large for an index")
    return number


def _combined(operator: Token, left: Expr, right: Expr) -> Expr:
    try:
        return combine(str(operator), left, right)
    except ValueError as error:
        raise _fail(operator, str(error)) from None


def _between(first: Token, last: Token) -> str:
    cursor, start = _place(first)
    return cursor.text[start : _place(last)[1] + len(last)]


def _scalar(token: Token, type: Type | None) -> attrs.IntegerAttr | attrs.FloatAttr:
    try:
        return attrs.scalar(token, type)
    except ValueError as error:
        raise _fail(token, str(error)) from None


def _shape(dimensions: Token | None) -> ty.Shape:
    if not dimensions:
        return ()
    if dimensions.count("x") > MAX_NESTING:  # Each becomes a level of nested LLVM arrays.
        raise _fail(dimensions, f"this has more dimensions than the limit of {MAX_NESTING}")
    sizes = re.findall(r"\d+|\?", dimensions)
    if any(len(size) > 18 and int(size.lstrip("0")[:20] or 0) >> 63 for size in sizes):
        raise _fail(dimensions, "a size must fit in 63 bits")
    return tuple(None if size == "?" else int(size) for size in sizes)


def _is_unranked(start: Token, dimensions: Token | None) -> bool:
    if dimensions and "[" in dimensions:
        raise _fail(start, "only a vector can have a scalable size")
    return "*" in (dimensions or "")


def _check_element(container: Token, element: Type, fits: bool = True) -> None:
    if not fits or isinstance(element, _NEVER_ELEMENTS):
        raise _fail(container, f"a {container} type cannot have '{element}' as its element")


def _is_layout(attribute: Attribute) -> bool:
    return isinstance(attribute, affine.AffineMapAttr | affine.StridedLayoutAttr)


@v_args(inline=True)
class Reductions(Transformer[Token, Any]):
    """One method for each rule of mlir.lark."""

    def _items(self, *items: Any) -> tuple[Any, ...]:
        return items

    generic_head = generic_tail = values = successors = block_arguments = block_argument = _items
    types = entry = strides = names = binary = negated = _items

    def body(self, close: Token) -> Token:
        return close

    # Types

    def scalar_type(self, name: Token) -> Type:
        if name in FORMATS:
            return ty.FloatType(str(name))
        if name in ("index", "none"):
            return ty.INDEX if name == "index" else ty.NONE
        sign, is_integer, width = name.partition("i")
        if not is_integer or not width.isdigit():
            raise _fail(name, f"unknown type '{name}'")
        return ty.IntegerType(int(width), sign)  # type: ignore[arg-type]

    def function_type(self, inputs: tuple[Type, ...], results: tuple[Type, ...]) -> Type:
        return ty.FunctionType(inputs, results)

    def complex_type(self, start: Token, element: Type) -> Type:
        _check_element(start, element, isinstance(element, ty.IntegerType | ty.FloatType))
        return ty.ComplexType(element)

    def tuple_type(self, elements: tuple[Type, ...]) -> Type:
        return ty.TupleType(elements)

    def vector_type(self, start: Token, dimensions: Token | None, element: Type) -> Type:
        is_container = isinstance(element, _MEMREFS | ty.VectorType | ty.ComplexType)
        _check_element(start, element, not is_container)
        if dimensions and ("?" in dimensions or "*" in dimensions):
            raise _fail(start, "a vector's sizes must be constants")
        scalable = tuple("[" in each for each in (dimensions or "").split("x")[:-1])
        return ty.VectorType(tuple(size or 0 for size in _shape(dimensions)), element, scalable)

    def tensor_type(
        self, start: Token, dimensions: Token | None, element: Type, encoding: Attribute | None
    ) -> Type:
        _check_element(start, element, not isinstance(element, _MEMREFS))
        if _is_unranked(start, dimensions):
            if encoding:
                raise _fail(start, "an unranked tensor cannot have an encoding")
            return ty.UnrankedTensorType(element)
        return ty.TensorType(_shape(dimensions), element, encoding)

    def memref_type(
        self, start: Token, dimensions: Token | None, element: Type, *extras: Attribute
    ) -> Type:
        _check_element(start, element)
        has_layout = len(extras) == 2 or any(map(_is_layout, extras))
        layout, space, *_ = (*extras, None) if has_layout else (None, *extras, None)
        if (space and _is_layout(space)) or isinstance(layout, attrs.IntegerAttr):
            raise _fail(start, "a memref has one layout, and then one memory space")
        if _is_unranked(start, dimensions):
            if layout:
                raise _fail(start, "an unranked memref cannot have a layout")
            return ty.UnrankedMemRefType(element, space)
        return ty.MemRefType(_shape(dimensions), element, layout, space)

    def named_type(self, name: Token) -> Attribute:
        if "." in name:
            return self.dialect_type(name, name)
        cursor, at = _place(name)
        return cursor.alias(str(name), at)

    def dialect_type(self, opening: Token, close: Token) -> Type:
        cursor, at = _place(opening)
        return cursor.dialect_type(opening.rstrip("<"), at, _place(close)[1] + len(close))

    # Attributes

    def number(self, literal: Token, type: Type | None) -> Attribute:
        return _scalar(literal, type)

    def boolean(self, literal: Token) -> Attribute:
        return _scalar(literal, ty.I1)

    def string(self, literal: Token, type: Type | None) -> Attribute:
        return attrs.StringAttr(unquoted(literal), type)

    def unit(self) -> Attribute:
        return attrs.UNIT

    def array(self, *elements: Attribute) -> Attribute:
        return attrs.ArrayAttr(elements)

    def dictionary(self, *entries: tuple[Token, Attribute | None]) -> Attribute:
        found: dict[str, Attribute] = {}
        for key, value in entries:
            name = unquoted(str(key))
            if name in found:
                raise _fail(key, f"duplicate key '{name}' in dictionary attribute")
            found[name] = value or attrs.UNIT
        return attrs.DictAttr.of(found)

    def symbol(self, *parts: Token) -> Attribute:
        name, *nested = (unquoted(part[1:]) for part in parts)
        return attrs.SymbolRefAttr(name, tuple(nested))

    def dense_array(self, start: Token, element: Type, *literals: Token) -> Attribute:
        if not isinstance(element, ty.IntegerType | ty.FloatType):
            raise _fail(start, "a dense array holds integers or floats")
        values = (_scalar(each, element) for each in literals)
        numbers = (
            each.bits if isinstance(each, attrs.FloatAttr) else each.value for each in values
        )
        return attrs.DenseArrayAttr(element, tuple(numbers))

    def dense(self, literal: Token, type: Type) -> Attribute:
        body = literal[literal.index("<") + 1 : -1]
        if "\n" in body:
            lines = (_COMMENT.sub(r"\1", body) if "//" in body else body).split("\n")
            body = " ".join(filter(None, map(str.strip, lines)))
        if isinstance(type, ty.ShapedType):
            return DenseAttr(body.strip(), type)
        if not isinstance(type, ty.OpaqueType):
            raise _fail(literal, f"a dense literal needs a tensor or vector type, not '{type}'")
        return attrs.OpaqueAttr(f"dense<{body}>", type)

    def opaque_attribute(self, opening: Token, close: Token, type: Type | None) -> Attribute:
        (cursor, at), written = _place(opening), _between(opening, close)
        found = cursor.read_by_dialect(opening.rstrip("<"), at, at + len(written))
        return found or attrs.OpaqueAttr(cursor.keep_as_text(written), type)

    def named_attribute(self, name: Token, type: Type | None) -> Attribute:
        cursor, at = _place(name)
        return attrs.OpaqueAttr(str(name), type) if "." in name else cursor.alias(str(name), at)

    def affine_set(self, text: Token) -> Attribute:
        return attrs.OpaqueAttr(" ".join(text.split()))

    def distinct(self, number: Token, referenced: Attribute | None) -> Attribute:
        return attrs.OpaqueAttr(f"distinct[{number}]<{referenced or ''}>")

    def stride(self, token: Token) -> Token:
        return token

    def strided(self, strides: tuple[Token, ...], offset: Token | None) -> Attribute:
        def value(token: Token) -> int | None:
            return None if token == "?" else int(_scalar(token, ty.I64).value)

        return affine.StridedLayoutAttr(tuple(map(value, strides)), value(offset) if offset else 0)

    def map_keyword(self, keyword: Token) -> None:
        """Reduced before the map is parsed, so a huge one is refused at once."""
        cursor, at = _place(keyword)
        if _LONG_MAP.match(cursor.text, at):
            limit = f"{affine.MAX_LENGTH} characters"
            raise _fail(keyword, f"this affine map is longer than the limit of {limit}")

    def affine_map(
        self,
        _: None,
        dimensions: tuple[Token, ...],
        symbols: tuple[Token, ...] | None,
        *results: Any,
    ) -> Attribute:
        variables: dict[str, Variable] = {}
        for kind, names in (("d", dimensions), ("s", symbols or ())):
            for number, name in enumerate(names):
                if name in variables:
                    raise _fail(name, f"redefinition of identifier '{name}'")
                variables[str(name)] = Variable(kind, number)

        def bind(expr: Any, depth: int = 0) -> Expr:
            if depth > affine.MAX_DEPTH:
                raise ValueError(f"operators nest deeper than the limit of {affine.MAX_DEPTH}")
            match expr:
                case (left, operator, right):
                    return _combined(operator, bind(left, depth + 1), bind(right, depth + 1))
                case (_, negated):
                    return combine("*", bind(negated, depth + 1), -1)
            if expr.type == "NATURAL":
                return _index_constant(expr)
            if str(expr) not in variables:
                raise _fail(expr, f"use of undeclared identifier '{expr}'")
            return variables[str(expr)]

        return affine.AffineMapAttr(len(dimensions), len(symbols or ()), tuple(map(bind, results)))

    # Locations

    def unknown_location(self) -> Attribute:
        return attrs.LocationAttr("unknown")

    def file_location(self, file: Token, position: Token) -> Attribute:
        line, column, *_ = (*map(int, re.findall(r"\d+", position)), 0)
        name = unquoted(file)
        return attrs.LocationAttr(quoted(name) + position, (name, line, column))

    def name_location(self, name: Token, child: attrs.LocationAttr | None) -> Attribute:
        text = quoted(unquoted(name))
        return _around(f"{text}({child.body})", child) if child else _around(text)

    def call_location(self, callee: attrs.LocationAttr, caller: attrs.LocationAttr) -> Attribute:
        check_length([callee, caller])
        return _around(f"callsite({callee.body} at {caller.body})", callee, caller)

    def fused_location(self, metadata: Attribute | None, *parts: attrs.LocationAttr) -> Attribute:
        check_length(parts)
        bodies = ", ".join(part.body for part in parts)
        return _around(f"fused{f'<{metadata}>' if metadata else ''}[{bodies}]", *parts)

    def named_location(self, name: Token) -> Attribute:
        found = self.named_attribute(name, None)
        return found if isinstance(found, attrs.LocationAttr) else _around(found.text)


def _around(body: str, *parts: attrs.LocationAttr) -> attrs.LocationAttr:
    return attrs.LocationAttr(body, next((part.position for part in parts if part.position), None))
