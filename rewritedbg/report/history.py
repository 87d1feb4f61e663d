"""`rewritedbg history`: the ops that the user means, and the history of each as text or data."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rewritedbg.errors import UserError, did_you_mean
from rewritedbg.report.ir_text import label_text, op_line
from rewritedbg.trace import NEVER, Parts, Snapshot, Step, Trace
from rewritedbg.views.history.hops import Hop, hops_back, hops_on, survivors
from rewritedbg.views.history.lines import fate_lines, node_line, origin_lines
from rewritedbg.views.index import Index, is_same_file
from rewritedbg.views.lines import BLANK, Line, heading, not_captured


def nodes_meant(trace: Trace, what: str) -> list[int]:
    """Those of the input, then those of the output, then the rest. Raises `UserError`."""
    if what.startswith("%"):
        nodes, problem = _defining(trace, what), f"no value is called {what}"
    elif place := re.fullmatch(r"(.*):([0-9]{1,9})", what, re.DOTALL):
        nodes, problem = _located(trace, place[1], int(place[2])), f"no op is located at {what}"
    else:
        shapes = {number for number, each in enumerate(trace.shapes) if each.name == what}
        nodes = _whole(trace.ops_of_shapes(shapes))
        problem = f"no op is called '{what}'{did_you_mean(what, trace.op_names)}"
    if not nodes:
        raise UserError(f"in this run, {problem}")
    return sorted(set(nodes), key=lambda n: (trace.birth(n) > 0, trace.gone_by(n) != NEVER, n))


def _whole(parts: Parts[list[int]]) -> list[int]:
    return [each for _, part in parts for each in part]


def _defining(trace: Trace, name: str) -> list[int]:
    values = _whole(trace.values_called(name[1:]))
    if number := re.search(r"[0-9]{1,9}$", name):  # A made-up name ends with the value's id.
        value = int(number[0])
        values += [value] * (trace.has_value(value) and trace.value_name(value) == name)
    return list(map(trace.owner, values))


def _located(trace: Trace, file: str, number: int) -> list[int]:
    """What is made from the input's ops is told in their histories."""

    def in_file(ops: list[int]) -> list[int]:
        places = (Snapshot(trace, 0).op(op).location for op in ops)
        pairs = zip(ops, places, strict=True)
        return [op for op, at in pairs if at and _is_file(at.file, file)]

    ops = _whole(trace.ops_from_line(number))
    return in_file([op for op in ops if not trace.birth(op)]) or in_file(ops)


def _is_file(recorded: str, given: str) -> bool:
    return not given or is_same_file(recorded, given) or is_same_file(given, recorded)


def history_lines(index: Index, node: int) -> Iterator[Line]:
    trace = index.trace
    yield node_line(index, node, _seen_at(trace, node), "")
    yield from not_captured(trace, "ir")
    yield from (BLANK, heading("Came from"), *origin_lines(index, node))
    yield from (BLANK, heading("Became"), *fate_lines(index, node))


def history_data(index: Index, node: int) -> dict[str, Any]:
    trace, lineage = index.trace, index.lineage
    back = list(hops_back(lineage, node))
    return {
        **_op(trace, node, _seen_at(trace, node)),
        "step": trace.birth(node),
        "reaches_input": lineage.is_input(back[-1].old if back else node),
        "came_from": [_hop(trace, each, each.old, each.step - 1) for each in back],
        "became": [_hop(trace, each, each.new, each.step) for each in hops_on(lineage, node)],
        "left": Counter(map(trace.op_name, survivors(lineage, node) or ())),
    }


def _seen_at(trace: Trace, node: int) -> int:
    born = trace.birth(node)
    return len(trace) if born and trace.gone_by(node) == NEVER else born


def _op(trace: Trace, node: int, step: int) -> dict[str, str | None]:
    if not node:
        return dict.fromkeys(("op", "text", "location"))
    snapshot = Snapshot(trace, step)
    if trace.is_block(node):
        return {"op": None, "text": label_text(snapshot, node), "location": None}
    at = snapshot.op(node).location
    text = op_line(snapshot, node)
    return {"op": trace.op_name(node), "text": text, "location": str(at) if at else None}


def _hop(trace: Trace, hop: Hop, node: int, seen_at: int) -> dict[str, Any]:
    step = Step(trace, hop.step)
    within = step.enclosing_pass
    return {
        "step": hop.step,
        "kind": step.kind,
        "pass": within.detail if within else None,
        "pattern": step.detail if step.pattern else None,
        "link": hop.relation,
        **_op(trace, node, seen_at),
        "dropped": [each._asdict() for each in hop.losses],
        "others": Counter(map(trace.op_name, hop.others)),
    }
