"""The syntax that every kind of function shares: `(%a: t {attrs}, ...) -> (u {attrs})`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from rewritedbg.ir.attributes import ArrayAttr, DictAttr
from rewritedbg.ir.graph import Op
from rewritedbg.ir.interning import Type
from rewritedbg.ir.properties import Property
from rewritedbg.ir.syntax.draft import Argument, Draft, Reference
from rewritedbg.ir.types import spell_results

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

ARGUMENT_ATTRIBUTES = {
    "arg_attrs": Property(ArrayAttr, optional=True),
    "res_attrs": Property(ArrayAttr, optional=True),
}
"""The properties that a signature reads and prints, for a function's or a call's declaration."""


class Signature(NamedTuple):
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]
    variadic: bool = False


def read_signature(reader: Reader, draft: Draft, may_be_variadic: bool = False) -> Signature:
    """Also gives the draft its `arg_attrs` and `res_attrs`, and the arguments of its body."""
    start, variadic = reader.offset, False
    names: list[Reference] = []

    def typed() -> tuple[Type, DictAttr]:
        return reader.type(), DictAttr.of(reader.dictionary())

    def argument() -> tuple[Type, DictAttr] | None:
        nonlocal variadic
        if variadic:
            raise reader.error("'...' must come last")
        if may_be_variadic and reader.accept("..."):
            variadic = True
            return None
        if reader.at("%"):
            names.append(reader.operand())
            reader.expect(":")
        found = typed()
        reader.skip_location()
        return found

    inputs = list(filter(None, reader.delimited("(", argument, ")")))
    if names and len(names) != len(inputs):
        raise reader.error("either every argument has a name, or none has", start)
    results = []
    if reader.accept("->"):
        has_list = reader.at("(")
        results = reader.delimited("(", typed, ")") if has_list else [(reader.type(), DictAttr(()))]
    for key, entries in (("arg_attrs", inputs), ("res_attrs", results)):
        if any(each.items for _, each in entries):
            draft.attributes[key] = ArrayAttr(tuple(each for _, each in entries))
    draft.arguments = [Argument(name, type) for name, (type, _) in zip(names, inputs, strict=False)]
    return Signature(tuple(t for t, _ in inputs), tuple(t for t, _ in results), variadic)


def spell_signature(printer: Printer, op: Op, signature: Signature) -> str:
    """Names the arguments if the op has a body, whose entry block then needs no label."""
    inputs = _with_attributes(op, "arg_attrs", signature.inputs)
    entry = op.regions[0].first if op.regions else None
    if entry and entry.argument_types == signature.inputs:
        printer.declare_arguments(entry)
        inputs = [f"{printer.name(a)}: {t}" for a, t in zip(entry.arguments, inputs, strict=True)]
    text = f"({', '.join(inputs + ['...'] * signature.variadic)})"
    results = _with_attributes(op, "res_attrs", signature.results)
    if results != [each.text for each in signature.results]:
        return f"{text} -> ({', '.join(results)})"
    return f"{text} -> {spell_results(signature.results)}" if results else text


def entry_fault(op: Op, inputs: Sequence[Type]) -> str | None:
    """For a function's verifier: how its entry block differs from its signature, if it does."""
    entry = op.regions[0].first
    if entry is None or entry.argument_types == tuple(inputs):
        return None
    found = list(entry.argument_types)
    return f"has entry block arguments {found}, but its signature has {list(inputs)}"


def _with_attributes(op: Op, key: str, types: Sequence[Type]) -> list[str]:
    listed = op.get(key)
    if not isinstance(listed, ArrayAttr) or len(listed.elements) != len(types):
        return [each.text for each in types]
    pairs = zip(types, listed.elements, strict=True)
    return [type.text if extra.text == "{}" else f"{type} {extra}" for type, extra in pairs]
