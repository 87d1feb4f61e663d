"""Structured control flow, which `cfg-conversion` turns into branches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import UNIT, ArrayAttr, DenseArrayAttr, SymbolRefAttr
from rewritedbg.ir.constraints import TypeRule
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects.fir.declaring import OPTIONAL, OPTIONAL_LIST, Syntax, flagged
from rewritedbg.ir.graph import Op, Value
from rewritedbg.ir.interning import Attribute, Type, joined
from rewritedbg.ir.properties import Flag, Integers
from rewritedbg.ir.registry import groups
from rewritedbg.ir.syntax.directives import ArrowResults
from rewritedbg.ir.syntax.draft import Argument, Draft, Reference
from rewritedbg.ir.types import I1, I32, INDEX

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

_BOUNDS: dict[str, TypeRule] = {"lower": INDEX, "upper": INDEX, "step": INDEX}


def _arguments(printer: Printer, op: Op) -> tuple[Value, ...]:
    """The body's arguments, which the loop's own syntax names."""
    body = op.regions[0].first
    if body is None:
        return ()
    printer.declare_arguments(body)
    return body.arguments


def _listed(op: Op, name: str) -> Sequence[Attribute]:
    found = op.get(name)
    return found.elements if isinstance(found, ArrayAttr) else ()


def _body_argument(position: int, type: Type) -> Syntax:
    def read(reader: Reader, draft: Draft) -> None:
        draft.arguments.append(Argument(reader.operand(), type))

    def print(printer: Printer, op: Op) -> None:
        printer.word(printer.names(_arguments(printer, op)[position : position + 1]))

    return Syntax(read, print)


def _read_carried(reader: Reader, draft: Draft) -> None:
    """`iter_args(%a = %first) -> (types)`. One type too many stands for the final counter."""
    names: list[Reference] = []

    def assignment() -> None:
        names.append(reader.operand())
        reader.expect("=")
        draft.operands["initial"].append(reader.operand())

    if reader.accept("iter_args"):
        reader.delimited("(", assignment, ")")
    results = reader.result_types() if reader.accept("->") else []
    has_condition = draft.definition.name == "fir.iterate_while"
    if len(results) == len(names) + has_condition + 1:
        draft.attributes["finalValue"] = UNIT
    elif len(results) != len(names):
        raise ValueError(f"carries {len(names)} values, but has {len(results)} result types")
    elif has_condition:
        results.insert(0, I1)
    carried = results[len(results) - len(names) :]
    draft.types |= {"initial": carried, "results": results}
    draft.arguments += map(Argument, names, carried)


def _print_carried(printer: Printer, op: Op) -> None:
    initial, types = groups(op, op.operands)["initial"], op.result_types
    if initial:
        pairs = zip(_arguments(printer, op)[-len(initial) :], initial, strict=False)
        assignments = (f"{printer.name(name)} = {printer.name(first)}" for name, first in pairs)
        printer.word(f"iter_args({', '.join(assignments)})")
    if op.name == "fir.iterate_while" and not op.get("finalValue"):
        types = types[1:]
    if types:
        printer.word(f"-> ({joined(types)})" if initial or types[1:] else f"-> {types[0]}")


def _read_reductions(reader: Reader, draft: Draft) -> None:
    def reduction() -> Attribute:
        kind = reader.attribute()
        reader.expect("->")
        draft.operands["reduced"].append(reader.operand())
        reader.expect(":")
        draft.types.setdefault("reduced", []).append(reader.type())
        return kind

    if reader.accept("reduce"):
        draft.attributes["reduceAttrs"] = ArrayAttr(tuple(reader.delimited("(", reduction, ")")))


def _print_reductions(printer: Printer, op: Op) -> None:
    pairs = zip(_listed(op, "reduceAttrs"), groups(op, op.operands)["reduced"], strict=False)
    if listed := ", ".join(f"{kind} -> {printer.typed([value])}" for kind, value in pairs):
        printer.word(f"reduce({listed})")


def _read_counters(reader: Reader, draft: Draft) -> None:
    draft.arguments += [Argument(name, INDEX) for name in reader.operands()]


def _print_counters(printer: Printer, op: Op) -> None:
    count = len(groups(op, op.operands)["lower"])
    printer.word(printer.names(_arguments(printer, op)[:count]))


def _read_specifiers(reader: Reader, draft: Draft, word: str) -> None:
    """`local(@symbol %outer -> %inner : type)`, or the same for `reduce` with a kind."""
    symbols: list[Attribute] = []
    kinds, by_reference, names = [], [], []

    def specifier() -> None:
        by_reference.append(int(word == "reduce" and reader.accept("byref")))
        symbols.append(SymbolRefAttr(reader.symbol()))
        if word == "reduce":
            kinds.append(reader.attribute())
        draft.operands[word].append(reader.operand())
        reader.expect("->")
        names.append(reader.operand())

    if not reader.accept(word):
        return
    reader.expect("(")
    reader.separated(specifier)
    reader.expect(":")
    draft.types[word] = reader.types()
    reader.expect(")")
    draft.arguments += map(Argument, names, draft.types[word])
    draft.attributes[f"{word}_syms"] = ArrayAttr(tuple(symbols))
    if kinds:
        draft.attributes["reduce_attrs"] = ArrayAttr(tuple(kinds))
        draft.attributes["reduce_byref"] = DenseArrayAttr(I1, tuple(by_reference))


def _print_specifiers(printer: Printer, op: Op, word: str) -> None:
    named = groups(op, op.operands)
    heads = [each.text for each in _listed(op, f"{word}_syms")]
    inner = _arguments(printer, op)[len(named["lower"]) :]
    if word == "reduce" and isinstance(by_reference := op.get("reduce_byref"), DenseArrayAttr):
        rows = zip(by_reference.values, heads, _listed(op, "reduce_attrs"), strict=False)
        heads = [f"{'byref ' * flag}{symbol} {kind}" for flag, symbol, kind in rows]
        inner = inner[len(named["local"]) :]
    listed = [
        f"{head} {printer.name(outer)} -> {printer.name(argument)}"
        for head, outer, argument in zip(heads, named[word], inner, strict=False)
    ]
    if listed:
        printer.word(f"{word}({', '.join(listed)} : {joined([v.type for v in named[word]])})")


def _verify_result(op: Op) -> str | None:
    assert op.parent
    wanted = op.parent.result_types
    return None if op.operand_types == wanted else f"must give its parent's results, {list(wanted)}"


def definitions() -> list[OpDefinition]:
    structured = partial(
        OpDefinition,
        results={"results*": None},
        regions=["body"],
        single_block=True,
        implicit_terminator="fir.result",
    )
    carried = {
        "counter": _body_argument(0, INDEX),
        "carried": Syntax(_read_carried, _print_carried),
    }
    specifiers = {
        word: Syntax(partial(_read_specifiers, word=word), partial(_print_specifiers, word=word))
        for word in ("local", "reduce")
    }
    specified = dict.fromkeys(("local_syms", "reduce_syms", "reduce_attrs"), OPTIONAL_LIST)
    return [
        structured(
            "fir.do_loop",
            f"@counter = $lower to $upper step $step {flagged('unordered')} @reductions @carried "
            "attr-dict-with-keyword $body",
            operands={**_BOUNDS, "reduced*": None, "initial*": None},
            properties={
                "unordered": Flag(),
                "finalValue": Flag(),
                "reduceAttrs": OPTIONAL_LIST,
                "loopAnnotation": OPTIONAL,
            },
            directives={**carried, "reductions": Syntax(_read_reductions, _print_reductions)},
            hidden=["finalValue", "reduceAttrs"],
        ),
        structured(
            "fir.iterate_while",
            "_ ( @counter = $lower to $upper step $step ) and _ ( @condition = $first ) @carried "
            "attr-dict-with-keyword $body",
            operands={**_BOUNDS, "first": I1, "initial*": None},
            properties={"finalValue": Flag()},
            directives={**carried, "condition": _body_argument(1, I1)},
            hidden=["finalValue"],
        ),
        structured(
            "fir.if",
            "$condition (? weights ( $region_weights^ ) ?) @results $then (? else $else^ ?) "
            "attr-dict",
            operands={"condition": I1},
            properties={"region_weights": Integers(I32, optional=True)},
            regions=["then", "else"],
            directives={"results": ArrowResults()},
        ),
        OpDefinition(
            "fir.result",
            "(? $values^ : type($values) ?) attr-dict",
            operands={"values*": None},
            terminator=True,
            parents=["fir.do_loop", "fir.iterate_while", "fir.if"],
            verify=_verify_result,
        ),
        OpDefinition("fir.do_concurrent", "$body attr-dict", regions=["body"], single_block=True),
        OpDefinition(
            "fir.do_concurrent.loop",
            "_ ( @counters ) = _ ( $lower ) to _ ( $upper ) step _ ( $step ) @local @reduce $body "
            "attr-dict",
            operands={f"{name}*": INDEX for name in _BOUNDS} | {"local*": None, "reduce*": None},
            properties={**specified, "reduce_byref": OPTIONAL, "loopAnnotation": OPTIONAL},
            regions=["body"],
            directives={"counters": Syntax(_read_counters, _print_counters), **specifiers},
            hidden=[*specified, "reduce_byref"],
            terminator=True,
            parents=["fir.do_concurrent"],
            graph=True,
            single_block=True,
        ),
    ]
