"""What it means that a trace has no finding."""

from itertools import islice

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.report.why.expected import Expectations
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.hangs import drivers_that_gave_up, how_it_stopped
from rewritedbg.report.why.leftovers import untranslatable_ops
from rewritedbg.report.why.misuse import latent_misuses
from rewritedbg.report.why.pipes import inputs, stages
from rewritedbg.report.why.refusals import NO_REFUSAL
from rewritedbg.report.why.wording import listed, pass_label
from rewritedbg.text import counted
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev

_NEEDED: tuple[ev.Capability, ...] = ("outcomes", "verdicts", "ir")


def doubt(trace: Trace) -> str | None:
    """Why a trace is too poor to show that its run was clean, if it is."""
    if trace.end is None:
        return "the trace is cut short, and no failure shows in the part that it holds"
    if trace.end.status == "cancelled":
        last = Facts(trace).unfinished_pass
        where = f"in {pass_label(last)}" if last else "outside any recorded pass"
        return (
            f"the run was cancelled {where}: {how_it_stopped(trace.end)}, and no failure or loop "
            "shows until then"
        )
    if trace.end.output_closed:
        return (
            "the tool was stopped because what read its output had gone, as after `| head`; no "
            "failure shows until then"
        )
    for capability in _NEEDED:
        if remedy := trace.header.missing.get(capability):
            return f"no failure shows, but this trace lacks what would rule one out: {remedy}"
    if not len(trace):
        return "the trace is empty: no pass ran, or none was recorded"
    for span in inputs(trace):
        if step := Facts(trace, span).unfinished_pass:
            return f"the command succeeded, but {pass_label(step)} was not seen to end"
    return None


def all_clear(trace: Trace) -> str:
    """For a trace with no finding and no doubt. It claims only what was checked."""
    facts = Facts(trace)
    asides = [
        f"In {pass_label(driver)}, the greedy driver of step {driver.number} reached its limit "
        "before it converged, and the pass went on."
        for driver in islice(drivers_that_gave_up(facts), 1)
    ]
    return "\n".join([_outcome(trace), *asides, *latent_misuses(facts)])


def _outcome(trace: Trace) -> str:
    if trace.header.lowers_calls:
        return NO_REFUSAL
    every = stages(trace)
    results = [each for each in every if not (each.is_handed_on or each.failed_passes)]
    if Expectations(trace).are_checked and any(each.failed_passes for each in every):
        return "No findings: the passes that failed gave no error but those that the input expects."
    if not trace.conversions:
        return (
            "No findings: the run succeeded. No dialect conversion was recorded, and other "
            "rewrites are checked only for loops and misuse."
        )
    casts = sum(facts.survivors.counts().get(CAST, 0) for facts in results)
    ops = [trace.op_name(op) for facts in results for op in untranslatable_ops(facts)]
    left = [f"{counted(len(ops), 'op')} to lower ({listed(ops)})"] * bool(ops)
    left += [f"{counted(casts, 'cast')} to remove"] * bool(casts)
    if left:
        return f"No findings so far: the module is half way, with {' and '.join(left)}."
    return "No findings: the run succeeded, and no conversion left an op that it tried to lower."
