"""The four panes, put together once for every front end."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from rewritedbg.trace import Step, Trace
from rewritedbg.views.details import step_lines
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, remark
from rewritedbg.views.scope import Scope


@dataclass(frozen=True)
class PaneView:
    name: str
    title: str
    within: Callable[[Scope], Iterable[Line]]
    """All its lines, for one function."""


@dataclass(frozen=True)
class ListView(PaneView):
    """A pane that is read from its top. The op tree is not: see `op_tree`."""

    lines: Callable[[Index, int], Iterable[Line]]
    """Its lines for the whole module, each made when it is asked for."""
    follows_ir: bool = True
    """Whether it stays the same between steps that change nothing."""


OP_TREE = PaneView("tree", "OP TREE", Scope.ir_lines)
PATTERN = ListView(
    "pattern",
    "PATTERN",
    within=lambda scope: step_lines(scope.index, scope.step),
    lines=step_lines,
    follows_ir=False,
)
MAPPING = ListView(
    "mapping",
    "VALUE MAPPING",
    within=lambda scope: scope.index.mapping.lines(scope.step, scope.entries),
    lines=lambda index, step: index.mapping.lines(step),
)
CASTS = ListView(
    "casts",
    "CASTS",
    within=lambda scope: scope.index.cast_lines(scope.step, scope.casts, scope.needs),
    lines=Index.cast_lines,
)
LISTS = (PATTERN, MAPPING, CASTS)
PANES = (OP_TREE, *LISTS)


def is_empty(lines: Iterable[Line]) -> bool:
    """Whether a pane has no more to show than a remark that says so."""
    first = list(islice(lines, 2))
    return len(first) < 2 and all(each == remark(each.text) for each in first)


def converts_at(trace: Trace, number: int) -> bool:
    """Whether the mapping and the casts matter around a step. It is the same for a whole pass."""
    within = Step(trace, max(number, 1)).enclosing_pass if len(trace) else None
    if within is None or trace.conversion_at(number):
        return True
    span = within.span
    return bool(trace.conversions_in(span) or trace.casts.most(span))
