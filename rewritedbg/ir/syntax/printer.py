"""Prints ops, in the generic form or in their declared syntax."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Sequence

from rewritedbg.ir.attributes import DictAttr
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.graph import Attributes, Block, Location, Module, Op, Region, Value
from rewritedbg.ir.interning import joined
from rewritedbg.ir.registry import DEFINITIONS
from rewritedbg.ir.strings import quoted
from rewritedbg.ir.structure import structure_fault
from rewritedbg.ir.syntax.format import format_of
from rewritedbg.ir.syntax.naming import Names, number
from rewritedbg.ir.types import spell_results
from rewritedbg.runtime import bulk_work

_HUGS_LEFT = frozenset(",)]>([<")
_HUGS_RIGHT = frozenset("([<")
_MOST_HOLES = 100
_TO_TEMPLATE = str.maketrans({"{": "{{", "}": "}}", "\1": "{", "\2": "}"})


def print_module(module: Module, generic: bool = False, locations: bool = False) -> str:
    resources = "\n" + module.resources if module.resources else ""
    return f"{module.aliases}{print_op(module.op, generic, locations)}\n{resources}"


def print_op(op: Op, generic: bool = False, locations: bool = False) -> str:
    with bulk_work():
        printer = Printer(number(op, suggestive=not generic), generic, locations)
        printer.op(op)
        return printer.take()


def hole(position: int) -> str:
    """A name to print a value by, so that `as_template` can find it."""
    return f"\1{position}\2"


def as_template(text: str, holes: int) -> str:
    """An op's text as a format string; empty if it would not serve for other ops."""
    # A line break brings indentation with it, which differs from place to place.
    is_plain = "\n" not in text and text.count("\1") == text.count("\2") == holes
    is_plain = is_plain and holes <= _MOST_HOLES
    is_plain = is_plain and all(hole(position) in text for position in range(holes))
    return text.translate(_TO_TEMPLATE) if is_plain else ""


class Printer:
    """`word`, `token`, `dictionary` and `region` see to the spaces; `write` adds none."""

    def __init__(self, names: Names, generic: bool = False, locations: bool = False) -> None:
        self._names, self._generic, self._locations = names, generic, locations
        self._pieces: list[str] = []
        self.write = self._pieces.append
        self._glued = False
        self._indent = "\n"
        self._declared: set[Block] = set()
        self._has_dictionary: set[OpDefinition | None] = set()
        self._lacks_dictionary: set[OpDefinition] = set()
        self._templates: dict[tuple[object, ...], str] = {}

    def take(self) -> str:
        """All that was printed since the last time."""
        text = "".join(self._pieces)
        self._pieces.clear()
        return text

    # Spelling

    def name(self, item: Value | Block) -> str:
        return self._names[item]

    def names(self, values: Iterable[Value]) -> str:
        names = self._names
        return ", ".join([names[each] for each in values])

    def typed(self, values: Sequence[Value]) -> str:
        """As in `%a, %b : t, u`."""
        return f"{self.names(values)} : {joined([each.type for each in values])}"

    def successor(self, block: Block, passed: Sequence[Value] = ()) -> str:
        return self.name(block) + (f"({self.typed(passed)})" if passed else "")

    # What formats and directives print

    def glue(self) -> None:
        """Leave out the space before whatever comes next."""
        self._glued = True

    def word(self, text: str) -> None:
        if text:
            self.write(text if self._glued else " " + text)
            self._glued = False

    def token(self, text: str) -> None:
        """A keyword or punctuation, spaced as is usual for it."""
        self.write(text if self._glued or text in _HUGS_LEFT else " " + text)
        self._glued = text in _HUGS_RIGHT

    def newline(self, extra_indent: int = 0) -> None:
        self.write(self._indent + " " * extra_indent)
        self._glued = True

    def dictionary(self, op: Op, printed: Container[str] = (), keyword: str = "") -> None:
        """The op's attributes and properties, less defaults and those `printed` elsewhere."""
        definition = DEFINITIONS[op.name]
        declared = definition.properties if definition else {}
        self._has_dictionary.add(definition)
        entries = {
            name: value
            for name, value in op.properties.items()
            if name not in printed and not (name in declared and declared[name].default is value)
        }
        others = op.attributes.items()
        entries |= {
            name: value for name, value in others if name not in printed or name in declared
        }
        if entries:
            self.word(keyword)
            self.word(_spell_entries(entries))

    def declare_arguments(self, block: Block) -> None:
        """Say that the op's own syntax names an entry block's arguments, so it needs no label."""
        self._declared.add(block)

    def region(self, region: Region, generic: bool = False) -> None:
        self.word("{")
        owner = DEFINITIONS[region.op.name] if region.op and not generic else None
        outer = self._indent
        inner = outer + "  "
        for block in region:
            is_entry = block is region.first
            if not is_entry or self.needs_label(block, generic):
                self.write(outer + self.label(block))
            implied = self._implied_terminator(block, owner) if is_entry else None
            for op in block:
                if op is not implied:
                    self._indent = inner
                    self.write(inner)
                    self.op(op, owner.default_dialect if owner else "")
        self._indent = outer
        self.write(outer + "}")
        self._glued = False

    def needs_label(self, entry: Block, generic: bool) -> bool:
        if entry in self._declared:
            return False
        return bool(entry.arguments or (entry.first is None and (generic or entry.next)))

    def label(self, block: Block) -> str:
        arguments = ", ".join(f"{self.name(each)}: {each.type}" for each in block.arguments)
        return self.name(block) + (f"({arguments}):" if arguments else ":")

    @staticmethod
    def _implied_terminator(block: Block, owner: OpDefinition | None) -> Op | None:
        last = block.last
        if not (owner and last and last.name == owner.implicit_terminator):
            return None
        holds_ops = any(each.first for region in last.regions for each in region)
        return None if last.operands or last.attributes or holds_ops or block.next else last

    # Ops

    def op(self, op: Op, default_dialect: str = "") -> None:
        if op.results:
            self.write(self.result_list(op) + " = ")
        template = None if op.regions or op.successors else self._template(op, default_dialect)
        if template:
            names = self._names
            self.write(template.format(*[names[each] for each in op.operands]))
        else:
            self._body(op, default_dialect)
        if self._locations:
            self.write(" " + _spell_location(op.location))

    def _template(self, op: Op, default_dialect: str) -> str | None:
        """The op's text with holes for its operands. Like ops are spelled only once."""
        key = (
            op.name,
            default_dialect,
            len(op.results),
            *[each.type for each in op.operands + op.results],
            *op.properties.items(),
            None,
            *op.attributes.items(),
        )
        template = self._templates.get(key)
        if template is None and len(set(op.operands)) == len(op.operands):
            names, start = self._names, len(self._pieces)
            self._names = Names({each: hole(n) for n, each in enumerate(op.operands)})
            self._body(op, default_dialect)
            self._names, text = names, "".join(self._pieces[start:])
            del self._pieces[start:]
            template = self._templates[key] = as_template(text, len(op.operands))
        return template

    def _body(self, op: Op, default_dialect: str) -> None:
        definition = None if self._generic else DEFINITIONS[op.name]
        if op.attributes and definition in self._lacks_dictionary:
            definition = None
        if definition and definition.format is not None and _fits(op, definition):
            dialect, _, short = op.name.partition(".")
            is_short = dialect == default_dialect or op.name == "builtin.module"
            start = len(self._pieces)
            self.write(short if is_short else op.name)
            self._glued = False
            format_of(definition).print(self, op)
            if op.attributes.keys() <= set(definition.hidden) or definition in self._has_dictionary:
                return
            del self._pieces[start:]  # Its syntax has no place for its attributes.
            self._lacks_dictionary.add(definition)
        self.generic_op(op)

    def result_list(self, op: Op) -> str:
        if len(op.results) == 1:
            return self._names[op.results[0]]
        groups = Counter(self.name(each).partition("#")[0] for each in op.results)
        return ", ".join(f"{name}:{size}" if size > 1 else name for name, size in groups.items())

    def generic_op(self, op: Op) -> None:
        self.write(f"{quoted(op.name)}({self.names(op.operands)})")
        if op.successors:
            self.write(f"[{', '.join(map(self.name, op.successors))}]")
        if op.properties:
            self.write(f" <{_spell_entries(op.properties)}>")
        for position, region in enumerate(op.regions):
            self.write(", " if position else " (")
            self.glue()
            self.region(region, generic=True)
        if op.regions:
            self.write(")")
        if op.attributes:
            self.write(" " + _spell_entries(op.attributes))
        self.write(f" : ({joined(op.operand_types)}) -> {spell_results(op.result_types)}")


def _fits(op: Op, definition: OpDefinition) -> bool:
    """Whether the custom syntax can say all that the op is."""
    undeclared = op.properties.keys() - definition.properties.keys()
    return len(undeclared) <= definition.has_segments and not structure_fault(op, definition)


def _spell_entries(entries: Attributes) -> str:
    return DictAttr(tuple(entries.items())).text


def _spell_location(location: Location) -> str:
    if location.written:
        return location.written.text
    return (
        f"loc({quoted(location.file)}:{location.line}:{location.column})"
        if location.file
        else "loc(unknown)"
    )
