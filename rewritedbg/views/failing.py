"""Tells an op that made its conversion fail from one that was merely left alone."""

from rewritedbg.trace import Step


def ends_conversion(verdict: Step) -> bool:
    """For an op that was not legalized. A log may not say whether it was illegal."""
    trace, after = verdict.trace, verdict.last_nested + 1
    run = trace.conversion_at(verdict.number)
    if run is None or run.succeeded is not False:
        return False
    return after > run.last or trace.form(after).kind == "rollback"


def is_recovered(failure: Step) -> bool:
    """Whether a verdict that failed only undid an attempt, in a conversion that succeeded."""
    run = failure.trace.conversion_at(failure.number)
    return failure.kind == "verdict" and run is not None and run.succeeded is True
