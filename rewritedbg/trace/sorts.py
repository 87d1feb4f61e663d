"""What sort of step each is, for filters, breakpoints and the timeline."""

from __future__ import annotations

from enum import IntEnum
from itertools import compress

from rewritedbg.trace.course import Course
from rewritedbg.trace.storage.columns import occurrences
from rewritedbg.trace.storage.index import Form


class Sort(IntEnum):
    OTHER = 0
    LEGAL = 1
    """A verdict after which nothing was tried, and nothing had to be."""
    IDLE_FOLD = 2
    DECLINE = 3
    ROLLBACK = 4
    FAILURE = 5
    """An op that had to be legalized and was not, a cast that was not built, or a failed pass."""
    IDLE_PASS = 6
    """One that tried no pattern and changed nothing."""


# These stand in until the steps around have been looked at.
_ILLEGAL, _NO_RULE, _SUCCEEDED, _DEALS_WITH_OP = range(252, 256)
_BY_OUTCOME: dict[str, int] = {
    "legal": Sort.LEGAL,
    "ignored": Sort.LEGAL,
    "unchanged": Sort.IDLE_FOLD,
    "declined": Sort.DECLINE,
    "failed": Sort.FAILURE,
    "illegal": _ILLEGAL,
    "no-rule": _NO_RULE,
    "succeeded": _SUCCEEDED,
    **dict.fromkeys(("applied", "folded", "unknown"), _DEALS_WITH_OP),
}


def _by_form(form: Form) -> int:
    return Sort.ROLLBACK if form.kind == "rollback" else _BY_OUTCOME.get(form.outcome, Sort.OTHER)


def sorts_of(trace: Course) -> bytearray:
    sorts = bytearray().join(part for _, part in trace.marks(_by_form))
    every = range(len(sorts))
    deals = sorts.translate(bytes(code == _DEALS_WITH_OP for code in range(256)))
    for parent in compress(trace._index.steps.parents, deals):
        if sorts[parent] == _NO_RULE or sorts[parent] == _ILLEGAL:
            sorts[parent] = 0
    for step in occurrences(sorts, _NO_RULE, every):
        sorts[step] = _left_alone(trace, step)
    for step in occurrences(sorts, _SUCCEEDED, every):
        sorts[step] = Sort.IDLE_PASS if _is_idle(trace, step) else Sort.OTHER
    final = bytes([*range(_ILLEGAL), Sort.FAILURE, 0, 0, Sort.OTHER])
    return sorts.translate(final)


def _left_alone(trace: Course, verdict: int) -> Sort:
    parent = trace.parent_of(verdict)
    if trace.undone_at(parent) and trace.form(parent).kind in ("pattern", "fold"):
        return Sort.FAILURE
    nests = verdict < len(trace) and trace.parent_of(verdict + 1) == verdict
    return Sort.OTHER if nests else Sort.LEGAL


def _is_idle(trace: Course, step: int) -> bool:
    steps = range(step, trace.last_within(step) + 1)
    is_told = "ir" not in trace.header.missing
    return is_told and not trace.changes_ir(steps) and not any(trace.find("pattern", steps))
