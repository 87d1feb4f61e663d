"""How an attempt ended, and what its pattern said."""

from itertools import islice, takewhile

from rewritedbg.report.why.wording import brief
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import illegal_op
from rewritedbg.trace.messages import disowns

_COMPARED, _LONGEST_REASON = 40, 600


def reason_of(attempt: Step) -> str | None:
    """What a pattern said as it declined: to the rewriter, or else in a diagnostic."""
    if attempt.reason or attempt.outcome == "unknown":
        return attempt.reason
    # What follows the outcome is the pass's or the driver's.
    own = takewhile(lambda each: not isinstance(each, ev.Outcome), attempt.events(object))
    said = (each for each in own if isinstance(each, ev.Diagnostic) and each.severity != "note")
    return next((each.message for each in said if not illegal_op(each.message)), None)


def is_offer(attempt: Step) -> bool:
    """Whether a pattern for any op declined this one only because it is not of its kind."""
    if attempt.outcome != "declined" or (attempt.pattern and attempt.pattern.root):
        return False
    reason = reason_of(attempt)
    if not reason or disowns(reason):
        return True
    # It said the same of an op of another kind, which another pattern then took.
    trace = attempt.trace
    declined = trace.find("pattern", outcome="declined", detail=attempt.detail_number)
    others = (Step(trace, each) for each in islice(declined, _COMPARED))
    alike = (e for e in others if e.reason == reason and e.op_name != attempt.op_name)
    return any(each.parent and each.parent.legalized for each in alike)


def got_further(attempt: Step) -> bool:
    """Whether it was rolled back; in a trace with no outcomes, whether it led to other steps."""
    if attempt.outcome == "unknown":
        return next(attempt.children(), None) is not None
    return attempt.outcome == "rolled-back"


def ending_of(attempt: Step) -> str:
    """The rest of a sentence that begins with the pattern, for an attempt that did not hold."""
    reason = reason_of(attempt)
    said = f': "{brief(reason, _LONGEST_REASON)}"' if reason else ""
    first, *later = (reason or "").split("; ")
    if later and len(later) + 1 == len(attempt.trace.form(attempt.number).sites):
        rest = brief("; ".join(later))  # These are mostly its callers', and say less.
        said = f': "{brief(first, _LONGEST_REASON)}" (and after that, "{rest}")'
    if attempt.outcome == "rolled-back":
        return f"applied, and was rolled back{said}"
    if got_further(attempt):
        return "led to attempts on other ops, and did not hold"
    if reason:
        return f"declined{said}"
    if attempt.outcome == "unknown" or "reasons" in attempt.trace.header.missing:
        return "did not succeed, for a reason that this trace does not hold"
    return "declined silently, giving no reason"
