"""Every fold and pattern that was tried on an op in the whole run, and how each ended."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from rewritedbg.text import counted
from rewritedbg.trace import Snapshot, Step
from rewritedbg.views.index import Index
from rewritedbg.views.lines import (
    BLANK,
    Line,
    Link,
    Span,
    line,
    muted,
    not_captured,
    remark,
    step_link,
)
from rewritedbg.views.outline import outcome_spans

_KINDS = ("pattern", "fold", "visit", "verdict")


def tried_lines(index: Index, op: int, at: int) -> Iterator[Line]:
    """By pass. Attempts that ended alike share a line, which leads to the last of them."""
    trace = index.trace
    yield line(index.wording.line(Snapshot(trace, at), op), hang=4)
    steps = (Step(trace, n) for n in trace.steps_on(op) if trace.form(n).kind in _KINDS)
    is_empty = True
    for number, group in groupby(steps, lambda step: index.outline.pass_number(step.number)):
        is_empty = False
        yield BLANK
        if number:
            name = Step(trace, index.outline.passes[number - 1]).detail
            yield line(muted("pass "), Span(name, "strong"), hang=4)
        yield from _in_pass(list(group))
    if is_empty:
        yield BLANK
        yield remark("No driver came to this op, so no pattern was tried on it.")
    yield from not_captured(trace, "outcomes", "reasons")


def _in_pass(steps: list[Step]) -> Iterator[Line]:
    alike: dict[tuple[str, str, str | None], list[Step]] = {}
    for step in steps:
        if step.kind in ("pattern", "fold") or step.outcome == "erased":
            alike.setdefault((step.detail, step.outcome, step.reason), []).append(step)
    for each in alike.values():
        yield _attempt(each[-1], len(each))
    if not alike:
        last = steps[-1]
        verdict = [outcome_spans(last.outcome)[1], muted(", ")] * (last.kind == "verdict")
        at = step_link(last.number)
        yield line(muted("  · "), verdict, muted("no pattern was tried at "), at, link=at.link)


def _attempt(step: Step, count: int) -> Line:
    sign, word = outcome_spans(step.outcome)
    who = Span(step.detail if step.pattern else "fold" if step.kind == "fold" else "dead op")
    times = muted(f" {counted(count, 'time')}, last at " if count > 1 else " at ")
    if step.reason:
        why = [muted(": "), Span(step.reason, "strong")]
    else:
        is_silent = step.outcome == "declined" and "reasons" not in step.trace.header.missing
        why = [muted(", and gave no reason")] * is_silent
    parts = [sign, who._replace(role="pattern"), Span("  "), word, times, step_link(step.number)]
    return line("  ", parts, why, link=Link("step", step.number), hang=6)
