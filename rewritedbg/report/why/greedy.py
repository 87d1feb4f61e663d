"""The patterns outside conversions that might have taken an op away, and why they did not."""

from operator import attrgetter

from rewritedbg.report.why.bodies import declined_body
from rewritedbg.report.why.code import code_lines
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence, Explanation
from rewritedbg.report.why.known import CLEANUP
from rewritedbg.report.why.reasons import ending_of, is_offer, reason_of
from rewritedbg.report.why.wording import actor, first_few, pass_label, pass_name
from rewritedbg.trace import Step
from rewritedbg.trace.messages import disowns

_TOLD = 2


def tell_greedy_declines(facts: Facts, op: int, explanation: Explanation) -> None:
    """Those that gave a reason; or the last to leave an op, if its body may be why.

    A clean-up's patterns decline nearly every op.
    """
    latest = {each.detail_number: each for each in facts.steps_on(op, "pattern")}
    tried = sorted(filter(_is_own_decline, latest.values()), key=attrgetter("number"))
    if not tried:
        return
    last = [each for each in tried if pass_name(each) == pass_name(tried[-1])]
    body = declined_body(facts, last)
    own = last if body else list(filter(reason_of, tried))
    tried_on = f", tried on {facts.placed(op)},"
    texts = (f"{actor(e)} of {pass_label(e)}{tried_on} {ending_of(e)}" for e in own)
    lines = [Evidence(text, e.number, code_lines(e)) for text, e in zip(texts, own, strict=True)]
    explanation.sentences += (f"Earlier, {each.text}" for each in lines[-_TOLD:])
    explanation.evidence += first_few(lines, len(lines))
    if body:
        body.add_to(explanation)


def is_telling(attempt: Step) -> bool:
    """Whether it is a greedy pattern's decline, for a reason that is about this op."""
    return _is_own_decline(attempt) and bool(reason_of(attempt))


def _is_own_decline(attempt: Step) -> bool:
    trace = attempt.trace
    if attempt.outcome != "declined" or trace.form(trace.parent_of(attempt.number)).kind != "visit":
        return False
    is_idle = pass_name(attempt) == CLEANUP or disowns(reason_of(attempt) or "")
    return not (is_idle or is_offer(attempt))
