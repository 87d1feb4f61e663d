"""The format strings that declare custom syntax, and drive both reading and printing.

A format is a list of items with spaces between:

    $name                   a group of operands, a property, a region, or a successor with the
                            operands that it passes on
    type($name)             the types of a group of operands or results
    results($name)          the same, in parentheses unless there is exactly one
    function-type($a,$b)    `(types of a) -> types of b`; `operands` and `results` mean all
    attr-dict               the attributes, and the properties that nothing else prints
    attr-dict-with-keyword  the same, after the word `attributes`
    @name                   one of the declaration's directives
    (? ... ?)               optional. It is read if its first item comes next, and printed if the
                            item that ends in `^` has something to print
    ~  _                    print no space, or a space, before the next item
    anything else           itself: a keyword or punctuation
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from rewritedbg.ir.definition import SEGMENTS, Directive, Group, OpDefinition
from rewritedbg.ir.graph import Op, Region, Value
from rewritedbg.ir.interning import Type, joined
from rewritedbg.ir.properties import Property
from rewritedbg.ir.registry import DEFINITIONS
from rewritedbg.ir.syntax.draft import Draft
from rewritedbg.ir.types import FunctionType, spell_results

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader


class Item:
    """A directive that subclasses this may also open or anchor an optional group."""

    def is_next(self, reader: Reader) -> bool:
        raise NotImplementedError

    def is_present(self, op: Op) -> bool:
        raise NotImplementedError

    def read(self, reader: Reader, draft: Draft) -> None:
        pass

    def print(self, printer: Printer, op: Op) -> None:
        raise NotImplementedError


class _Literal(Item):
    def __init__(self, text: str) -> None:
        self.text = text

    def is_next(self, reader: Reader) -> bool:
        return reader.at(self.text)

    def read(self, reader: Reader, draft: Draft) -> None:
        reader.expect(self.text)

    def print(self, printer: Printer, op: Op) -> None:
        printer.token(self.text)


class _Spacing(Item):
    def __init__(self, space: bool) -> None:
        self.space = space

    def print(self, printer: Printer, op: Op) -> None:
        printer.write(" " if self.space else "")
        printer.glue()


class _Operands(Item):
    def __init__(self, group: Group) -> None:
        self.group = group

    def is_next(self, reader: Reader) -> bool:
        return reader.at_operand()

    def is_present(self, op: Op) -> bool:
        return bool(_values(op, self.group.name))

    def read(self, reader: Reader, draft: Draft) -> None:
        if self.group.arity == "*":
            draft.operands[self.group.name] = reader.operands()
        elif not self.group.arity or reader.at_operand():
            draft.operands[self.group.name] = [reader.operand()]

    def print(self, printer: Printer, op: Op) -> None:
        printer.word(printer.names(_values(op, self.group.name)))


class _Types(Item):
    def __init__(self, group: Group, as_results: bool) -> None:
        self.group, self.as_results = group, as_results

    def is_next(self, reader: Reader) -> bool:
        return reader.at_type()

    def is_present(self, op: Op) -> bool:
        return bool(_values(op, self.group.name))

    def read(self, reader: Reader, draft: Draft) -> None:
        if self.as_results:
            draft.types[self.group.name] = reader.result_types()
        elif not self.group.arity or reader.at_type():
            many = self.group.arity == "*"
            draft.types[self.group.name] = reader.types() if many else [reader.type()]

    def print(self, printer: Printer, op: Op) -> None:
        types = _types(op, self.group.name)
        printer.word(spell_results(types) if self.as_results else joined(types))


class _FunctionType(Item):
    def __init__(self, inputs: str, results: str) -> None:
        self.inputs, self.results = inputs, results

    def read(self, reader: Reader, draft: Draft) -> None:
        start, found = reader.offset, reader.function_type()
        definition = draft.definition
        if self.inputs == "operands":
            rest = list(found.inputs)
            for group in definition.operand_groups:
                count = len(draft.operands[group.name])
                draft.types[group.name], rest = rest[:count], rest[count:]
            if rest:
                raise reader.error("there are more types than operands", start)
        else:
            draft.types[self.inputs] = list(found.inputs)
        if self.results != "results":
            draft.types[self.results] = list(found.results)
        elif definition.result_groups:  # The verifier counts them.
            draft.types |= {group.name: [] for group in definition.result_groups}
            draft.types[definition.result_groups[0].name] = list(found.results)
        elif found.results:
            raise reader.error(f"'{definition.name}' has no results", start)

    def print(self, printer: Printer, op: Op) -> None:
        printer.word(FunctionType(_types(op, self.inputs), _types(op, self.results)).text)


class _Property(Item):
    def __init__(self, name: str, kind: Property) -> None:
        self.name, self.kind = name, kind

    def is_next(self, reader: Reader) -> bool:
        return self.kind.is_next(reader)

    def is_present(self, op: Op) -> bool:
        return op.properties.get(self.name) not in (None, self.kind.default)

    def read(self, reader: Reader, draft: Draft) -> None:
        draft.attributes[self.name] = self.kind.read(reader)

    def print(self, printer: Printer, op: Op) -> None:
        if value := op.properties.get(self.name, self.kind.default):
            printer.word(self.kind.spell(value))


class _Regions(Item):
    def __init__(self, name: str, index: int, many: bool) -> None:
        self.name, self.many = name, many
        self.span = slice(index, None if many else index + 1)

    def is_next(self, reader: Reader) -> bool:
        return reader.at("{")

    def is_present(self, op: Op) -> bool:
        return any(region.first for region in op.regions[self.span])

    def read(self, reader: Reader, draft: Draft) -> None:
        def one() -> Region:
            arguments, draft.arguments = draft.arguments, []
            return reader.region(draft.definition, arguments)

        if not self.many or reader.at("{"):
            draft.regions[self.name] = reader.separated(one) if self.many else [one()]

    def print(self, printer: Printer, op: Op) -> None:
        for number, region in enumerate(op.regions[self.span]):
            printer.write("," if number else "")
            printer.region(region)


class _Successor(Item):
    def __init__(self, index: int, operands: str | None) -> None:
        self.index, self.operands = index, operands

    def read(self, reader: Reader, draft: Draft) -> None:
        draft.successors.append(reader.successor())
        if self.operands:
            draft.operands[self.operands], draft.types[self.operands] = reader.passed_operands()

    def print(self, printer: Printer, op: Op) -> None:
        passed = _values(op, self.operands) if self.operands else ()
        printer.word(printer.successor(op.successors[self.index], passed))


class _AttributeDict(Item):
    def __init__(self, keyword: bool, printed: set[str]) -> None:
        self.keyword, self.printed = keyword, printed

    def read(self, reader: Reader, draft: Draft) -> None:
        if self.keyword and not reader.accept("attributes"):
            return
        if self.keyword and not reader.at("{"):
            raise reader.expected("'{'")
        draft.attributes |= reader.dictionary()

    def print(self, printer: Printer, op: Op) -> None:
        printer.dictionary(op, self.printed, "attributes" if self.keyword else "")


class Format(Item):
    def __init__(self, items: Sequence[Directive]) -> None:
        self.items = items

    def read(self, reader: Reader, draft: Draft) -> None:
        for item in self.items:
            item.read(reader, draft)

    def print(self, printer: Printer, op: Op) -> None:
        for item in self.items:
            item.print(printer, op)


class _Optional(Format):
    def __init__(self, items: Sequence[Directive], anchor: Directive | None) -> None:
        super().__init__(items)
        first = next(item for item in items if not isinstance(item, _Spacing))
        assert isinstance(first, Item) and isinstance(anchor, Item), "a group needs an anchor"
        self.first, self.anchor = first, anchor

    def read(self, reader: Reader, draft: Draft) -> None:
        if self.first.is_next(reader):
            super().read(reader, draft)

    def print(self, printer: Printer, op: Op) -> None:
        if self.anchor.is_present(op):
            super().print(printer, op)


def _values(op: Op, group: str) -> Sequence[Value]:
    definition = DEFINITIONS[op.name]
    assert definition
    if any(each.name == group for each in definition.operand_groups):
        return definition.split_operands(op, op.operands)[group]
    if any(each.name == group for each in definition.result_groups):
        return definition.split_results(op)[group]
    return op.operands if group == "operands" else op.results


def _types(op: Op, group: str) -> tuple[Type, ...]:
    return tuple([each.type for each in _values(op, group)])


@cache
def format_of(definition: OpDefinition) -> Format:
    words = iter((definition.format or "").split())
    return Format(_compile(words, definition, {SEGMENTS, *definition.hidden})[0])


def _compile(
    words: Iterator[str], definition: OpDefinition, printed: set[str]
) -> tuple[list[Directive], Directive | None]:
    """The items up to the end of a group, and its anchor. `printed` gains the properties named."""
    items: list[Directive] = []
    anchor = None
    for word in words:
        if word == "?)":
            break
        if word == "(?":
            items.append(_Optional(*_compile(words, definition, printed)))
            continue
        items.append(_item(word.removesuffix("^"), definition, printed))
        anchor = items[-1] if word.endswith("^") else anchor
    return items, anchor


def _item(word: str, definition: OpDefinition, printed: set[str]) -> Directive:
    groups = {each.name: each for each in (*definition.operand_groups, *definition.result_groups)}
    name = word[1:]
    if word in ("~", "_"):
        return _Spacing(word == "_")
    if word.startswith("attr-dict"):
        return _AttributeDict(word != "attr-dict", printed)
    if word[0] == "@":
        return definition.directives[name]
    if call := re.fullmatch(r"(type|results)\(\$(\w+)\)", word):
        return _Types(groups[call[2]], call[1] == "results")
    if call := re.fullmatch(r"function-type\(\$?(\w+),\$?(\w+)\)", word):
        return _FunctionType(call[1], call[2])
    if word[0] != "$":
        return _Literal(word)
    if name in definition.properties:
        printed.add(name)
        return _Property(name, definition.properties[name])
    if name in definition.successors:
        return _Successor(list(definition.successors).index(name), definition.successors[name])
    for index, region in enumerate(definition.regions):
        if region.rstrip("*") == name:
            return _Regions(name, index, region.endswith("*"))
    return _Operands(groups[name])
