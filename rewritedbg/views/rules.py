"""The target's rules and the type converter's answers, and what they say of one op."""

from __future__ import annotations

from collections.abc import Iterator

from rewritedbg.trace import Snapshot, Step
from rewritedbg.views.details import answer_spans
from rewritedbg.views.index import Index
from rewritedbg.views.lines import (
    BLANK,
    Line,
    Link,
    Span,
    heading,
    line,
    muted,
    not_captured,
    remark,
    step_link,
)
from rewritedbg.views.outline import outcome_spans


def rule_lines(index: Index, step: int, op: int) -> Iterator[Line]:
    trace = index.trace
    is_pass = trace.form(step).kind == "pass"
    run = trace.conversion_at(step) or (trace.conversion_at(step + 1) if is_pass else None)
    if run is None:
        yield from not_captured(trace, "verdicts", "types")
        yield remark("No conversion is running at this step, so there is no target.")
        return
    last, deciding = min(run.last, len(trace)), set()
    if op:
        yield heading("This op")
        yield line("  ", index.wording.line(Snapshot(trace, step), op), hang=6)
        steps = (Step(trace, each) for each in trace.steps_on(op) if run.first <= each <= last)
        verdicts = [each for each in steps if each.kind == "verdict"]
        for each in verdicts:
            sign, word = outcome_spans(each.outcome)
            rule = f": {each.detail}" if each.detail else ""
            deciding.add(each.detail)
            at = step_link(each.number)
            yield line("  ", sign, word, muted(" at "), at, rule, link=at.link, hang=6)
        yield from [remark("  The driver never asks about it in this conversion.")] * (not verdicts)
        yield BLANK
    yield heading(
        "The target's rules" + f" ({run.event.mode} conversion)" * (run.event.mode != "unknown")
    )
    yield from not_captured(trace, "verdicts")
    for rule in run.event.rules:
        is_it = rule in deciding
        yield line(
            Span("▶ " if is_it else "  ", "key"), Span(rule, "strong" if is_it else ""), hang=4
        )
    yield from [remark("  This trace holds no list of them.")] * (not run.event.rules)
    yield BLANK
    yield heading("The type converter's answers")
    yield from not_captured(trace, "types")
    for event, asked in sorted(run.answers.items(), key=lambda each: each[0].to is not None):
        note = f"first asked at step {asked}"
        yield line("  ", answer_spans(trace, event), link=Link("step", asked), hang=6, note=note)
    if not run.answers and "types" not in trace.header.missing:
        yield remark("  It is never asked in this conversion.")
