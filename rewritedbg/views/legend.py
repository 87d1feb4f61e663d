"""What the signs mean, and where a trace came from: the parts of the help that name no key."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev
from rewritedbg.views import tree
from rewritedbg.views.lines import BLANK, Line, Span, field, heading, line, not_captured
from rewritedbg.views.outline import outcome_spans

KEY_WIDTH = 11
_MARKS = {
    tree.CREATED: "made by this step",
    tree.MODIFIED: "modified by this step",
    tree.ERASED: "erased by this step",
    tree.ROLLED_BACK: "rolled back by this step",
    tree.REPLACED: "replaced; the commit will erase it",
    tree.NEW: "made earlier in this conversion",
    tree.STANDING_CAST: "a cast",
    tree.NEEDED: "a cast that the commit would need",
}
_OUTCOMES: dict[ev.StepOutcome, str] = {
    "applied": "it worked",
    "declined": "the pattern declined, which is normal",
    "rolled-back": "an attempt is undone",
    "failed": "it failed",
    "gave-up": "the driver looped or gave up",
    "illegal": "the op is to be rewritten",
    "unchanged": "nothing happened",
}


def sign_lines() -> list[Line]:
    ops = [_entry(Span(mark.sign, mark.role), what) for mark, what in _MARKS.items()]
    steps = [_entry(outcome_spans(outcome)[0], what) for outcome, what in _OUTCOMES.items()]
    on_ops, on_steps = (line(Span(f"Signs on {each}", "strong")) for each in ("ops", "steps"))
    return [on_ops, *ops, BLANK, on_steps, *steps, BLANK]


def _entry(sign: Span, what: str) -> Line:
    return line(sign._replace(text=f" {sign.text}".ljust(KEY_WIDTH)), what)


def trace_lines(trace: Trace) -> Iterator[Line]:
    header = trace.header
    yield heading("This trace")
    yield field("producer", f"{header.producer} {header.producer_version}")
    yield field("command", shlex.join(header.command))
    yield from (field("note", each) for each in header.notes)
    yield from not_captured(trace, *header.missing)
