"""A trace's IR as MLIR text. It is rebuilt as IR for that, so there is only one printer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from rewritedbg.errors import UserError
from rewritedbg.ir import Attribute, Block, Module, Op, Region, Type, Value
from rewritedbg.ir.attributes import OpaqueAttr
from rewritedbg.ir.syntax.naming import Names
from rewritedbg.ir.syntax.printer import Printer, as_template, hole
from rewritedbg.ir.text import parse_attribute, print_module
from rewritedbg.ir.types import OpaqueType, spell_results
from rewritedbg.runtime import bulk_work
from rewritedbg.text import one_line
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.snapshot import OpState

_LONGEST_PARSED = 20_000
_REGION = "\0"
_templates: WeakKeyDictionary[Trace, dict[tuple[int | str, ...], str]] = WeakKeyDictionary()


class OpText(NamedTuple):
    """An op without what its regions hold."""

    pieces: list[str]
    """One line more than it has `regions`: before the first, between each two, after the last."""
    regions: list[int]
    """The regions that its syntax shows."""
    unlabelled: set[int]
    """Entry blocks that need no label: they have no arguments, or the op names them."""


def module_text(snapshot: Snapshot) -> str:
    """The whole module in generic form. Between conversions, it is text that mlir-opt reads."""
    trace = snapshot.trace
    rebuilder = _Rebuilder(snapshot, _as_written, _type_as_written)
    around = trace.latest(ev.Definitions, snapshot.step) or ev.Definitions()
    with bulk_work():
        module = Module(rebuilder.whole(snapshot.root), around.aliases, around.resources)
        return print_module(module, generic=True)


def op_text(snapshot: Snapshot, op: int) -> OpText:
    """An op as a person reads it: in its own syntax where that is known, by its lasting names."""
    if printed := snapshot.printed(op):
        return _as_printed(snapshot, op, printed)
    if snapshot.is_simple(op):
        return OpText([simple_op_text(snapshot, op)], [], set())
    return _rebuilt_text(snapshot, op)


def simple_op_text(snapshot: Snapshot, op: int) -> str:
    """Of an op with no regions. Like ops share a template, with holes for the names."""
    trace, state = snapshot.trace, snapshot.state(op)
    made: Any = state if type(state) is ev.Create else trace.node(op)
    values = made.results + (operands := snapshot.operands_of(state))
    key = (state.shape, len(state.successors), *map(snapshot.type_of, operands))
    known = _templates.get(trace) or _templates.setdefault(trace, {})
    if (template := known.get(key)) is None:
        if printed := snapshot.printed(op):
            return _as_printed(snapshot, op, printed).pieces[0]
        if len(set(values)) == len(values) and len(set(state.successors)) == len(state.successors):
            template = known[key] = _template(snapshot, op, values, state.successors)
    if not template:
        return _rebuilt_text(snapshot, op).pieces[0]
    text = template.format(*map(trace.value_name, values), *map(trace.block_name, state.successors))
    return text if text.isprintable() else one_line(text)


def _template(snapshot: Snapshot, op: int, values: ev.Ids, blocks: ev.Ids) -> str:
    holes = map(hole, count())
    given = dict(zip(values, holes, strict=False)), dict(zip(blocks, holes, strict=False))
    return as_template(_print(snapshot, op, *given)[0].take(), len(values) + len(blocks))


def _print(
    snapshot: Snapshot, op: int, *names: Mapping[int, str]
) -> tuple[_LinePrinter, _Rebuilder, list[Region]]:
    rebuilder = _Rebuilder(snapshot, _parsed, _parsed_type)
    state = snapshot.op(op)
    regions = [rebuilder.entry_only(region) for region in state.regions]
    rebuilt = rebuilder.op(state, regions)
    printer = _LinePrinter(rebuilder.names(*names))
    try:
        printer.op(rebuilt, "func" if state.name == "func.return" else "")
    except (AssertionError, AttributeError, LookupError, TypeError, ValueError):
        # In mid-conversion, or from another MLIR, an op need not be what its syntax expects.
        printer = _LinePrinter(rebuilder.names(*names), generic=True)
        printer.op(rebuilt)
    return printer, rebuilder, regions


def _rebuilt_text(snapshot: Snapshot, op: int) -> OpText:
    printer, rebuilder, regions = _print(snapshot, op, {}, {})
    ids = {region: op + position for position, region in enumerate(regions, 1)}
    entries = {node for node, block in rebuilder.blocks.items() if block in printer.unlabelled}
    pieces = [one_line(each) for each in printer.take().split(_REGION, len(printer.regions))]
    return OpText(pieces, [ids[each] for each in printer.regions], entries)


def _as_printed(snapshot: Snapshot, op: int, printed: str) -> OpText:
    regions = list(snapshot.op(op).regions)
    entries = filter(None, map(snapshot.next, regions))
    bare = {each for each in entries if snapshot.is_block(each) and not snapshot.arguments(each)}
    lines = (printed.split("\n") + [""] * len(regions))[: len(regions) + 1]
    return OpText([one_line(each) for each in lines], regions, bare)


def op_line(snapshot: Snapshot, op: int) -> str:
    """An op on one line, with `…` for what its regions hold."""
    return "…".join(op_text(snapshot, op).pieces)


def label_text(snapshot: Snapshot, block: int) -> str:
    trace = snapshot.trace
    typed = (f"{trace.value_name(v)}: {snapshot.type_of(v)}" for v in snapshot.arguments(block))
    arguments = ", ".join(typed)
    text = trace.block_name(block) + (f"({arguments}):" if arguments else ":")
    return text if text.isprintable() else one_line(text)


class _LinePrinter(Printer):
    """Marks where regions go, and writes undeclared ops more lightly than the generic form."""

    def __init__(self, names: Names, generic: bool = False) -> None:
        super().__init__(names, generic)
        self.regions: list[Region] = []
        self.unlabelled: set[Block] = set()

    def newline(self, extra_indent: int = 0) -> None:
        self.write(" ")
        self.glue()

    def region(self, region: Region, generic: bool = False) -> None:
        self.word("{" + _REGION + "}")
        self.regions.append(region)
        if region.first and not (region.first.arguments and self.needs_label(region.first, False)):
            self.unlabelled.add(region.first)

    def result_list(self, op: Op) -> str:
        return self.names(op.results)

    def generic_op(self, op: Op) -> None:
        self.regions.clear()  # The custom syntax may have been tried first.
        self.write(op.name)
        self.word(self.names(op.operands))
        self.word(f"[{', '.join(map(self.name, op.successors))}]" if op.successors else "")
        self.dictionary(op, ("operandSegmentSizes", "resultSegmentSizes"))
        inputs, results = op.operand_types, op.result_types
        if len(set(inputs + results)) == 1 and len(results) == 1:
            self.word(f": {results[0]}")
        elif inputs or results:
            self.word(f": ({', '.join(map(str, inputs))}) -> {spell_results(results)}")
        for region in op.regions:
            self.region(region)


class _Rebuilder:
    def __init__(
        self, snapshot: Snapshot, attribute: Callable[[str], Attribute], type: Callable[[str], Type]
    ) -> None:
        self._snapshot, self._attribute, self._type = snapshot, attribute, type
        self.values: dict[int, Value] = {}
        self.blocks: dict[int, Block] = {}
        self._outside = Block()

    def names(self, values: Mapping[int, str], blocks: Mapping[int, str]) -> Names:
        trace = self._snapshot.trace
        names = Names(
            {v: values.get(key) or trace.value_name(key) for key, v in self.values.items()}
        )
        names.update(
            {b: blocks.get(key) or trace.block_name(key) for key, b in self.blocks.items()}
        )
        return names

    def _value(self, key: int) -> Value:
        """Until its definition is rebuilt, a value belongs to no op."""
        if key not in self.values:
            type, name = self._snapshot.type_of(key), self._snapshot.trace.value_name(key)
            self.values[key] = Value(self._type(type), self._outside, name.replace("%", "%old."))
        return self.values[key]

    def _block(self, key: int) -> Block:
        if key not in self.blocks:
            block = self.blocks[key] = Block(name=self._snapshot.trace.block_name(key))
            block.arguments = tuple(map(self._value, self._snapshot.arguments(key)))
        return self.blocks[key]

    def _entries(self, entries: Mapping[str, str]) -> dict[str, Attribute]:
        return {name: self._attribute(text) for name, text in entries.items()}

    def op(self, state: OpState, regions: list[Region]) -> Op:
        op = Op(
            state.name,
            list(map(self._value, state.operands)),
            (),
            self._entries(state.properties),
            self._entries(state.attributes),
            list(map(self._block, state.successors)),
            regions,
        )
        op.results = tuple(map(self._value, state.results))
        for result in op.results:
            result.owner = op
        return op

    def entry_only(self, region: int) -> Region:
        entry = self._snapshot.next(region)
        return Region([self._block(entry)] if entry and self._snapshot.is_block(entry) else [])

    def whole(self, op: int) -> Op:
        state, regions = self._snapshot.op(op), []
        for each in state.regions:
            region = Region()
            for node in self._snapshot.contents(each):
                if self._snapshot.is_block(node):
                    region.insert(self._block(node))
                elif region.last:
                    region.last.insert(self.whole(node))
            regions.append(region)
        return self.op(state, regions)


def _as_written(text: str) -> Attribute:
    return _parsed(text) if text == "unit" else OpaqueAttr(text)


def _type_as_written(text: str) -> Type:
    # A function type is the one kind that the printer must know, to put it in parentheses.
    return _parsed_type(text) if text.startswith("(") else OpaqueType(text)


@lru_cache(maxsize=1 << 14)
def _parsed(text: str) -> Attribute:
    try:
        return parse_attribute(text) if len(text) < _LONGEST_PARSED else OpaqueAttr(text)
    except UserError:
        return OpaqueAttr(text)


def _parsed_type(text: str) -> Type:
    parsed = _parsed(text)
    return parsed if isinstance(parsed, Type) else OpaqueType(text)
