"""What went on inside a pass, a driver's run or an iteration: lines of the pattern pane."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from rewritedbg.text import counted
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev
from rewritedbg.views.lines import Line, Span, field, fields, joined, line, muted, remark
from rewritedbg.views.measures import declines, duration, measure_of

_STEPS_READ = 30_000
_NAMED = 5


def measure_lines(step: Step) -> Iterator[Line]:
    if measure := measure_of(step):
        change = measure.ops_after - measure.ops_before
        counts = f"{measure.ops_before:,} → {measure.ops_after:,}"
        yield field("ops", counts, muted(f"  {change:+,}" * bool(change)))
        yield field("time", duration(measure.microseconds), muted("  as recorded"))


def overview_lines(step: Step) -> Iterator[Line]:
    trace, span = step.trace, step.span
    for each in trace.each(ev.Repeating, span) if step.kind == "driver" else ():
        said = f"{each.rewrites:,} rewrites in a row each rewrote what the one before left"
        yield field("loop", Span(said, "bad"), muted(", so the rest are not stored"))
    tally = trace.tally(span[1:_STEPS_READ])
    kinds, applied = Counter[str](), Counter[str]()
    for form, count in tally.items():
        kinds.update({form.kind: count, form.outcome: count})
        if form.outcome == "applied":
            applied[trace.patterns[form.detail].name] += count
    if not (kinds["visit"] or kinds["rewrite"]):
        return
    if len(span) > _STEPS_READ:
        yield remark(f"In its first {_STEPS_READ:,} steps; `rewritedbg stats` counts them all:")
    work = {"iteration": kinds["iteration"], "visit": kinds["visit"], "attempt": kinds["pattern"]}
    changes = {
        "applied pattern": kinds["applied"],
        "fold": kinds["folded"],
        "dead op": kinds["erased"],
        "direct rewrite": kinds["rewrite"],
    }
    for label, counts in (("work", work), ("changes", changes)):
        if said_parts := [counted(count, what) for what, count in counts.items() if count]:
            yield field(label, joined(said_parts))
    yield from fields("applied", _ranking(applied))
    yield from fields("in vain", _ranking(declines(trace, tally)))


def _ranking(counts: Counter[str]) -> Iterator[Line]:
    most = counts.most_common(_NAMED)
    for name, count in most:
        yield line(muted(f"{count:>{len(f'{most[0][1]:,}')},}× "), Span(name, "pattern"))
    if rest := len(counts) - len(most):
        yield line(muted(f"and {counted(rest, 'other pattern')}"))
