"""Finds the `return` by which a C++ pattern declined without a reason."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from rewritedbg.errors import UserError
from rewritedbg.programs import find_program
from rewritedbg.record.recording import Progress
from rewritedbg.report.why import Evidence, Finding
from rewritedbg.report.why.reasons import reason_of
from rewritedbg.rerun.debugger.blame import Blame
from rewritedbg.rerun.debugger.following import followed
from rewritedbg.rerun.debugger.reaching import reached, subjects_for
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.runs import Rerun, Unrepeatable
from rewritedbg.rerun.subjects import OwnProcess, Subject
from rewritedbg.rerun.tool_runs import ToolRerun, is_embedded
from rewritedbg.trace import Step, Trace
from rewritedbg.views.code_files import CodeFiles
from rewritedbg.views.returns import Passage, Return
from rewritedbg.views.sites import actor_frame, pattern_name

_MOST_PATTERNS = 3
"""Of those that declined one op. Each takes a rerun."""
_MOST_LINES = 6
"""Of each function, in a finding."""


def return_taken(subjects: Iterable[Subject], attempt: Step, progress: Progress) -> Return:
    """Raises `UserError` if it cannot be found."""
    body, name = actor_frame(attempt), pattern_name(attempt)
    if attempt.outcome == "unknown":
        raise Unrepeatable(f"{name} was not seen to return")
    if not (body and body.file):
        raise Unrepeatable(f"{name} has no debug information; build its file with -g, and best -O0")
    if not (gdb := find_program("gdb")):
        raise Unrepeatable("there is no gdb on PATH; install it")
    has_failed = attempt.outcome == "declined"
    with reached(subjects, attempt, progress) as waiting:
        call = followed(gdb, waiting, has_failed, progress)
    if found := Blame(CodeFiles()).of(call, has_failed):
        return found
    raise Unrepeatable(f"{name} is optimized, and tested nothing of its own; build it with -O0")


def with_returns(first: FirstRun, found: Sequence[Finding], progress: Progress) -> list[Finding]:
    """The root cause gains what reruns show of its silent declines, or why they show nothing."""
    root = first.subject(found)
    return [_with_returns(first, each, progress) if each is root else each for each in found]


def _with_returns(first: FirstRun, finding: Finding, progress: Progress) -> Finding:
    for attempt in _silent_attempts(first.trace, finding):
        try:
            found = return_taken(subjects_for(first, attempt, False), attempt, progress)
        except UserError as why:
            text = f"which `return` {pattern_name(attempt)} took is not known: {why}"
            unknown = Evidence(text, attempt.number, _other_way(first, attempt))
            return replace(finding, evidence=[*finding.evidence, unknown])
        did = "tested" if found.is_optimized else "ran"
        way = Evidence(f"run again under gdb, {attempt.detail} {did}", attempt.number)
        way.children = _evidence(found.way)
        finding = replace(
            finding,
            summary=f"{finding.summary} {found.sentence(attempt.detail)}",
            evidence=[*finding.evidence, way],
            source=found.site.place if attempt.number == finding.step else finding.source,
        )
    return finding


def declining_site(run: Rerun, trace: Trace, finding: Finding) -> str | None:
    """`FILE:LINE` of a finding's silent decline, if that can be found. `run` made the trace."""
    if isinstance(run, ToolRerun) and (attempts := _silent_attempts(trace, finding)):
        with suppress(UserError):
            return return_taken([OwnProcess(run)], attempts[0], lambda _: None).site.place
    return None


def _silent_attempts(trace: Trace, finding: Finding) -> list[Step]:
    """The root cause, and the attempts after it on the same op."""
    if finding.cause.what != "declined" or trace.header.producer != "probe":
        return []
    root = Step(trace, finding.step)
    others = root.parent.children() if root.parent and root.pattern else ()
    later = (e for e in others if e.number > root.number and e.pattern and e.pattern.root)
    declined = (each for each in (root, *later) if each.pattern and each.outcome == "declined")
    silent = [each for each in declined if each.op == root.op and not reason_of(each)]
    return silent[:_MOST_PATTERNS]


def _other_way(first: FirstRun, attempt: Step) -> list[Evidence]:
    """A host is run again only when the user asks for it."""
    process, body = first.process(attempt.number), actor_frame(attempt)
    command = f"rewritedbg gdb --find-return --step {attempt.number} {first.source}"
    is_possible = process and is_embedded(process) and body and body.file
    return [Evidence(f"to run it again all the same: {command}")] * bool(is_possible)


def _evidence(way: Sequence[Passage]) -> list[Evidence]:
    """Its last lines, and the one that leads into a helper."""
    earlier = way[:-_MOST_LINES]
    shown = [*(each for each in earlier if each.inside), *way[-_MOST_LINES:]]
    lines = [
        Evidence(
            f"{posixpath.basename(frame.file)}:{frame.line}: {text or frame.function}",
            children=_evidence(inside),
        )
        for frame, text, inside in shown
    ]
    return [Evidence(f"… {len(way) - len(shown)} earlier")] * (len(shown) < len(way)) + lines
