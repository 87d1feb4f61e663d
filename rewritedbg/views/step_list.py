"""The nested list of steps."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rewritedbg.trace import Sort, Step
from rewritedbg.views.lines import Line, Link, Span, line
from rewritedbg.views.marked import Marked
from rewritedbg.views.nearest import among, following, preceding
from rewritedbg.views.outline import Outline, label

_DEEPEST_INDENT = 8
_INPUT = (Span("◆ ", "keyword"), Span("the input"))
HIDEABLE = {
    Sort.LEGAL: "legal verdicts",
    Sort.IDLE_FOLD: "failed folds",
    Sort.IDLE_PASS: "idle passes",
    Sort.VISIT: "visits",
    Sort.IDLE_ATTEMPT: "their declines",
    Sort.IDLE_RUN: "idle drivers",
}


@dataclass(frozen=True)
class StepRows:
    """Keys are steps, from 0. The `unfolded` ones are listed even if they are not `shown`."""

    outline: Outline
    current: int
    unfolded: range
    shown: Marked
    hidden: Collection[Sort]
    followed: str
    """The name of the function or op to which they are narrowed."""
    matches: Sequence[int]
    breakpoints: Sequence[Sequence[int]]

    @property
    def detail(self) -> str:
        if self.followed:
            return f"{len(self.shown):,} on {self.followed}"
        if len(self.hidden) == len(HIDEABLE):
            idle = len(self.outline.trace) - len(self.shown)
            return f"{idle:,} idle hidden" * bool(idle)
        hidden = ", ".join(name for sort, name in HIDEABLE.items() if sort in self.hidden)
        return f"without {hidden}" if hidden else ""

    def first(self) -> int | None:
        return 0

    def after(self, step: int) -> int | None:
        nearest = self.shown.after(step), following(self.unfolded, step)
        return min(filter(None, nearest), default=None)

    def before(self, step: int) -> int | None:
        nearest = self.shown.before(step), preceding(self.unfolded, step)
        return max(filter(None, nearest), default=0 if step else None)

    def around(self, step: Step) -> Step | None:
        """The step that one is listed in. A visit that is folded away does not count."""
        parent = step.parent
        if parent and parent.kind == "visit" and self._is_hidden(parent):
            return parent if parent.number in self.unfolded else parent.parent
        return parent

    def _is_hidden(self, step: Step) -> bool:
        return self.outline.trace.sorts[step.number] in self.hidden

    def depth(self, step: Step) -> int:
        if Sort.VISIT not in self.hidden:
            return step.depth
        depth, outer = 0, self.around(step)
        while outer:
            depth, outer = depth + 1, self.around(outer)
        return depth

    def line(self, step: int) -> Line:
        trace, is_current = self.outline.trace, step == self.current
        listed, width = Step(trace, step), len(str(len(trace)))
        depth = self.depth(listed)
        beyond = f"{depth}⋯ " if depth > _DEEPEST_INDENT else ""
        return line(
            Span("▶" if is_current else " ", "key"),
            Span("●", "bad")
            if any(among(stops, step) for stops in self.breakpoints)
            else Span("»" if among(self.matches, step) else " ", "key"),
            Span(f" {step:>{width}} ", "strong" if is_current else "muted"),
            Span("│ " * min(depth, _DEEPEST_INDENT) + beyond, "faint"),
            label(self.outline.summary(step)) if step else _INPUT,
            link=Link("node", listed.op) if listed.op else None,
            tone="current" if is_current else "",
        )
