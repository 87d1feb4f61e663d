"""Finds a step again in another run, whose input, patterns and step numbers may differ."""

from __future__ import annotations

from typing import NamedTuple

from rewritedbg.session.scanning import finished
from rewritedbg.session.selecting import ops_of_shapes, shapes_where
from rewritedbg.trace import Snapshot, Step
from rewritedbg.views.index import Index
from rewritedbg.views.tree import function_around


class _OpKey(NamedTuple):
    """What tells an op from others of its name, the most lasting first."""

    function: str
    results: tuple[str, ...]
    source: str
    line: int


def same_step(old: Index, step: int, new: Index) -> int | None:
    """The step most like `step` on the same op; if that op is gone, on the op that led to it."""
    wanted = Step(old.trace, step) if step else None
    while wanted:
        if (found := _like(old, wanted, new)) is not None:
            return found
        wanted = wanted.parent
    return None


def _like(old: Index, wanted: Step, new: Index) -> int | None:
    if not wanted.op:
        alike = (
            n for n in new.trace.find(wanted.kind) if Step(new.trace, n).detail == wanted.detail
        )
        return min(alike, key=lambda number: abs(number - wanted.number), default=None)
    trace, key = new.trace, _key(old, wanted.op)
    shapes = finished(shapes_where(new, lambda shape: shape.name == wanted.op_name))
    likeness = {
        op: [mine == theirs for mine, theirs in zip(key, _key(new, op), strict=True)]
        for op in finished(ops_of_shapes(new, shapes))
    }
    best = max(likeness.values(), default=[])
    if not any(best[1:]):
        return None

    def fit(number: int) -> tuple[object, ...]:
        step = Step(trace, number)
        return (
            _pass_of(step) == _pass_of(wanted),
            step.kind == wanted.kind,
            step.detail == wanted.detail,
            step.kind == "verdict",
            -abs(number - wanted.number),
        )

    steps = sorted(n for op, each in likeness.items() if each == best for n in trace.steps_on(op))
    return max(steps, key=fit, default=None)


def _key(index: Index, op: int) -> _OpKey:
    trace = index.trace
    snapshot = Snapshot(trace, trace.birth(op))
    state, at = snapshot.op(op), snapshot.op(op).location
    source = index.source_lines(at.file)[at.line - 1 : at.line] if at else []
    names = () if trace.birth(op) else tuple(map(trace.value_name, state.results))
    return _OpKey(
        _function_name(snapshot, op), names, "".join(source).strip(), at.line if at else 0
    )


def _function_name(snapshot: Snapshot, op: int) -> str:
    function = snapshot.op(function_around(snapshot, op) or op)
    return (function.properties | function.attributes).get("sym_name", "")


def _pass_of(step: Step) -> str:
    within = step.enclosing_pass
    return within.detail if within else ""
