"""One op as a person reads it, by its values' lasting names.

Its syntax is the tool's own if that was recorded, or else the one that rewritedbg declares. Failing
both, it is an outline.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from rewritedbg.ir.syntax.naming import Names
from rewritedbg.ir.syntax.printer import as_template, hole
from rewritedbg.report.ir_text.brackets import folded
from rewritedbg.report.ir_text.line_printers import REGION, LinePrinter, OutlinePrinter
from rewritedbg.report.ir_text.pieces import OpText
from rewritedbg.report.ir_text.rebuilding import Rebuilder
from rewritedbg.report.ir_text.recorded import has_syntax, recorded_text
from rewritedbg.report.ir_text.regions import entry_of, with_body
from rewritedbg.text import one_line
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev

_templates: WeakKeyDictionary[Trace, dict[tuple[int | str, ...], str]] = WeakKeyDictionary()


def op_text(snapshot: Snapshot, op: int, folds: bool = False) -> OpText:
    """With `folds`, an outline has `…` for its long attributes."""
    if snapshot.is_simple(op):
        return OpText([simple_op_text(snapshot, op, folds)], [], set())
    return _text(snapshot, op, folds)


def simple_op_text(snapshot: Snapshot, op: int, folds: bool = False) -> str:
    """Of an op with no regions. Like ops share a template, with holes for the names."""
    trace, state = snapshot.trace, snapshot.state(op)
    made: Any = state if type(state) is ev.Create else trace.node(op)
    values = made.results + (operands := snapshot.operands_of(state))
    key = (state.shape, folds, len(state.successors), *map(snapshot.type_of, operands))
    known = _templates.get(trace) or _templates.setdefault(trace, {})
    if (template := known.get(key)) is None:
        if snapshot.printed(op) or has_syntax(trace, state.shape):
            template = known[key] = ""
        elif all(len(set(each)) == len(each) for each in (values, state.successors)):
            template = known[key] = _template(snapshot, op, folds, values, state.successors)
    if not template:
        return _text(snapshot, op, folds).pieces[0]
    text = template.format(*map(trace.value_name, values), *map(trace.block_name, state.successors))
    return text if text.isprintable() else one_line(text)


def op_line(snapshot: Snapshot, op: int, width: int | None = None) -> str:
    """An op on one line, with `…` for what its regions hold.

    To come near `width`, attributes give way, and never its names.
    """
    line = "…".join(op_text(snapshot, op).pieces)
    return line if width is None else folded(line, width)


def label_text(snapshot: Snapshot, block: int) -> str:
    trace = snapshot.trace
    typed = (f"{trace.value_name(v)}: {snapshot.type_of(v)}" for v in snapshot.arguments(block))
    arguments = ", ".join(typed)
    text = trace.block_name(block) + (f"({arguments}):" if arguments else ":")
    return text if text.isprintable() else one_line(text)


def _text(snapshot: Snapshot, op: int, folds: bool) -> OpText:
    if printed := snapshot.printed(op):
        return _as_logged(snapshot, op, printed)
    recorded = recorded_text(snapshot, op)
    if isinstance(recorded, OpText):
        return recorded
    if recorded:
        text = _printed(snapshot, op, False, partial(LinePrinter, generic=True), {}, {})
    else:
        text = _declared(snapshot, op, folds, {}, {})
    return text._replace(pieces=list(map(one_line, text.pieces)))


def _as_logged(snapshot: Snapshot, op: int, printed: str) -> OpText:
    regions = list(snapshot.regions(op))
    entries = (entry_of(snapshot, each) for each in regions)
    bare = {each for each in entries if each and not snapshot.arguments(each)}
    lines = (printed.split("\n") + [""] * len(regions))[: len(regions) + 1]
    return OpText([one_line(each) for each in lines], regions, bare)


def _template(snapshot: Snapshot, op: int, folds: bool, values: ev.Ids, blocks: ev.Ids) -> str:
    holes = map(hole, count())
    given = dict(zip(values, holes, strict=False)), dict(zip(blocks, holes, strict=False))
    return as_template(_declared(snapshot, op, folds, *given).pieces[0], len(values) + len(blocks))


def _declared(snapshot: Snapshot, op: int, folds: bool, *names: Mapping[int, str]) -> OpText:
    try:
        return _printed(snapshot, op, True, partial(OutlinePrinter, folds=folds), *names)
    except (AssertionError, AttributeError, LookupError, TypeError, ValueError):
        # In mid-conversion, or from another MLIR, an op need not be what its syntax expects.
        outline = partial(OutlinePrinter, folds=folds, generic=True)
        return _printed(snapshot, op, True, outline, *names)


def _printed(
    snapshot: Snapshot,
    op: int,
    parses: bool,
    make_printer: Callable[[Names], LinePrinter],
    *names: Mapping[int, str],
) -> OpText:
    rebuilder, state = Rebuilder(snapshot, parses), snapshot.op(op)
    # A function with no body has a syntax of its own, which says just that.
    moment = snapshot if "sym_name" in state.properties else with_body(snapshot, op)
    regions = {rebuilder.entry_only(each, moment): each for each in state.regions}
    rebuilt = rebuilder.op(state, list(regions))
    printer = make_printer(rebuilder.names(*names))
    printer.op(rebuilt, "func" if state.name == "func.return" else "")
    entries = {node for node, block in rebuilder.blocks.items() if block in printer.unlabelled}
    pieces = printer.take().split(REGION, len(printer.regions))
    return OpText(pieces, [regions[each] for each in printer.regions], entries)
