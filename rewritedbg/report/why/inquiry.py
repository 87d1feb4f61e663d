"""Decides, by how a run ended, which questions to ask of its trace."""

from rewritedbg.report.why.crashes import crash
from rewritedbg.report.why.errors import failures, unexplained
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Finding, Kind
from rewritedbg.report.why.leftovers import leftovers
from rewritedbg.runtime import bulk_work
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev


def findings(trace: Trace) -> list[Finding]:
    """Root cause first. With none, ask `doubt` before calling the run clean."""
    with bulk_work():
        facts, end = Facts(trace), trace.end
        if trace.positions(ev.Crash) or (end and end.status == "crashed"):
            return [crash(facts)]
        if end and end.status == "succeeded":
            return leftovers(facts)
        distinct: dict[tuple[Kind, Cause], Finding] = {}
        for each in failures(facts):
            distinct.setdefault((each.kind, each.cause), each)
        if end and end.status == "failed" and not distinct:
            return [unexplained(facts, end)]
        return list(distinct.values())
