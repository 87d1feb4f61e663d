"""Decides, by how a run ended, which questions to ask of its trace."""

from itertools import islice

from rewritedbg.report.why.crashes import crash, deaths, in_hand, innermost_rewrite
from rewritedbg.report.why.errors import Errors, driver_errors, failures, real_errors
from rewritedbg.report.why.expected import Expectations
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Finding, Kind
from rewritedbg.report.why.hangs import failure_to_converge, hang, silent_loops
from rewritedbg.report.why.leftovers import leftovers
from rewritedbg.report.why.misuse import with_misuses
from rewritedbg.report.why.other_errors import mismatch, other_error, unexplained
from rewritedbg.report.why.pipes import stages
from rewritedbg.report.why.refusals import refusals
from rewritedbg.runtime import bulk_work
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev


def findings(trace: Trace) -> list[Finding]:
    """Root cause first, and none for an error that the input expects.

    With none, ask `doubt` before calling the run clean.
    """
    if trace.header.lowers_calls:
        return refusals(Facts(trace))
    end = trace.end
    is_whole = end is not None and end.status != "cancelled"
    went_well = end is not None and (end.status == "succeeded" or end.output_closed)
    fatal: list[Finding] = []
    silent: list[Finding] = []
    with bulk_work():
        every, expectations = stages(trace), Expectations(trace)
        died = deaths(every)
        for facts in every:
            is_last = facts is every[-1]
            errors = real_errors(facts, expectations)
            if facts in died:
                fatal = _deaths(facts, errors, *died[facts]) + fatal
                continue
            # A command may exit 0 though a pass failed, and a pass may survive its own error.
            may_have_failed = facts.failed_passes or not went_well
            is_expected = expectations.are_checked and not errors
            found = failures(facts, errors, is_last) if may_have_failed and not is_expected else []
            if found and (unconverged := failure_to_converge(facts, is_mute=not errors)):
                found = [unconverged, *(each for each in found if errors and each.op)]
            if not is_whole and (stopped := hang(facts)):
                found = [stopped, *found]
            fatal += found
            silent += silent_loops(facts)
            # A later command, such as a translation, may have failed on what was left.
            is_elsewhere = bool(errors) and all(each.origin == "stderr" for _, each in errors)
            if (is_elsewhere or not found) and (is_whole or not is_last) and _has_result(facts):
                silent += leftovers(facts)
        if expectations.are_checked or not fatal:
            fatal += (mismatch(every[-1], each) for each in expectations.other_mismatches())
        if end and end.status == "failed" and not (fatal or end.output_closed):
            fatal.append(unexplained(every[-1], expectations))
        # A later command's complaint has taken in what it was about.
        told = {each.cause for each in fatal if each.kind == "error"}
        found = with_misuses(every, fatal + [each for each in silent if each.cause not in told])
    distinct: dict[tuple[Kind, Cause], Finding] = {}
    for each in found:
        distinct.setdefault((each.kind, each.cause), each)
    return list(distinct.values())


def _deaths(facts: Facts, errors: Errors, step: int, event: ev.Crash) -> list[Finding]:
    """A loop comes first: it is why a stack overflowed, or why someone killed the tool."""
    looped = hang(facts, event)
    death = crash(facts, step, event)
    is_in_rewrite = not event.is_ours and innermost_rewrite(in_hand(facts, step))
    if looped:
        return [looped, death] if is_in_rewrite and not event.is_endless else [looped]
    # Some tools abort when a pass fails. Then no rewrite is in hand, and that is no cause.
    if is_in_rewrite:
        return [death]
    invalid = (other_error(facts, *each) for each in errors if each[1].origin == "verifier")
    return [*(driver_errors(facts, errors) or islice(invalid, 1)), death]


def _has_result(facts: Facts) -> bool:
    """Whether the passes all ran through, and no other tool took the module further."""
    has_failed = any(not each.depth for each in facts.failed_passes)
    return not (has_failed or facts.unfinished_pass or facts.is_handed_on)
