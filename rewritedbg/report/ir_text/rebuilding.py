"""Rebuilds a trace's ops as IR, so that the one printer can print them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache

from rewritedbg.errors import UserError
from rewritedbg.ir import Attribute, Block, Module, Op, Region, Type, Value
from rewritedbg.ir.attributes import OpaqueAttr
from rewritedbg.ir.graph import Location
from rewritedbg.ir.syntax.naming import Names
from rewritedbg.ir.text import parse_attribute, print_module, print_op
from rewritedbg.ir.types import OpaqueType
from rewritedbg.report.ir_text.regions import entry_of
from rewritedbg.runtime import bulk_work
from rewritedbg.trace import Snapshot
from rewritedbg.trace import events as ev
from rewritedbg.trace.snapshot import OpState

_LONGEST_PARSED = 20_000
_DISTINCT_NUMBER = re.compile(r"(?<=distinct\[)\d+")


def module_of(snapshot: Snapshot, root: int = 0) -> Module:
    """The module in view, or another op, with its types and attributes as they were written."""
    around = snapshot.trace.latest(ev.Definitions, snapshot.step) or ev.Definitions()
    with bulk_work():
        op = Rebuilder(snapshot, parses=False).whole(root or snapshot.root)
    return Module(op, around.aliases, around.resources)


def module_text(snapshot: Snapshot) -> str:
    """The whole module in generic form. Between conversions, it is text that mlir-opt reads."""
    with bulk_work():
        return print_module(module_of(snapshot), generic=True)


def comparable_text(snapshot: Snapshot, op: int) -> str:
    """An op and what it holds, without the names and numbers that differ from run to run."""
    return _DISTINCT_NUMBER.sub("", print_op(module_of(snapshot, op).op, generic=True))


class Rebuilder:
    def __init__(self, snapshot: Snapshot, parses: bool) -> None:
        """A declared syntax needs parsed types and attributes, which may then be respelled."""
        self._snapshot = snapshot
        self._attribute = _parsed if parses else _as_written
        self._type = _parsed_type if parses else _type_as_written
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
        if state.location:
            op.location = Location(*state.location)
        op.results = tuple(map(self._value, state.results))
        for result in op.results:
            result.owner = op
        return op

    def entry_only(self, region: int, moment: Snapshot) -> Region:
        """With the first block that it has at that moment, and none of its ops."""
        if not (entry := entry_of(moment, region)):
            return Region()
        block = self._block(entry)
        block.arguments = tuple(map(self._value, moment.arguments(entry)))
        return Region([block])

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
