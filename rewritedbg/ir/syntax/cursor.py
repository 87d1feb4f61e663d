"""A place in MLIR text, and the tokens, types and attributes that can be read there."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from copy import copy
from itertools import accumulate
from typing import Any, Self, TypeVar

from rewritedbg.errors import SourceError, did_you_mean, line_ends
from rewritedbg.ir import registry
from rewritedbg.ir import types as ty
from rewritedbg.ir.attributes import DictAttr, IntegerAttr, scalar
from rewritedbg.ir.graph import NO_ATTRIBUTES, Attributes
from rewritedbg.ir.interning import Attribute, Type
from rewritedbg.ir.strings import STRING, unquoted
from rewritedbg.ir.syntax.spellings import Spellings
from rewritedbg.runtime import MAX_NESTING

T = TypeVar("T")


def pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.ASCII)


BLANK = pattern(r"[\s\0]*+(?://[^\n]*+[\s\0]*+)*+")
WORD = pattern(r"[A-Za-z_][\w$.]*")
_STRING = pattern(STRING)
_SYMBOL = pattern(rf"@(?:[A-Za-z_][\w$.]*|{STRING})")
_INTEGER = pattern(r"(?:-\s*)?(?:0x[0-9A-Fa-f]{1,4000}|\d{1,4000})")
_ATOM = pattern(rf"[!#][\w$.-]+|[A-Za-z_][\w$.]*|-?\s*\d(?:[eE][-+]\d|[\w.])*|{STRING}")
_SYMBOLS = pattern(rf"{_SYMBOL.pattern}(?:\s*::\s*{_SYMBOL.pattern})*")
_QUOTED = STRING + "?"  # One that is never closed is passed over too, and not scanned again.
_DENSE = pattern(rf'dense\s*<(?:[^<>"/]++|{STRING}|//[^\n]*+)*+>')
_PLAIN_DENSE = r'(?<=dense)<[^<>"/]*+>'  # Passed over at once, as it may hold millions of brackets.
_BRACKETS = pattern(rf"{_PLAIN_DENSE}|[()\[\]{{}}]|{_QUOTED}|//[^\n]*")
_ANGLES = pattern(rf"->|affine_set\s*<(?:[^<>]|[<>]\s*=)*+>|(?<= )[<>]=(?= )|[<>]|{_QUOTED}")
_ANY_BRACKETS = pattern(f"{_BRACKETS.pattern}|{_ANGLES.pattern}")
_LEVELS = {**dict.fromkeys("([{<", 1), **dict.fromkeys(")]}>", -1)}
_DIALECT_NAME = pattern(r"[!#][\w$.-]++(?=<)")
_USUAL_NUMBER = pattern(r"(-?\d++(?:\.\d*+(?:[eE][-+]?\d+)?)?)(?: : (\w+))?")
_TOKEN = pattern(rf"[%^@#!]?[\w$.]{{1,40}}|{STRING}|->|[\s\S]")
_ALIAS_USE = pattern(r"[#!][\w$-]++(?![.<])")
_TYPE_START = pattern(
    r"[(!]|(?:[su]?i\d+|[bt]?f\d\w*|index|none|complex|tuple|vector|tensor|memref)\b"
)
_ATTRIBUTE_START = pattern(
    r'[-\d"\[{@#]|(?:true|false|unit|array|dense|dense_resource|sparse|affine_map|affine_set|'
    r"strided|distinct|loc)\b"
)
_TYPED_WORDS = ("dense", "dense_resource", "sparse")
_CONTAINERS = ("complex", "tuple", "vector", "tensor", "memref")
_BRACKETED_WORDS = frozenset((*_CONTAINERS, *_TYPED_WORDS, "array", "affine_map", "strided"))
_SHALLOW = 8
_COMMON_TYPES = {
    t.text: t for t in (ty.I1, ty.I8, ty.I16, ty.I32, ty.I64, ty.F32, ty.F64, ty.INDEX)
}


def _described(token: str) -> str:
    """What cannot be told by its look is named."""
    if token == "\x1b":
        return "a terminal's colour or control code; save the text without those"
    odd = next((each for each in token if not each.isascii()), "")
    name = f" (U+{ord(odd):04X} {unicodedata.name(odd, 'with no name').lower()})" if odd else ""
    return f"'{token}'{name}"


class Cursor:
    """Every method that reads also skips the blanks and comments after what it read."""

    def __init__(
        self, text: str, file: str = "<text>", start: int = 0, end: int | None = None
    ) -> None:
        """Read `text[start:end]`. Errors still give positions in the whole text."""
        self.whole, self.file = text, file
        self.text = text if start == 0 and end is None else text[start:end]
        self.lines_before = bisect_left(line_ends(text), start) if start else 0
        self.aliases: dict[str, Attribute] = {}
        self.aliases_in_text: set[str] = set()
        self._spellings = Spellings()
        self.dialect_notes: dict[str, Any] = {}
        """What each dialect's reader remembers of this text, as the types that it has named."""
        self._parsed: dict[tuple[str, str], Any] = {
            ("type", n): t for n, t in _COMMON_TYPES.items()
        }
        self._deep_ends: dict[int, int] = {}
        """Where deeply nested groups end, so that no text is scanned once for each level."""
        self.offset = self.past_blanks(0)
        self.read_up_to = 0
        """Where the last thing read ends, before the blanks that follow it."""

    def fork(self, offset: int) -> Self:
        """A second cursor on the same text and aliases."""
        other = copy(self)
        other.move_to(offset)
        return other

    def past_blanks(self, offset: int) -> int:
        return BLANK.match(self.text, offset).end()  # type: ignore[union-attr]

    def move_to(self, offset: int) -> None:
        self.read_up_to = offset
        self.offset = BLANK.match(self.text, offset).end()  # type: ignore[union-attr]

    # Errors

    def error(self, message: str, offset: int | None = None) -> SourceError:
        offset = self.offset if offset is None else offset
        line = self.lines_before + self.text.count("\n", 0, offset) + 1
        return SourceError(
            message, self.file, line, offset - self.text.rfind("\n", 0, offset), self.whole
        )

    def expected(self, what: str, offset: int | None = None) -> SourceError:
        offset = self.past_blanks(self.offset if offset is None else offset)
        if token := _TOKEN.match(self.text, offset):
            return self.error(f"expected {what}, found {_described(token[0][:40])}", offset)
        return self.error(f"expected {what}, found the end of the input", len(self.text.rstrip()))

    # Tokens

    @property
    def at_end(self) -> bool:
        return self.offset >= len(self.text)

    def at(self, token: str) -> bool:
        """Whether the punctuation or the whole keyword comes next."""
        if not self.text.startswith(token, self.offset):
            return False
        return not WORD.match(token) or self.peek_word() == token

    def accept(self, token: str) -> bool:
        found = self.at(token)
        if found:
            self.move_to(self.offset + len(token))
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.expected(f"'{token}'")

    def accept_pattern(self, expression: re.Pattern[str]) -> re.Match[str] | None:
        found = expression.match(self.text, self.offset)
        if found:
            self.move_to(found.end())
        return found

    def token(self, expression: re.Pattern[str], what: str) -> str:
        found = self.accept_pattern(expression)
        if not found:
            raise self.expected(what)
        return found[0]

    def peek_word(self) -> str:
        found = WORD.match(self.text, self.offset)
        return found[0] if found else ""

    def word(self) -> str:
        return self.token(WORD, "a keyword")

    def choice(self, words: Collection[str]) -> str:
        """One of these words, bare or in quotes."""
        start = self.offset
        word = self.string() if self.at('"') else self.token(WORD, f"one of {', '.join(words)}")
        if word not in words:
            hint = did_you_mean(word, words)
            raise self.error(f"'{word}' is not one of {', '.join(words)}{hint}", start)
        return word

    def at_integer(self) -> bool:
        return bool(_INTEGER.match(self.text, self.offset))

    def integer(self) -> int:
        literal = "".join(self.token(_INTEGER, "an integer").split())
        return int(literal, 16 if "x" in literal else 10)

    def integer_in(self, type: ty.IntegerType | ty.IndexType) -> IntegerAttr:
        """An integer that the type can hold."""
        start = self.offset
        try:
            found = scalar(self.token(_INTEGER, "an integer"), type)
        except ValueError as error:
            raise self.error(str(error), start) from None
        assert isinstance(found, IntegerAttr)
        return found

    def string(self) -> str:
        return self._unquote(self.offset, self.token(_STRING, "a string"))

    def symbol(self) -> str:
        """The name in `@name`."""
        return self._unquote(self.offset, self.token(_SYMBOL, "a symbol name, as in @name")[1:])

    def _unquote(self, offset: int, literal: str) -> str:
        try:
            return unquoted(literal)
        except ValueError as error:
            raise self.error(str(error), offset) from None

    def separated(self, item: Callable[[], T]) -> list[T]:
        """One item or more, with commas between."""
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def delimited(self, opening: str, item: Callable[[], T], closing: str) -> list[T]:
        self.expect(opening)
        items = [] if self.at(closing) else self.separated(item)
        self.expect(closing)
        return items

    # Types and attributes. Their extent is found first, so that each text is parsed only once.

    def parse(self, rule: str, end: int) -> Any:
        """What a rule of the grammar makes of the text from here to `end`."""
        key = (rule, self.text[self.offset : end])
        found = self._parsed.get(key)
        if found is None:
            try:
                found = self._parsed[key] = self._parse_anew(rule, self.offset, end)
            except ValueError as error:
                raise self.error(str(error)) from None
        self.move_to(end)
        return found

    def _parse_anew(self, rule: str, start: int, end: int) -> Any:
        number = _USUAL_NUMBER.fullmatch(self.text, start, end) if rule == "attribute" else None
        if number and (number[2] is None or number[2] in _COMMON_TYPES):
            return scalar(number[1], _COMMON_TYPES[number[2]] if number[2] else None)
        if name := _DIALECT_NAME.match(self.text, start, end):
            # Lark would only find its end again, and again for each that is nested in it.
            if rule == "type" and name[0][0] == "!":
                return self.dialect_type(name[0], start, end)
            if rule == "attribute" and (found := self.read_by_dialect(name[0], start, end)):
                return found
        if end - start > MAX_NESTING:  # `group_end` has counted only some kinds of bracket.
            tokens = _ANY_BRACKETS.finditer(self.text, start, end)
            depths = accumulate(_LEVELS.get(each[0], 0) for each in tokens)
            if any(depth > MAX_NESTING for depth in depths):
                raise self._too_deep(start)
        from rewritedbg.ir.syntax import grammar  # Lark is slow to load, and not always needed.

        return grammar.parse(self, rule, start, end)

    def _too_deep(self, offset: int) -> SourceError:
        return self.error(f"brackets nest deeper than the limit of {MAX_NESTING}", offset)

    def dialect_type(self, name: str, start: int, end: int) -> Type:
        """The type `!dialect.mnemonic…` in this stretch, read by its dialect or kept as text."""
        found: Type | None = self.read_by_dialect(name, start, end)
        return found or ty.OpaqueType(self.keep_as_text(self.text[start:end]))

    def read_by_dialect(self, name: str, start: int, end: int) -> Any:
        """The type or attribute that begins with `name`; `None` if its dialect does not read it."""
        dialect_name, _, mnemonic = name[1:].partition(".")
        dialect = registry.dialect(dialect_name)
        read = dialect and (dialect.read_type if name[0] == "!" else dialect.read_attribute)
        if not read:
            return None
        inner = self.fork(start + len(name))
        if not mnemonic:  # The long form, as in `!llvm<ptr>`.
            inner.expect("<")
            mnemonic, end = inner.word(), end - 1
        found = read(mnemonic, inner)
        if found and self.text[inner.offset : end].strip():
            raise inner.expected(f"the end of the {'type' if name[0] == '!' else 'attribute'}")
        return found

    def at_type(self) -> bool:
        return bool(_TYPE_START.match(self.text, self.offset))

    def at_attribute(self) -> bool:
        return self.at_type() or bool(_ATTRIBUTE_START.match(self.text, self.offset))

    def type(self) -> Type:
        found: Type = self.parse("type", self.type_end(self.offset))
        return found

    def types(self) -> list[Type]:
        return self.separated(self.type)

    def function_type(self) -> ty.FunctionType:
        start, found = self.offset, self.type()
        if not isinstance(found, ty.FunctionType):
            raise self.expected("a function type", start)
        return found

    def result_types(self) -> list[Type]:
        """What follows `->`: one type, or any number in parentheses."""
        return self.delimited("(", self.type, ")") if self.at("(") else [self.type()]

    def attribute(self) -> Attribute:
        found: Attribute = self.parse("attribute", self._attribute_end(self.offset))
        return found

    def dictionary(self) -> Attributes:
        """The entries of a `{...}`, if one comes next."""
        if not self.at("{"):
            return NO_ATTRIBUTES
        found: DictAttr = self.parse("attribute", self.group_end(self.offset))
        return found.entries

    def group_end(self, start: int) -> int:
        """The offset just past the bracket that closes the one at `start`."""
        if start in self._deep_ends:
            return self._deep_ends[start]
        opened = []
        for token in (_ANGLES if self.text[start] == "<" else _BRACKETS).finditer(self.text, start):
            if token[0] in ("(", "[", "{", "<"):
                opened.append(token)
                if len(opened) > MAX_NESTING:
                    raise self._too_deep(start)
            elif token[0] in (")", "]", "}", ">"):
                if len(opened) <= 1:
                    return token.end()
                opening = opened.pop()
                if len(opened) > _SHALLOW:
                    self._deep_ends[opening.start()] = token.end()
        raise self.error(f"this '{self.text[start]}' is never closed", start)

    def groups_end(self, end: int, openings: str) -> int:
        """The offset past each of these kinds of group that follows `end`, in this order."""
        for opening in openings:
            if self.text.startswith(opening, start := self.past_blanks(end)):
                end = self.group_end(start)
        return end

    def type_end(self, start: int) -> int:
        if not self.text.startswith("(", start):
            return self._atom_end(start, "a type")
        arrow = self.past_blanks(self.group_end(start))
        if not self.text.startswith("->", arrow):
            raise self.expected("'->' in a function type", arrow)
        results = self.past_blanks(arrow + 2)
        in_parentheses = self.text.startswith("(", results)
        return self.group_end(results) if in_parentheses else self._atom_end(results, "a type")

    def _atom_end(self, start: int, what: str) -> int:
        atom = _ATOM.match(self.text, start)
        if not atom:
            raise self.expected(what, start)
        has_body = atom[0][0] in "!#" and self.text.startswith("<", atom.end())
        return (
            self.groups_end(atom.end(), "<")
            if has_body or atom[0] in _BRACKETED_WORDS
            else atom.end()
        )

    def _attribute_end(self, start: int) -> int:
        first, word = self.text[start : start + 1], self.peek_word()
        if first in ("[", "{"):
            return self.group_end(start)
        if first == "(":
            return self.type_end(start)
        if symbols := _SYMBOLS.match(self.text, start):
            return symbols.end()
        if word == "affine_set" and (whole := _ANGLES.match(self.text, start)):
            return whole.end()
        dense = _DENSE.match(self.text, start)
        end = dense.end() if dense else self._atom_end(start, "an attribute")
        if word in ("loc", "distinct"):
            return self.groups_end(end, "(" if word == "loc" else "[<")
        is_alias = self.text[start:end] in self.aliases
        takes_type = word in _TYPED_WORDS or not (word or first == "!" or is_alias)
        if takes_type and self.text.startswith(":", colon := self.past_blanks(end)):
            return self.type_end(self.past_blanks(colon + 1))
        return end

    # Aliases

    def alias(self, name: str, offset: int) -> Attribute:
        if name not in self.aliases:
            hint = did_you_mean(name, self.aliases)
            raise self.error(f"undefined alias '{name}'{hint}", offset)
        return self.aliases[name]

    def keep_as_text(self, written: str) -> str:
        """The text for a type or an attribute whose body is not parsed. Its aliases are noted."""
        self.aliases_in_text.update(_ALIAS_USE.findall(written, 1))
        return self._spellings.of(written)

    def alias_definitions(self) -> Iterator[str]:
        """The definitions that text which was kept needs, in their order."""
        needed = self.aliases_in_text
        return (f"{name} = {value}\n" for name, value in self.aliases.items() if name in needed)
