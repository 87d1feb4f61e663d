"""Checks one op against its declaration: counts, types and properties."""

from collections.abc import Collection
from typing import Any

from rewritedbg.ir.constraints import Constraint, Derived, TypeRule
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.graph import Op

_faults: dict[tuple[Any, ...], str | None] = {}


def structure_fault(op: Op, definition: OpDefinition) -> str | None:
    """What is wrong, to follow `'x.y' op `. Like ops are checked once."""
    key = (
        definition,
        len(op.results),
        len(op.regions),
        len(op.successors),
        *[each.type for each in op.operands + op.results],
        *op.properties.items(),
    )
    try:
        return _faults[key]
    except KeyError:
        fault = _faults[key] = (
            _count_fault("region", len(op.regions), definition.regions)
            or _count_fault("successor", len(op.successors), definition.successors)
            or _property_fault(op, definition)
            or _type_fault(op, definition)
        )
        return fault


def _count_fault(noun: str, count: int, names: Collection[str]) -> str | None:
    fixed = sum(not name.endswith("*") for name in names)
    if count == fixed or fixed < min(count, len(names)):
        return None
    return f"expected {fixed} {noun}s, but found {count}"


def _property_fault(op: Op, definition: OpDefinition) -> str | None:
    for name, kind in definition.properties.items():
        value = op.properties.get(name)
        if value is None and not (kind.optional or kind.default):
            return f"requires attribute '{name}'"
        if value is not None and not kind.accepts(value):
            return f"cannot have {value} as its '{name}'"
    return None


def _type_fault(op: Op, definition: OpDefinition) -> str | None:
    try:
        values = definition.split_operands(op, op.operands) | definition.split_results(op)
    except ValueError as error:
        return str(error)
    groups = [("operand", each) for each in definition.operand_groups]
    groups += [("result", each) for each in definition.result_groups]
    # Constraints come first: a type derived from a wrong one would blame the wrong value.
    for noun, group in sorted(groups, key=lambda each: isinstance(each[1].rule, Derived)):
        rule: TypeRule = group.rule
        why = ""
        if isinstance(rule, Derived) and values[group.name]:
            sources = [each.type for each in values.get(rule.source, ())]
            source = sources[0] if sources else op.properties.get(rule.source)
            if source is None:
                continue
            why, rule = f" to match '{rule.source}'", rule.derive(source)
            if rule is None:
                return f"cannot take the type of '{group.name}' from {source}"
        for value in values[group.name]:
            if isinstance(rule, Constraint) and not rule.accepts(value.type):
                return f"{noun} '{group.name}' must be {rule.description}, but got '{value.type}'"
            if rule and not isinstance(rule, Constraint) and rule is not value.type:
                return f"{noun} '{group.name}' must be '{rule}'{why}, but got '{value.type}'"
    return None
