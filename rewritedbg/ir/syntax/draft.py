"""An op while its custom syntax is being read."""

from collections import defaultdict
from typing import NamedTuple

from rewritedbg.ir.attributes import i32_array
from rewritedbg.ir.constraints import Derived, TypeRule
from rewritedbg.ir.definition import SEGMENTS, OpDefinition
from rewritedbg.ir.graph import NO_ATTRIBUTES, Attributes, Region
from rewritedbg.ir.interning import Attribute, Type


class Reference(NamedTuple):
    """A value or a block as the text names it."""

    name: str
    offset: int


class Argument(NamedTuple):
    """An entry block's argument that an op's own syntax declares."""

    name: Reference
    type: Type


class Parts(NamedTuple):
    """An op that has been read, with its names not yet looked up."""

    name: str
    operands: list[Reference]
    operand_types: tuple[Type, ...]
    result_types: tuple[Type, ...]
    properties: Attributes
    attributes: Attributes
    successors: list[Reference]
    regions: list[Region]


class Draft:
    """Formats and directives fill this in, by the names in the op's declaration."""

    def __init__(self, definition: OpDefinition) -> None:
        self.definition = definition
        self.operands: defaultdict[str, list[Reference]] = defaultdict(list)
        self.types: dict[str, list[Type]] = {}
        """For groups of operands and results. Fixed and derived types may be left out."""
        self.attributes: dict[str, Attribute] = {}
        """Properties too: the declaration tells them apart."""
        self.successors: list[Reference] = []
        self.regions: dict[str, list[Region]] = {}
        self.arguments: list[Argument] = []
        """Entry arguments for the next region that the format reads."""

    def finish(self) -> Parts:
        """Raises `ValueError` if types are missing or do not match the operands in number."""
        definition = self.definition
        operands: list[Reference] = []
        operand_types: list[Type] = []
        for group in definition.operand_groups:
            names = self.operands[group.name]
            types = self._types(group.name, len(names))
            if len(types) != len(names):
                raise ValueError(f"has {len(names)} '{group.name}' operands but {len(types)} types")
            operands += names
            operand_types += types
        result_types = [
            each
            for group in definition.result_groups
            for each in self._types(group.name, 0 if group.arity else 1)
        ]
        if definition.has_segments:
            sizes = (len(self.operands[group.name]) for group in definition.operand_groups)
            self.attributes[SEGMENTS] = i32_array(sizes)
        regions = [
            region
            for name in definition.regions
            for region in self.regions.get(name.rstrip("*"), [] if name[-1] == "*" else [Region()])
        ]
        return Parts(
            definition.name,
            operands,
            tuple(operand_types),
            tuple(result_types),
            *sort_attributes(definition, NO_ATTRIBUTES, self.attributes),
            self.successors,
            regions,
        )

    def _types(self, name: str, count: int) -> list[Type]:
        if name in self.types or not count:
            return self.types.get(name, [])
        groups = (*self.definition.operand_groups, *self.definition.result_groups)
        rule: TypeRule = next(group.rule for group in groups if group.name == name)
        if isinstance(rule, Derived):
            is_property = rule.source in self.definition.properties
            sources = (
                [self.attributes.get(rule.source)] if is_property else self._types(rule.source, 1)
            )
            rule = rule.derive(sources[0]) if sources and sources[0] else None
        if not isinstance(rule, Type):
            raise ValueError(f"has no type for '{name}': it does not follow from those given")
        return [rule] * count


def sort_attributes(
    definition: OpDefinition | None, properties: Attributes, attributes: Attributes
) -> tuple[Attributes, Attributes]:
    """Move what the declaration knows from the attributes to the properties, and add defaults."""
    if definition is None:
        return properties, attributes
    inherent = {**definition.defaults, **properties}
    others: dict[str, Attribute] = {}
    for name, value in attributes.items():
        kind = definition.properties.get(name)
        is_inherent = kind.claims(value) if kind else name == SEGMENTS and definition.has_segments
        (inherent if is_inherent else others)[name] = value
    return inherent or NO_ATTRIBUTES, others or NO_ATTRIBUTES
