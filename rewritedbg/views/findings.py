"""A run's findings, as lines that lead to their steps."""

from collections.abc import Iterator, Sequence

from rewritedbg.report.why import Finding, all_clear, doubt
from rewritedbg.trace import Trace
from rewritedbg.views.lines import BLANK, Line, Link, Span, line, remark, step_link
from rewritedbg.views.syntax import mlir_spans

_DEEPEST_INDENT = 12


def finding_lines(trace: Trace, findings: Sequence[Finding]) -> Iterator[Line]:
    if not findings:
        unsure = doubt(trace)
        yield remark(unsure) if unsure else line(Span("✓ ", "good"), all_clear(trace), hang=2)
    for number, finding in enumerate(findings):
        yield from [BLANK] * bool(number)
        yield _leading(finding.step, Span("✗ ", "bad"), Span(finding.headline, "strong"), hang=2)
        yield line("  ", finding.summary, hang=2)
        if finding.excerpt:
            source, *caret = finding.excerpt
            yield BLANK
            yield line("    ", mlir_spans(source))
            yield from (line("    ", Span(each, "bad")) for each in caret)
        yield from [BLANK] * bool(finding.evidence and not finding.excerpt)
        for depth, evidence in finding.lines():
            indent = "  " + "│ " * min(depth, _DEEPEST_INDENT) + "• "
            yield _leading(
                evidence.step, Span(indent, "faint"), Span(evidence.text), hang=len(indent)
            )


def _leading(step: int | None, *spans: Span, hang: int) -> Line:
    if not step:
        return line(spans, hang=hang)
    return line(spans, "  ", step_link(step), link=Link("step", step), hang=hang)
