"""Which driver tried a pattern. What a pattern may do depends on that."""

from rewritedbg.trace import Step


def driver_around(attempt: Step) -> Step | None:
    """The run of the greedy or the walk driver in whose visit a pattern was tried."""
    step = attempt.parent
    while step and step.kind in ("visit", "iteration"):
        step = step.parent
    return step if step and step.kind == "driver" else None


def rolls_back(attempt: Step) -> bool:
    trace = attempt.trace
    run = trace.conversion_at(attempt.number)
    return bool(run and run.event.rollback and trace.is_converting(attempt.number))


def driver_name(attempt: Step) -> str:
    """Empty where a pass tried the pattern by itself."""
    if attempt.trace.is_converting(attempt.number):
        return "the conversion driver" if rolls_back(attempt) else "a conversion without rollback"
    driver = driver_around(attempt)
    return f"the {driver.detail} driver" if driver else ""
