"""What sort of step each is, for filters, breakpoints and the timeline."""

from __future__ import annotations

from enum import IntEnum
from itertools import compress, count

from rewritedbg.trace import events as ev
from rewritedbg.trace.course import Course
from rewritedbg.trace.storage.columns import occurrences
from rewritedbg.trace.storage.index import STEP_KINDS, Form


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
    """One that changed nothing, and in which no conversion tried a pattern."""
    VISIT = 7
    """One that ended, of an op that is not dead. What it changes, the steps inside it do."""
    IDLE_ATTEMPT = 8
    """A decline in a visit, which left the IR alone."""
    IDLE_RUN = 9
    """A run of the greedy or the walk driver, or an iteration, that changed nothing."""
    REWRITE = 10
    """A change that takes effect at once: in a visit, or with no driver."""
    GAVE_UP = 11
    """A run of the greedy driver that gave up, or was seen to loop."""


# These stand in until the steps around have been looked at.
_RUN, _ILLEGAL, _NO_RULE, _SUCCEEDED, _DEALS_WITH_OP = range(251, 256)
_BY_OUTCOME: dict[str, int] = {
    "legal": Sort.LEGAL,
    "ignored": Sort.LEGAL,
    "unchanged": Sort.IDLE_FOLD,
    "declined": Sort.DECLINE,
    "failed": Sort.FAILURE,
    "illegal": _ILLEGAL,
    "no-rule": _NO_RULE,
    "succeeded": _SUCCEEDED,
    "erased": Sort.REWRITE,
    "gave-up": Sort.GAVE_UP,
    **dict.fromkeys(("applied", "folded", "unknown"), _DEALS_WITH_OP),
}


def _by_form(form: Form) -> int:
    match form.kind, form.outcome:
        case "rollback", _:
            return Sort.ROLLBACK
        case "rewrite", _:
            return Sort.REWRITE
        case "visit", "unchanged" | "changed":
            return Sort.VISIT
        case "driver" | "iteration", "converged" | "done":
            return _RUN
    return _BY_OUTCOME.get(form.outcome, Sort.OTHER)


def sorts_of(trace: Course) -> bytearray:
    sorts = bytearray().join(part for _, part in trace.marks(_by_form))
    every = range(len(sorts))
    _sort_within_visits(trace, sorts)
    for parent in compress(trace._index.steps.parents, _are(sorts, _DEALS_WITH_OP)):
        if sorts[parent] == _NO_RULE or sorts[parent] == _ILLEGAL:
            sorts[parent] = 0
    for step in occurrences(sorts, _NO_RULE, every):
        sorts[step] = _left_alone(trace, step)
    for step in occurrences(sorts, _SUCCEEDED, every):
        sorts[step] = Sort.IDLE_PASS if _is_idle(trace, sorts, step) else Sort.OTHER
    for step in occurrences(sorts, _RUN, every):
        sorts[step] = Sort.IDLE_RUN if _is_idle(trace, sorts, step) else Sort.OTHER
    for step in trace.steps_with(ev.Repeating):
        while step and trace.form(step).kind != "driver":
            step = trace.parent_of(step)
        sorts[step] = Sort.GAVE_UP if step else Sort.OTHER
    final = bytes([*range(_ILLEGAL), Sort.FAILURE, 0, 0, Sort.OTHER])
    return sorts.translate(final)


def _are(codes: bytes | bytearray, wanted: int) -> bytes:
    return bytes(codes).translate(bytes(code == wanted for code in range(256)))


def _sort_within_visits(trace: Course, sorts: bytearray) -> None:
    steps = trace._index.steps
    visits = _are(steps.kinds, STEP_KINDS["visit"])
    if 1 not in visits:
        return
    parents, decline, idle = steps.parents, int(Sort.DECLINE), int(Sort.IDLE_ATTEMPT)
    for step in compress(count(), _are(sorts, decline)):
        if visits[parents[step]]:
            sorts[step] = idle
    for step in occurrences(sorts, _DEALS_WITH_OP, range(len(sorts))):
        if visits[parents[step]] and trace.form(step).outcome == "unknown":
            sorts[parents[step]] = Sort.OTHER
        elif visits[parents[step]]:
            sorts[step] = Sort.REWRITE
    for step in trace._index.changing_steps:
        if sorts[step] == idle:
            sorts[step] = Sort.DECLINE


def _left_alone(trace: Course, verdict: int) -> Sort:
    parent = trace.parent_of(verdict)
    if trace.undone_at(parent) and trace.form(parent).kind in ("pattern", "fold"):
        return Sort.FAILURE
    nests = verdict < len(trace) and trace.parent_of(verdict + 1) == verdict
    return Sort.OTHER if nests else Sort.LEGAL


def _is_idle(trace: Course, sorts: bytearray, step: int) -> bool:
    steps = range(step, trace.last_within(step) + 1)
    if "ir" in trace.header.missing or trace.changes_ir(steps):
        return False
    if sorts.count(_DEALS_WITH_OP, step, steps.stop):  # Such as a fold that never returned.
        return False
    attempts = bytes(trace._index.steps.kinds[step : steps.stop]).count(STEP_KINDS["pattern"])
    return attempts == sorts.count(Sort.IDLE_ATTEMPT, step, steps.stop)
