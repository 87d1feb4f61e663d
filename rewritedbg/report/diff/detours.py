"""MLIR does some work in hash order, so even two like runs may cross a pass by different ways."""

from __future__ import annotations

from rewritedbg.pass_options import name_and_options
from rewritedbg.report.diff.shapes import Shapes
from rewritedbg.trace import Snapshot, Step


def rejoining(ours: Step, theirs: Step, shapes: Shapes) -> tuple[Step, Step] | None:
    """The passes around two steps, if the same patterns work in both and leave the same IR."""
    one, other = ours.enclosing_pass, theirs.enclosing_pass
    if not (one and other and one.op and other.op) or _name(one) != _name(other):
        return None
    is_converting = any(each.trace.conversion_at(each.number) for each in (ours, theirs))
    if is_converting or _applied(one) != _applied(other):
        return None
    ends = (Snapshot(each.trace, each.last_nested) for each in (one, other))
    return None if shapes.first_unlike(*ends, roots=(one.op, other.op)) else (one, other)


def _applied(within: Step) -> set[str]:
    trace = within.trace
    forms = trace.tally(within.span)
    return {trace.patterns[each.detail].name for each in forms if each.outcome == "applied"}


def _name(step: Step) -> str:
    return name_and_options(step.detail)[0]
