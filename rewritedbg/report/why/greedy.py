"""The patterns outside conversions that might have taken an op away, and why they did not."""

from rewritedbg.report.why.code import code_lines
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence, Explanation
from rewritedbg.report.why.known import CLEANUP
from rewritedbg.report.why.reasons import ending_of, is_offer, reason_of
from rewritedbg.report.why.wording import first_few, pass_label, pass_name
from rewritedbg.trace.messages import disowns

_TOLD = 2


def tell_greedy_declines(facts: Facts, op: int, explanation: Explanation) -> None:
    """Only those that gave a reason. A clean-up's patterns decline nearly every op."""
    trace = facts.trace
    latest = {
        each.detail: each
        for each in facts.steps_on(op, "pattern")
        if each.outcome == "declined" and trace.form(trace.parent_of(each.number)).kind == "visit"
    }
    reasons = ((each, reason_of(each)) for each in latest.values() if pass_name(each) != CLEANUP)
    own = [each for each, reason in reasons if reason and not (disowns(reason) or is_offer(each))]
    lines = [
        Evidence(f"pattern {e.detail} of {pass_label(e)} {ending_of(e)}", e.number, code_lines(e))
        for e in own
    ]
    explanation.sentences += (f"Earlier, {each.text}" for each in lines[-_TOLD:])
    explanation.evidence += first_few(lines, len(lines))
