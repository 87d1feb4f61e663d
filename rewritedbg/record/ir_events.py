"""Writes IR, and changes to it, as trace events."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rewritedbg.ir import Attributes, Block, Module, Op, Region, Value
from rewritedbg.ir.registry import DEFINITIONS
from rewritedbg.record.sharing.attributes import Spelling
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import Numbering, TraceBuilder


class IREvents:
    def __init__(self, builder: TraceBuilder, spelling: Spelling) -> None:
        self._spelling = spelling
        self._builder, self._emit, self._texts = builder, builder.emit, builder.texts
        self.nodes: dict[Op | Block | Region, int] = {}
        self.values: Numbering[Value] = Numbering()
        self._value_id = self.values.__getitem__
        self._shapes: dict[tuple[Any, ...], int] = {}

    def ids(self, values: Sequence[Value]) -> ev.Ids:
        return tuple(map(self._value_id, values))

    def packed(self, groups: Sequence[Sequence[Value]]) -> ev.Packed:
        values = self.values
        return tuple([values[each[0]] if len(each) == 1 else self.ids(each) for each in groups])

    def module(self, module: Module) -> None:
        """A whole input, with the names that it gave to values and blocks."""
        if module.aliases or module.resources:
            spelling = self._spelling
            self._emit(ev.Definitions(spelling.of_text(module.aliases), spelling.resources))
        self.op_created(module.op)
        names = ev.Names({}, {})
        self._collect_names(module.op, names)
        self._emit(names)
        self._emit(ev.Root(self.nodes[module.op]))

    def _collect_names(self, root: Op, names: ev.Names) -> None:
        """Names are made distinct within each function, since lowering merges its regions."""
        pending: list[tuple[Op, dict[str, int]]] = [(root, {})]
        while pending:
            op, uses = pending.pop()
            definition = DEFINITIONS[op.name]
            uses = {} if definition and definition.isolated else uses
            inner = []
            for block in op.blocks():
                if block.name:
                    names.blocks[self.nodes[block]] = _distinct(block.name, uses)
                defined = list(block.arguments)
                for each in block:
                    defined += each.results
                    if each.regions:
                        inner.append((each, uses))
                names.values |= {self.values[v]: _distinct(v.name, uses) for v in defined if v.name}
            pending += reversed(inner)

    def op_created(self, op: Op) -> None:
        """An op that is in place, with all that it holds."""
        self._create(op)
        if op.regions:
            for each in op.walk():
                if each is not op:
                    self._create(each)
                for region in each.regions:  # Labels first, since branches name later blocks.
                    for block in region:
                        self._label(block, self.nodes[block.prev or region])

    def _create(self, op: Op) -> None:
        nodes, value_id, at = self.nodes, self._value_id, op.location
        node = nodes[op] = self._builder.new_node(len(op.regions))
        for position, region in enumerate(op.regions, node + 1):
            nodes[region] = position
        after = op.prev or op.block
        self._emit(
            ev.Create(
                node,
                nodes[after] if after else 0,
                self._shape(op),
                tuple(map(value_id, op.results)),
                tuple(map(value_id, op.operands)),
                tuple([nodes[each] for each in op.successors]) if op.successors else (),
                self._texts[at.file],
                at.line,
                at.column,
            )
        )

    def block_created(self, block: Block) -> None:
        self._label(block, self._after(block))

    def _label(self, block: Block, after: int) -> None:
        node = self.nodes[block] = self._builder.new_node()
        self._emit(ev.Block(node, after, self.ids(block.arguments), self._types(block.arguments)))

    def moved(self, first: Op | Block, last: Op | Block) -> None:
        self._emit(ev.Move(self.nodes[first], self.nodes[last], self._after(first)))

    def erased(self, node: Op | Block) -> None:
        self._emit(ev.Erase(self.nodes[node]))

    def modified(self, node: Op | Block) -> None:
        nodes = self.nodes
        if isinstance(node, Block):
            self._emit(
                ev.Arguments(nodes[node], self.ids(node.arguments), self._types(node.arguments))
            )
        else:
            self._emit(ev.Modify(nodes[node], *self.state(node)))

    def state(self, op: Op) -> tuple[int, ev.Ids, ev.Ids]:
        """Its shape, operands and successors."""
        successors = tuple([self.nodes[each] for each in op.successors])
        return self._shape(op), self.ids(op.operands), successors

    def _after(self, node: Op | Block) -> int:
        """What comes before a node in its region's flat list of labels and ops."""
        if isinstance(node, Op):
            before: Op | Block | Region | None = node.prev or node.block
        else:
            before = (node.prev.last or node.prev) if node.prev else node.region
        return self.nodes[before] if before else 0

    def _types(self, values: Sequence[Value]) -> ev.Ids:
        return tuple([self._texts[each.type.text] for each in values])

    def _shape(self, op: Op) -> int:
        results = op.results
        key = (
            op.name,
            results[0].type if len(results) == 1 else op.result_types,
            len(op.regions),
            tuple(op.properties.items()) if op.properties else None,
            tuple(op.attributes.items()) if op.attributes else None,
        )
        number = self._shapes.get(key)
        if number is None:
            number = self._shapes[key] = len(self._shapes) + 1
            properties, attributes = self._entries(op.properties), self._entries(op.attributes)
            self._emit(
                ev.Shape(op.name, self._types(results), properties, attributes, len(op.regions))
            )
        return number

    def _entries(self, entries: Attributes) -> dict[str, int]:
        return {name: self._texts[self._spelling.of(value)] for name, value in entries.items()}


def _distinct(name: str, uses: dict[str, int]) -> str:
    """The name without its sigil, and with a suffix if it is taken."""
    candidate = name
    while candidate in uses:
        uses[name] += 1
        candidate = f"{name}_{uses[name]}"
    uses[candidate] = 0
    return candidate[1:]
