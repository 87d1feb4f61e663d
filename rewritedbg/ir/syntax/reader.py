"""Reads a file: its aliases, and its ops in the generic form or in their declared syntax."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from rewritedbg.errors import SourceError, did_you_mean
from rewritedbg.ir import registry
from rewritedbg.ir.attributes import DictAttr, LocationAttr
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.graph import NO_ATTRIBUTES, Block, Location, Module, Op, Region, Value
from rewritedbg.ir.interning import MAX_SPELLING, Type
from rewritedbg.ir.registry import DEFINITIONS
from rewritedbg.ir.strings import STRING
from rewritedbg.ir.syntax.cursor import BLANK, WORD, Cursor, pattern
from rewritedbg.ir.syntax.draft import Argument, Draft, Parts, Reference, sort_attributes
from rewritedbg.ir.syntax.format import format_of
from rewritedbg.ir.syntax.scopes import BlockScope, ValueScope
from rewritedbg.ir.types import FunctionType
from rewritedbg.runtime import MAX_NESTING, bulk_work
from rewritedbg.text import counted

_NAME = r"[\w$.-]++"
_VALUE = pattern(rf"%{_NAME}(?:#\d+)?")
_BLOCK = pattern(rf"\^{_NAME}")
_RESULT = pattern(rf"(%{_NAME})(?:\s*:\s*(\d{{1,9}}))?")
_RESULT_LIST = rf"%{_NAME}(?:\s*:\s*\d+)?(?:\s*,\s*%{_NAME}(?:\s*:\s*\d+)?)*+\s*="
_RESULTS = pattern(_RESULT_LIST + r"(?!\s*%)")
_STRING = pattern(STRING)
_ALIAS = pattern(rf"([#!]{_NAME}){BLANK.pattern}=")
_RESOURCES = pattern(rf'\{{-#(?:[^#"]++|{STRING}|#(?!-\}}))*+#-\}}')

_USUAL_EXPANSION = 16
_MAX_KNOWN_LINE = 4000
_NAMES = pattern(rf"([%^]{_NAME}(?:#\d+)?)")
_NEXT_OP = pattern(
    rf'\s*+(?://[^\n]*+\s*+)*+(?={_RESULT_LIST}|[}}^]|"[\w.]+"\(|\w+\.\w|return\b|call\b|loc\()'
)
_SHORT_NAME_DIALECTS = ("builtin", "func")


class UnknownSyntax(SourceError):
    """An op in a custom syntax that is not declared. The user's own tool can read it."""

    op_name = ""


class _KnownLine(NamedTuple):
    """What a line means, whichever names it has. Numbers are positions among those names."""

    parts: Parts
    operands: list[int]
    successors: list[int]


def read(text: str, file: str = "<text>", start: int = 0, end: int | None = None) -> Module:
    """The module in `text[start:end]`, not yet verified. Raises `SourceError`."""
    with bulk_work():
        return Reader(text, file, start, end).module()


class Reader(Cursor):
    def __init__(self, text: str, file: str, start: int = 0, end: int | None = None) -> None:
        super().__init__(text, file, start, end)
        self._values, self._blocks = ValueScope(self), BlockScope(self)
        self._depth = 0
        self._room_for_aliases = MAX_SPELLING + _USUAL_EXPANSION * len(self.text)
        self._known_lines: dict[tuple[str, ...], _KnownLine] = {}
        self._known_heads: dict[str, tuple[int, Any]] = {}
        self._known_arguments: dict[str, list[Type]] = {}
        self._written_locations: list[tuple[Location, int]] = []
        self._located, self._line, self._line_start = 0, self.lines_before + 1, -1

    def module(self) -> Module:
        top, resources = Block(), []
        while not self.at_end:
            start = self.offset
            if alias := self.accept_pattern(_ALIAS):
                self._define_alias(alias[1], start)
            elif section := self.accept_pattern(_RESOURCES):
                resources.append(section[0] + "\n")
            else:
                top.insert(self.op())
        self._values.close()
        self._blocks.check_all_defined()
        self._read_written_locations()
        op = top.first
        if op and op is top.last and op.name == "builtin.module":
            op.detach()
        else:
            op = Op("builtin.module", regions=[Region([top])], location=Location(self.file))
        return Module(op, "".join(self.alias_definitions()), "".join(resources))

    def _define_alias(self, name: str, offset: int) -> None:
        if name in self.aliases:
            raise self.error(f"redefinition of alias '{name}'", offset)
        value = self.aliases[name] = self.type() if name[0] == "!" else self.attribute()
        if value.nesting > MAX_NESTING:
            raise self.error(f"'{name}' nests deeper than the limit of {MAX_NESTING}", offset)
        self._room_for_aliases -= len(value.text)
        if self._room_for_aliases < 0:
            limit = f"{MAX_SPELLING >> 20} MiB"
            raise self.error(f"the aliases expand to more than {limit} of text", offset)

    # What formats and directives read

    def at_operand(self) -> bool:
        """Whether a value comes next, and is not the result of the next op."""
        return self.at("%") and not _RESULTS.match(self.text, self.offset)

    def operand(self) -> Reference:
        start = self.offset
        return Reference(self.token(_VALUE, "a value, as in %name"), start)

    def operands(self) -> list[Reference]:
        """Any number of values with commas between. A comma before anything else is left."""
        found = [self.operand()] if self.at_operand() else []
        while (
            found and self.at(",") and self.text.startswith("%", self.past_blanks(self.offset + 1))
        ):
            self.expect(",")
            found.append(self.operand())
        return found

    def successor(self) -> Reference:
        start = self.offset
        return Reference(self.token(_BLOCK, "a block, as in ^name"), start)

    def passed_operands(self) -> tuple[list[Reference], list[Type]]:
        """The `(%a, %b : t, u)` after a successor, if it is there."""
        if not self.accept("("):
            return [], []
        names, types = self.operands(), []
        if names:
            self.expect(":")
            types = self.types()
        self.expect(")")
        return names, types

    def skip_location(self) -> None:
        """Pass over the `loc(...)` of an argument. Only ops keep theirs."""
        if self.at("loc"):
            self.move_to(self.groups_end(self.offset + len("loc"), "("))

    def region(self, owner: OpDefinition | None, arguments: Sequence[Argument] = ()) -> Region:
        """A `{...}` in an op's custom syntax, whose entry block gets `arguments`."""
        region = self._region(owner, arguments)
        if owner and (owner.implicit_terminator or owner.graph) and not region.first:
            region.insert(Block())
        if owner and owner.implicit_terminator and (block := region.last):
            ending = DEFINITIONS[block.last.name] if block.last else None
            if not (ending and ending.terminator):
                place = self._location(self.read_up_to - 1)
                block.insert(_empty_op(owner.implicit_terminator, place))
        return region

    # Regions and blocks

    def _region(self, owner: OpDefinition | None, arguments: Sequence[Argument] = ()) -> Region:
        opening = self.offset
        self.expect("{")
        if self._depth >= MAX_NESTING:
            raise self.error(f"regions nest deeper than the limit of {MAX_NESTING}", opening)
        outer_values, outer_blocks, visible = self._values, self._blocks, len(self._values.defined)
        self._depth += 1
        self._blocks = BlockScope(self)
        if owner and owner.isolated:
            self._values = ValueScope(self)
        region = Region()
        if arguments and self.at("^"):
            raise self.error("the entry block has no label here: the op names its arguments")
        if arguments or not (self.at("^") or self.at("}")):
            self._fill(region, Block(), arguments, opening)
        while self.at("^"):
            block = self._blocks.define(self.successor())
            declared = self._block_arguments() if self.at("(") else []
            self.expect(":")
            self._fill(region, block, declared, opening)
        self.expect("}")
        self._blocks.check_all_defined()
        if self._values is not outer_values:
            self._values.close()
        outer_values.forget_since(visible)
        self._values, self._blocks = outer_values, outer_blocks
        self._depth -= 1
        return region

    def _block_arguments(self) -> list[Argument]:
        start, end = self.offset, self.group_end(self.offset)
        key, names = self._without_names(end)
        types = self._known_arguments.get(key)
        if types is not None and len(types) == len(names):
            self.move_to(end)
            return list(map(Argument, names, types))
        declared = self.parse("block_arguments", end)
        if len(declared) == len(names):  # No `%` lies in a string or a comment.
            self._known_arguments[key] = [type for _, type, _ in declared]
        return [Argument(Reference(str(n), start + n.start_pos), type) for n, type, _ in declared]

    def _fill(
        self, region: Region, block: Block, arguments: Sequence[Argument], opening: int
    ) -> None:
        region.insert(block)
        block.arguments = tuple([Value(each.type, block) for each in arguments])
        for argument, value in zip(arguments, block.arguments, strict=True):
            self._values.define(argument.name, value)
        text = self.text
        while (first := text[self.offset : self.offset + 1]) not in ("}", "^"):
            if not first:
                raise self.error("this '{' is never closed", opening)
            block.insert(self.op())

    def _without_names(self, end: int) -> tuple[str, list[Reference]]:
        """The text from here to `end` less what look like the names of values, and those."""
        found = _VALUE.finditer(self.text, self.offset, end)
        key = _VALUE.sub("%", self.text[self.offset : end])
        return key, [Reference(each[0], each.start()) for each in found]

    # Ops

    def op(self) -> Op:
        """Most lines differ from an earlier one only in their names, and are not parsed again."""
        text, start = self.text, self.offset
        end = text.find("\n", start, start + _MAX_KNOWN_LINE)
        if (written := text.find(" loc(", start, max(end, 0))) > 0:
            end = written
        following = _NEXT_OP.match(text, end) if end > 0 else None
        if following is None:
            op = self._parse_op(None, [])
        else:
            pieces = _NAMES.split(text[start:end])
            key, names = tuple(pieces[::2]), pieces[1::2]
            known = self._known_lines.get(key)
            if known and (repeated := self._repeat(known, names)):
                op, self.offset = repeated, following.end()
            else:
                op = self._parse_op((key, end), names)
        if text.startswith("loc", self.offset) and self.at("loc"):
            self._written_locations.append((op.location, self.offset))
            self.skip_location()
        return op

    def _repeat(self, known: _KnownLine, names: list[str]) -> Op | None:
        """An op like a known one; `None` if a name needs more care, which parsing will give it."""
        parts, scope = known.parts, self._values
        defined, operands = scope.defined, []
        for position, type in zip(known.operands, parts.operand_types):  # noqa: B905
            value = defined.get(names[position])
            if value is None or value.type is not type:
                return None
            operands.append(value)
        name_offset = self.offset
        if parts.result_types:
            result = names[0]
            if result in defined or result in scope.awaited or result[0] != "%" or "#" in result:
                return None
            name_offset += len(result) + len(" = ")
        successors: Sequence[Block] = ()
        if known.successors:
            labels = [names[position] for position in known.successors]
            if not all(map(_BLOCK.fullmatch, labels)):
                return None
            successors = [
                self._blocks.use(Reference(each, self.text.find(each, self.offset)))
                for each in labels
            ]
        op = Op(
            parts.name,
            operands,
            parts.result_types,
            parts.properties,
            parts.attributes,
            successors,
            (),
            self._location(name_offset),
        )
        if parts.result_types:
            value = defined[result] = op.results[0]
            value.name = result
        return op

    def _parse_op(self, line: tuple[tuple[str, ...], int] | None, names: list[str]) -> Op:
        """`line` is the text around the `names` on this line, and the offset at which it ends."""
        start, results = self.offset, []
        if self.at("%"):
            results = self.separated(self._result_group)
            self.expect("=")
        name_offset = self.offset
        location = self._location(name_offset)
        parts = self._generic() if self.at('"') else self._custom()
        if len(parts.operands) != len(parts.operand_types):
            raise self.error(
                f"'{parts.name}' has {counted(len(parts.operands), 'operand')}, but its type has "
                f"{counted(len(parts.operand_types), 'input')}",
                name_offset,
            )
        op = Op(
            parts.name,
            list(map(self._values.use, parts.operands, parts.operand_types)),
            parts.result_types,
            parts.properties,
            parts.attributes,
            list(map(self._blocks.use, parts.successors)),
            parts.regions,
            location,
        )
        self._name_results(op, results, start)
        if line and not parts.regions and not self.text[self.read_up_to : line[1]].strip():
            self._remember(line, names, parts, len(results))
        return op

    def _remember(
        self, line: tuple[tuple[str, ...], int], names: list[str], parts: Parts, named: int
    ) -> None:
        (key, end), used = line, [*parts.operands, *parts.successors]
        is_plain = named == len(parts.result_types) <= 1 and len(names) == named + len(used)
        if named and is_plain:  # `_repeat` counts on one space each side of the `=`.
            is_plain = key[1].startswith(" = ") and not key[1][3:4].isspace()
        if is_plain and self.read_up_to <= end:
            order = {each: named + n for n, each in enumerate(sorted(used, key=lambda r: r.offset))}
            self._known_lines[key] = _KnownLine(
                parts,
                [order[each] for each in parts.operands],
                [order[each] for each in parts.successors],
            )

    def _result_group(self) -> tuple[Reference, int]:
        start = self.offset
        found = self.accept_pattern(_RESULT)
        if not found:
            raise self.expected("a result name, as in %name")
        return Reference(found[1], start), int(found[2] or 1)

    def _name_results(self, op: Op, groups: list[tuple[Reference, int]], start: int) -> None:
        named = sum(count for _, count in groups)
        if groups and named != len(op.results):
            has = counted(len(op.results), "result")
            raise self.error(f"'{op.name}' has {has}, but {counted(named, 'name')} to bind", start)
        values = iter(op.results)
        for (name, offset), count in groups:
            for number in range(count):
                spelled = name if count == 1 else f"{name}#{number}"
                self._values.define(Reference(spelled, offset), next(values))

    def _generic(self) -> Parts:
        start = self.offset
        literal = _STRING.match(self.text, start)
        if not literal:
            raise self.error("this string is never closed")
        operands, successors, properties = self._generic_head(self.groups_end(literal.end(), "([<"))
        name = self._unquote(start, literal[0])
        definition = DEFINITIONS[name]
        if definition is None:
            self._check_could_exist(name, start)
        if properties and not isinstance(properties, DictAttr):
            raise self.error(f"the properties of '{name}' must be a dictionary", start)
        regions = self.delimited("(", lambda: self._region(definition), ")") if self.at("(") else []
        colon = self.past_blanks(self.groups_end(self.offset, "{"))
        if not self.text.startswith(":", colon):
            raise self.expected("':' and the op's type", colon)
        type_start = self.past_blanks(colon + 1)
        attributes, type = self.parse("generic_tail", self.type_end(type_start))
        if not isinstance(type, FunctionType):
            raise self.expected("a function type", type_start)
        return Parts(
            name,
            operands,
            type.inputs,
            type.results,
            *sort_attributes(
                definition,
                properties.entries if properties else NO_ATTRIBUTES,
                attributes.entries if attributes else NO_ATTRIBUTES,
            ),
            successors,
            regions,
        )

    def _generic_head(self, end: int) -> tuple[list[Reference], list[Reference], Any]:
        """An op's operands, successors and properties."""
        start, (key, names) = self.offset, self._without_names(end)
        count, properties = self._known_heads.get(key, (-1, None))
        if count == len(names):
            self.move_to(end)
            return names, [], properties
        _, *tokens, properties = self.parse("generic_head", end)
        operands, successors = (
            [Reference(str(each), start + each.start_pos) for each in group or ()]
            for group in tokens
        )
        if len(operands) == key.count("%") and not successors:  # No `%` is in a string.
            self._known_heads[key] = len(names), properties
        return operands, successors, properties

    def _custom(self) -> Parts:
        start = self.offset
        name = self.token(WORD, "an op")
        spellings = [name, *(f"{dialect}.{name}" for dialect in _SHORT_NAME_DIALECTS)]
        definition = next(filter(None, (DEFINITIONS[each] for each in spellings)), None)
        if definition is None or definition.format is None:
            raise self._unknown_syntax(name, start, is_declared=bool(definition))
        draft = Draft(definition)
        try:
            format_of(definition).read(self, draft)
            return draft.finish()
        except ValueError as error:
            raise self.error(f"'{definition.name}' {error}", start) from None

    def _check_could_exist(self, name: str, offset: int) -> None:
        dialect = registry.dialect(name.partition(".")[0])
        if not name or (dialect and dialect.complete):
            hint = did_you_mean(name, registry.op_names(dialect.name)) if dialect else ""
            raise self.error(f"there is no op '{name}'{hint}", offset)

    def _unknown_syntax(self, name: str, offset: int, is_declared: bool) -> SourceError:
        if "." not in name:
            return self.expected("an op", offset)
        if not is_declared:
            self._check_could_exist(name, offset)
        at = self.error("", offset)
        message = f"the custom syntax of '{name}' is not built in"
        error = UnknownSyntax(message, at.file, at.line, at.column, at.text)
        error.op_name = name
        return error

    # Locations

    def _location(self, offset: int) -> Location:
        """Offsets must come in order: lines are counted on from the last one."""
        if (line_start := self.text.rfind("\n", self._located, offset)) >= 0:
            self._line += self.text.count("\n", self._located, offset)
            self._line_start = line_start
        self._located = offset
        return Location(self.file, self._line, offset - self._line_start)

    def _read_written_locations(self) -> None:
        """Done last, since a `loc(...)` may name an alias that is defined further down."""
        for location, offset in self._written_locations:
            self.offset = offset
            written = self.attribute()
            assert isinstance(written, LocationAttr)
            location.written = written
            if written.position and written.position[1]:
                location.file, location.line, location.column = written.position


def _empty_op(name: str, location: Location) -> Op:
    definition = DEFINITIONS[name]
    assert definition
    parts = Draft(definition).finish()
    regions = [Region([Block()]) for _ in parts.regions]
    return Op(name, properties=parts.properties, regions=regions, location=location)
