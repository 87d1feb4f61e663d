"""What one run does at the place where the two part, in words."""

from __future__ import annotations

from msgspec import Struct

from rewritedbg.report.diff.decisions import Decision
from rewritedbg.report.ir_text import label_text, op_line
from rewritedbg.text import counted
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.attempt import work_of

_OPS_SHOWN, _OPS_BEFORE = 8, 2
_ENDS = {"cut": "the trace is cut here", "cancelled": "the run is cancelled"}


class Side(Struct, kw_only=True):
    step: int
    """The step to open; 0 for the input."""
    does: str
    op: str | None = None
    text: str | None = None
    """The op as it stood."""
    location: str | None = None
    within: str | None = None
    """The pass."""
    pattern: str | None = None
    passed_over: list[str] = []
    """The patterns that were tried on the op before, and did not work."""
    result: list[str] = []
    differs: int | None = None
    """Which line of `result` is the first that the other side has otherwise."""

    @property
    def place(self) -> str:
        return self.location or self.op or "its end"


def side_of_decision(trace: Trace, decision: Decision, unlike: int | None, located: bool) -> Side:
    """Of a long result, the part is shown from just before the op at the place `unlike`.

    With `located`, that op's location is shown too.
    """
    if decision.action == "ends":
        status = str(decision.effect)
        return Side(step=decision.step, does=_ENDS.get(status, f"the run has {status}"))
    step = Step(trace, decision.step)
    side = _about(trace, step.number, step.op, step.number - 1, _deed(decision, step))
    side.pattern = step.detail if step.pattern else None
    verdict = step if step.kind in ("verdict", "visit") else step.parent
    if verdict and verdict.kind in ("verdict", "visit"):
        side.passed_over = [
            f"{each.detail} {each.outcome.replace('-', ' ')} at step {each.number}"
            + (f": {each.reason}" if each.reason else "")
            for each in verdict.children()
            if each.pattern and (verdict is step or each.number < step.number)
        ]
    if decision.action in ("rewrites", "folds"):
        ops = [each.op for each in decision.built]
        first = max(min((unlike or 0) - _OPS_BEFORE, len(ops) - _OPS_SHOWN), 0)
        side.result = _result(step, ops, first)
        if unlike is not None and unlike < len(ops):
            side.differs = unlike - first + bool(first)
            at = Snapshot(trace, step.number).op(ops[unlike]).location
            side.result[side.differs] += f" loc({at or 'unknown'})" * located
    return side


def side_of_op(trace: Trace, op: int) -> Side:
    """At the step that made the op, or last changed it."""
    if not op:
        return Side(step=len(trace), does="the module has no more ops")
    step = max([trace.birth(op), *trace.changing_steps(op)])
    does = "the op gets its last form" if step else "the op comes from the input"
    return _about(trace, step, op, len(trace), does)


def _about(trace: Trace, step: int, op: int, seen_at: int, does: str) -> Side:
    within = Step(trace, step).enclosing_pass if step else None
    side = Side(step=step, does=does, within=within.detail if within else None)
    if op and trace.op_name(op):
        snapshot = Snapshot(trace, seen_at)
        location = snapshot.op(op).location
        side.op, side.text = trace.op_name(op), op_line(snapshot, op)
        side.location = str(location) if location else None
    return side


def _deed(decision: Decision, step: Step) -> str:
    undone = ", which is then rolled back" * (step.outcome == "rolled-back")
    rule = f" ({step.detail})" if step.kind == "verdict" and step.detail else ""
    match decision.action:
        case "keeps":
            return f"it is legal{rule}" if step.outcome == "legal" else f"it is left alone{rule}"
        case "stuck":
            return f"it cannot be legalized{rule}"
        case "folds":
            return f"it folds{undone}"
        case "erases":
            return "it is erased as dead"
        case "rewrites" if step.kind == "rewrite":
            return "the pass rewrites it, with no pattern"
        case "rewrites" if step.outcome != "unknown":
            return f"{step.detail} rewrites it{undone}"
        case "rewrites" | "tries":
            return f"{step.detail} is tried on it"
        case "fails":
            return "the cast is still needed, and nothing can build it"
    return "the cast is materialized" if step.outcome == "materialized" else "the cast stays"


def _result(step: Step, ops: list[int], first: int) -> list[str]:
    trace, snapshot, work = step.trace, Snapshot(step.trace, step.number), work_of(step)
    lines = [f"… {counted(first, 'earlier op')}"] * bool(first)
    lines += (op_line(snapshot, op) for op in ops[first : first + _OPS_SHOWN])
    if (rest := len(ops) - first - _OPS_SHOWN) > 0:
        lines.append(f"… {counted(rest, 'more op')}")
    lines += (label_text(snapshot, each.new) for each in work.signatures[:_OPS_SHOWN])
    for event in work.replaced:
        if event.op == step.op and isinstance(made := trace.node(step.op), ev.Create):
            for old, new in zip(made.results, event.values, strict=False):
                names = ", ".join(map(trace.value_name, new)) or "nothing"
                lines.append(f"{trace.value_name(old)} → {names}")
    return lines
