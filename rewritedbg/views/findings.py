"""A run's findings, as lines that lead to their steps."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from rewritedbg.report.why import Finding, all_clear, doubt
from rewritedbg.text import near_path
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.lines import (
    BLANK,
    Line,
    Link,
    Span,
    line,
    muted,
    place_link,
    remark,
    step_link,
)
from rewritedbg.views.syntax import mlir_spans

_DEEPEST_INDENT = 12
_ERRORS_READ = 100
_LONGEST_SENTENCE, _LONGEST_ERROR = 420, 220
"""So that both fit on a small screen."""
_FIRST_SENTENCE = re.compile(r"""(?:"[^"]*+"|[^"])*?(?:[.?]|"[^"]*\.")(?= |$)""")


def finding_lines(trace: Trace, findings: Sequence[Finding]) -> Iterator[Line]:
    if not findings:
        unsure = doubt(trace)
        yield remark(unsure) if unsure else line(Span("✓ ", "good"), all_clear(trace), hang=2)
    for number, finding in enumerate(findings):
        yield from [BLANK] * bool(number)
        yield _leading(finding.step, Span("✗ ", "bad"), Span(finding.headline, "strong"), hang=2)
        yield line("  ", finding.summary, hang=2)
        if finding.source:
            file, _, at = finding.source.rpartition(":")
            place = place_link(file, int(at), near_path(file))
            yield line(muted("  The code to look at: "), place, link=place.link, hang=4)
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


def opening_of(trace: Trace, finding: Finding) -> Iterator[Line]:
    """The first that `why` says of it, and then what the tool itself said."""
    found = _FIRST_SENTENCE.match(finding.summary)
    sentence = found[0] if found else finding.summary
    yield line(Span("✗ ", "bad"), Span(_cut(sentence, _LONGEST_SENTENCE), "strong"), hang=2)
    if (error := _error_after(trace, finding)) and error.message not in sentence:
        place = error.location.rpartition("/")[2]
        said = muted(f"  {place}: " if place else "  "), Span("error: ", "bad")
        yield line(said, _cut(error.message, _LONGEST_ERROR), hang=4)


def _cut(text: str, limit: int) -> str:
    return textwrap.shorten(text[: 2 * limit], limit, placeholder=" …")


def _error_after(trace: Trace, finding: Finding) -> ev.Diagnostic | None:
    """The first from the finding's step on, if it can be, at the finding's own place."""
    later = trace.each(ev.Diagnostic, range(finding.step, len(trace) + 1))
    errors = list(islice((each for each in later if each.severity == "error"), _ERRORS_READ))
    own = (each for each in errors if each.location == finding.location)
    return next(chain(own, errors), None)


def _leading(step: int | None, *spans: Span, hang: int) -> Line:
    if not step:
        return line(spans, hang=hang)
    return line(spans, "  ", step_link(step), link=Link("step", step), hang=hang)
