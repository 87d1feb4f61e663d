"""The nested list of steps."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rewritedbg.trace import Sort, Step
from rewritedbg.views.lines import Line, Link, Span, line
from rewritedbg.views.nearest import among, following, preceding
from rewritedbg.views.outline import Outline, label

_DEEPEST_INDENT = 8
HIDEABLE = {
    Sort.LEGAL: "legal verdicts",
    Sort.IDLE_FOLD: "failed folds",
    Sort.IDLE_PASS: "idle passes",
}


@dataclass(frozen=True)
class StepRows:
    """Keys are steps. The current one is listed even if a filter hides its sort."""

    outline: Outline
    current: int
    shown: Sequence[int]
    hidden: Collection[Sort]
    matches: Sequence[int]
    breakpoints: Sequence[Sequence[int]]

    @property
    def detail(self) -> str:
        hidden = ", ".join(name for sort, name in HIDEABLE.items() if sort in self.hidden)
        return f"without {hidden}" if hidden else ""

    def first(self) -> int | None:
        return self.after(0)

    def after(self, step: int) -> int | None:
        current, shown = self.current, following(self.shown, step)
        return min(current, shown or current) if step < current else shown

    def before(self, step: int) -> int | None:
        current, shown = self.current, preceding(self.shown, step)
        return max(current, shown or current) if step > current else shown

    def line(self, step: int) -> Line:
        trace, is_current = self.outline.trace, step == self.current
        listed, width = Step(trace, step), len(str(len(trace)))
        depth = f"{listed.depth}⋯ " if listed.depth > _DEEPEST_INDENT else ""
        return line(
            Span("▶" if is_current else " ", "key"),
            Span("●", "bad")
            if any(among(stops, step) for stops in self.breakpoints)
            else Span("»" if among(self.matches, step) else " ", "key"),
            Span(f" {step:>{width}} ", "strong" if is_current else "muted"),
            Span("│ " * min(listed.depth, _DEEPEST_INDENT) + depth, "faint"),
            label(self.outline.summary(step)),
            link=Link("node", listed.op) if listed.op else None,
            tone="current" if is_current else "",
        )
