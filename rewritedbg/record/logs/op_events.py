"""Writes the events that describe a log's ops and blocks."""

from __future__ import annotations

from rewritedbg.record.logs.outline import LoggedOp
from rewritedbg.record.logs.printed_ops import Signature, split, take_apart
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import Numbering, TraceBuilder
from rewritedbg.trace.diagnostics import parse_location

_NO_SIGNATURE = Signature((), (), (), ())


class OpEvents:
    """A log does not say which value an operand is, so those printed alike share a stand-in."""

    def __init__(self, builder: TraceBuilder) -> None:
        self._builder, self._emit, self._texts = builder, builder.emit, builder.texts
        self._shapes: Numbering[tuple[str, Signature, int, str]] = Numbering(self._describe)
        self._stand_ins: dict[tuple[str, str], int] = {}
        self._successors: dict[str, int] = {}
        self._names = ev.Names({}, {})
        self._created: dict[int, tuple[ev.Create, Signature]] = {}

    def create(self, op: LoggedOp, after: int, regions: int = 0, text: str = "") -> int:
        """`text` is a dump's, and is shown in place of what the log printed."""
        generic = take_apart(op.printed) if op.printed else None
        results = operands = successors = ev.Ids()
        signature = _NO_SIGNATURE
        if generic:
            signature = generic.signature
            results = tuple(map(self._value, generic.results))
            operands = tuple(map(self._stand_in, generic.operands, signature.inputs))
            successors = tuple(map(self._successor, generic.successors))
        elif not text:
            text = op.printed.removesuffix(" {...}") if regions else op.printed
            text = (text or f"{op.name} …") + " {\n}" * regions
        node = self._builder.new_node(regions)
        shape = self._shapes[op.name, signature, regions, text]
        event = ev.Create(node, after, shape, results, operands, successors)
        if op.location and (place := parse_location(op.location)):
            event.file, event.line, event.column = self._texts[place.file], place.line, place.column
        self._emit(event)
        self._created[node] = event, signature
        return node

    def reprint(self, node: int, name: str, regions: int, text: str) -> None:
        event, signature = self._created[node]
        shape = self._shapes[name, signature, regions, text]
        self._emit(ev.Modify(node, shape, event.operands, event.successors))

    def label(self, text: str, after: int) -> int:
        """A block, from a label such as `^bb1(%0: i32):`, or from none."""
        name, _, inside = text.removesuffix(":").partition("(")
        pairs = [each.partition(": ") for each in split(inside[:-1], ",") if each]
        arguments = tuple(self._value(value[1:]) for value, _, _ in pairs)
        types = tuple(self._texts[type.partition(" loc(")[0]] for _, _, type in pairs)
        self._emit(ev.Block(block := self._builder.new_node(), after, arguments, types))
        if name:
            self._names.blocks[block] = name[1:]
        return block

    def finish(self) -> None:
        self._emit(self._names)

    def _value(self, name: str) -> int:
        values = self._names.values
        values[value := len(values) + 1] = name
        return value

    def _stand_in(self, name: str, type: str) -> int:
        value = self._stand_ins.get((name, type))
        if value is None or not name:
            value = self._stand_ins[name, type] = self._value(name)
            self._emit(ev.Block(self._builder.new_node(), 0, (value,), (self._texts[type],)))
        return value

    def _successor(self, name: str) -> int:
        if name not in self._successors:
            self._successors[name] = self.label(f"^{name}", 0)
        return self._successors[name]

    def _describe(self, key: tuple[str, Signature, int, str]) -> None:
        (name, signature, regions, text), texts = key, self._texts
        results = tuple(texts[each] for each in signature.results)
        properties = {name: texts[value] for name, value in signature.properties}
        attributes = {name: texts[value] for name, value in signature.attributes}
        self._emit(
            ev.Shape(name, results, properties, attributes, regions, (text and texts[text]) or 0)
        )
