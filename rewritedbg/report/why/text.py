"""Findings as plain text."""

import textwrap
from collections.abc import Iterator

from rewritedbg.report.why.finding import Evidence, Finding
from rewritedbg.text import near_path, one_line

_WIDTH = 100


def finding_lines(finding: Finding) -> Iterator[str]:
    yield one_line(finding.headline)
    yield from finding.excerpt
    yield from wrapped(finding.summary)
    yield ""
    margin = max((len(str(line.step or "")) for _, line in finding.lines()), default=0)
    for line in finding.evidence:
        yield from _tree(line, "", "", margin)
    if finding.step or finding.source:
        yield ""
    if finding.source:
        yield f"The code to look at: {one_line(near_path(finding.source))}"
    if finding.step:
        is_traced = finding.cause.what not in ("crash", "error", "stall", "unconverged")
        yield f"{'The root cause is' if is_traced else 'Start'} at step {finding.step}."


def wrapped(text: str) -> list[str]:
    """Names and types are never broken, so they can be searched for and copied."""
    return textwrap.wrap(one_line(text), _WIDTH, break_long_words=False, break_on_hyphens=False)


def _tree(line: Evidence, branch: str, indent: str, margin: int) -> Iterator[str]:
    step = f"step {line.step:>{margin}}" if line.step else " " * (margin + 5)
    yield f"  {step}  {branch}{one_line(line.text)}"
    for position, child in enumerate(line.children, 1):
        twig, below = ("└─ ", "   ") if position == len(line.children) else ("├─ ", "│  ")
        yield from _tree(child, indent + twig, indent + below, margin)
