"""The list of passes, with what each did to the number of ops and how long it took."""

from __future__ import annotations

from collections import Counter

from rewritedbg.text import counted
from rewritedbg.trace import Step
from rewritedbg.views.lines import BLANK, Line, Role, Span, joined, line, muted
from rewritedbg.views.measures import duration, measure_of
from rewritedbg.views.outline import Outline, label

_NAMED = 3


def waste_lines(declined: Counter[str]) -> list[Line]:
    """To go above the list."""
    most = declined.most_common(_NAMED)
    named = ([Span(name, "pattern"), muted(f" {count:,}×")] for name, count in most)
    return [line(muted("Declined most: "), joined(named), hang=2), BLANK] if most else []


def pass_line(outline: Outline, step: Step, declined: Counter[str]) -> Line:
    row, measure = outline.line(step.number), measure_of(step)
    note = counted(len(step.span), "step")
    for name, count in declined.most_common(1):
        note += f"; {name} declined {counted(count, 'time')}"
    if measure is None:
        return line(row.spans, link=row.link, note=note)
    before, after = measure.ops_before, measure.ops_after
    role: Role = "muted" if before == after else ""
    ops = Span(f"{before:>7,} → {after:<7,}", role)
    time = muted(f"{duration(measure.microseconds):>9}  ")
    indent = Span("│ " * step.depth, "faint")
    title = label(outline.summary(step.number)._replace(detail=step.detail.partition("{")[0]))
    return line(row.spans[0], ops, time, indent, title, link=row.link, note=note)
