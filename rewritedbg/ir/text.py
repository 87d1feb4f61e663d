"""From text to verified IR and back."""

from functools import lru_cache

from rewritedbg.errors import SourceError
from rewritedbg.ir.graph import Module
from rewritedbg.ir.interning import Attribute, Type
from rewritedbg.ir.syntax.cursor import Cursor
from rewritedbg.ir.syntax.printer import print_module, print_op
from rewritedbg.ir.syntax.reader import UnknownSyntax, read
from rewritedbg.ir.syntax.splitting import banner_of, cases
from rewritedbg.ir.verifier import InvalidOp, verify

__all__ = [
    "UnknownSyntax",
    "banner_of",
    "cases",
    "parse_attribute",
    "parse_module",
    "parse_type",
    "print_module",
    "print_op",
]


def parse_module(text: str, file: str = "<text>", start: int = 0, end: int | None = None) -> Module:
    """Read and verify `text[start:end]`. Raises `SourceError`."""
    module = read(text, file, start, end)
    try:
        verify(module.op)
    except InvalidOp as error:
        at = error.op.location
        source = text if at.file == file else ""
        raise SourceError(str(error), at.file, at.line, at.column, source) from None
    return module


@lru_cache(maxsize=1 << 14)
def parse_attribute(text: str) -> Attribute:
    cursor = Cursor(text)
    attribute = cursor.attribute()
    if not cursor.at_end:
        raise cursor.expected("nothing more")
    return attribute


def parse_type(text: str) -> Type:
    type = parse_attribute(text)
    if not isinstance(type, Type):
        raise Cursor(text).expected("a type")
    return type
