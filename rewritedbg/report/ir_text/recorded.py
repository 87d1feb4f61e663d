"""Finds the syntax that the tool itself was seen to give an op."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from itertools import chain, islice
from typing import Literal
from weakref import WeakKeyDictionary

from rewritedbg.report.ir_text.forms import Form
from rewritedbg.report.ir_text.pieces import OpText
from rewritedbg.report.ir_text.regions import entry_of, with_body
from rewritedbg.text import one_line
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev

_Types = tuple[str, ...]
_Key = tuple[_Types, int, tuple[_Types | None, ...]]
"""The types of an op's operands, its number of successors, and its regions' arguments' types."""


class _OfShape:
    """The syntaxes of one shape."""

    def __init__(self, trace: Trace, shape: int) -> None:
        def types(numbers: ev.Ids) -> _Types:
            return tuple(map(trace.texts.at, numbers))

        self.by_key: defaultdict[_Key, list[ev.Syntax]] = defaultdict(list)
        self.longest_body = 0
        self._forms: dict[int, Form | None] = {}
        for _, each in trace.about(ev.Syntax, "shape", shape):
            entries = tuple(None if entry is None else types(entry) for entry in each.entries)
            self.by_key[types(each.operand_types), each.successors, entries].append(each)
            self.longest_body = max(self.longest_body, len(each.body))

    def form(self, trace: Trace, syntax: ev.Syntax) -> Form | None:
        """`None` if the trace is damaged there."""
        if id(syntax) not in self._forms:
            self._forms[id(syntax)] = None
            values = len(syntax.operand_types) + sum(len(each or ()) for each in syntax.entries)
            with suppress(LookupError, ValueError):
                texts = map(trace.texts.at, syntax.texts)
                form = Form(syntax.form, texts, values, syntax.successors)
                if set(form.regions) <= set(range(len(syntax.entries))):
                    self._forms[id(syntax)] = form
        return self._forms[id(syntax)]


_known: WeakKeyDictionary[Trace, dict[int, _OfShape]] = WeakKeyDictionary()


def _of_shape(trace: Trace, shape: int) -> _OfShape:
    shapes = _known.get(trace) or _known.setdefault(trace, {})
    return shapes.get(shape) or shapes.setdefault(shape, _OfShape(trace, shape))


def has_syntax(trace: Trace, shape: int) -> bool:
    return bool(_of_shape(trace, shape).by_key)


def recorded_text(snapshot: Snapshot, op: int) -> OpText | Literal["generic"] | None:
    """`None` if the tool was not seen to print an op like this one."""
    if not has_syntax(snapshot.trace, snapshot.state(op).shape):
        return None
    return _text(snapshot, op, with_body(snapshot, op)) or _text(snapshot, op, snapshot)


def hidden_nodes(snapshot: Snapshot, op: int) -> list[int]:
    """What an op holds, as far as its syntax may depend on that."""
    most = _of_shape(snapshot.trace, snapshot.state(op).shape).longest_body
    regions = snapshot.regions(op) if most else ()
    return [node for each in regions for node in islice(snapshot.contents(each), most + 2)]


def _text(snapshot: Snapshot, op: int, moment: Snapshot) -> OpText | Literal["generic"] | None:
    """The op as it is in `snapshot`, but with the regions that it has at `moment`."""
    trace, state, regions = snapshot.trace, snapshot.state(op), snapshot.regions(op)
    known, operands = _of_shape(trace, state.shape), snapshot.operands_of(state)
    entries = [entry_of(moment, each) for each in regions]
    arguments = [moment.arguments(each) if each else None for each in entries]
    types = tuple(None if each is None else tuple(map(moment.type_of, each)) for each in arguments)
    key = tuple(map(snapshot.type_of, operands)), len(state.successors), types
    for syntax in known.by_key.get(key, ()):
        if not syntax.form:
            return "generic"
        form = known.form(trace, syntax)
        if not form or not _repeats_as(operands + state.successors, syntax.repeats):
            continue
        hidden = [each for position, each in enumerate(regions) if position not in form.regions]
        if not _holds_body(moment, hidden, syntax):
            continue
        values = [*operands, *chain.from_iterable(filter(None, arguments))]
        names = [*map(trace.value_name, values), *map(trace.block_name, state.successors)]
        pieces = form.pieces(list(map(one_line, names)))
        made = trace.node(op)
        if isinstance(made, ev.Create) and made.results:
            pieces[0] = one_line(", ".join(map(trace.value_name, made.results))) + " = " + pieces[0]
        named = {values[position] for position in form.named if position >= len(operands)}
        unlabelled = {
            entry for entry in entries if entry and named.issuperset(moment.arguments(entry))
        }
        return OpText(pieces, [regions[each] for each in form.regions], unlabelled)
    return None


def _repeats_as(items: ev.Ids, repeats: ev.Ids) -> bool:
    """The tool names a value, not a position, so a form holds only if the same ones are equal."""
    firsts = dict[int, int]()
    pairs = zip(repeats, items, strict=False)
    return all(firsts.setdefault(first, item) == item for first, item in pairs)


def _holds_body(snapshot: Snapshot, regions: list[int], syntax: ev.Syntax) -> bool:
    """A syntax that leaves a region out says what that holds, so it holds for that body alone."""
    numbers: dict[int, int] = {}
    shapes: list[int] = []
    wiring: list[int] = []
    nodes = chain.from_iterable(map(snapshot.contents, regions))
    for node in islice(nodes, len(syntax.body) + len(regions) + 1):
        made = snapshot.trace.node(node)
        if isinstance(made, ev.Create):
            shapes.append(snapshot.state(node).shape)
            wiring += (numbers.get(each, 0) for each in snapshot.operands(node))
        for value in made.results if isinstance(made, ev.Create) else snapshot.arguments(node):
            numbers[value] = len(numbers) + 1
    return (tuple(shapes), tuple(wiring)) == (syntax.body, syntax.wiring)
