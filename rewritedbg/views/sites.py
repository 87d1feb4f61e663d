"""The places in the user's code, C++ or Python, that a step and its parts come from."""

from __future__ import annotations

from collections.abc import Iterator

from rewritedbg.trace import Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.pattern_names import UNNAMED, short_name

Frame = ev.Frame
_WITH_SITE = (ev.Create, ev.Erase, ev.Modify, ev.Replace, ev.ConvertType, ev.Diagnostic, ev.Crash)


def frame_at(trace: Trace, site: int) -> Frame | None:
    """The first frame of a site that is outside MLIR's plumbing."""
    return next(iter(trace.frames(site)), None)


def pattern_frame(trace: Trace, pattern: ev.Pattern) -> Frame | None:
    """Where a pattern's body begins."""
    if pattern.file:
        return Frame(pattern.name, pattern.file, pattern.line)
    return frame_at(trace, pattern.site)


def pattern_name(attempt: Step) -> str:
    """One that was given no name goes by its class, if its code has symbols."""
    frame = actor_frame(attempt) if attempt.detail == UNNAMED else None
    return (short_name(frame.function.rpartition("::")[0]) if frame else "") or attempt.detail


def actor_frame(step: Step) -> Frame | None:
    """Where the code begins that a step ran: its pattern, fold, legality callback or pass."""
    trace = step.trace
    if step.pattern:
        return pattern_frame(trace, step.pattern)
    if step.kind == "fold":
        sites = list(filter(None, [trace.fold_sites.get(step.op_name)]))
    else:
        kind = "legality" if step.kind == "verdict" else step.kind
        known = trace.about(ev.Callback, "subject", step.detail_number)
        sites = [each.site for at, each in known if each.kind == kind and at <= step.number]
    return frame_at(trace, sites[-1]) if sites else None


def reason_frames(step: Step) -> list[Frame]:
    """Where an attempt declined, or gave each of its reasons."""
    pattern = step.pattern
    if pattern and step.line:
        return [Frame(pattern.name, pattern.file, step.line)]
    sites = step.trace.form(step.number).sites
    return [frame for site in sites if (frame := frame_at(step.trace, site))]


def maker_frame(trace: Trace, op: int) -> Frame | None:
    """The line that made an op."""
    made = trace.node(op)
    return frame_at(trace, made.site) if isinstance(made, ev.Create) else None


def frame_of(step: Step) -> Frame | None:
    """The one place to show for a step: where it declined, or else where its code begins."""
    return next(iter(reason_frames(step)), None) or actor_frame(step)


def source_of(step: Step) -> str | None:
    """`FILE:LINE` of `frame_of`, if that is known."""
    frame = frame_of(step)
    return frame.place if frame else None


def sites_in(step: Step) -> Iterator[int]:
    """Those of a step's own events, in order, and then those of its reasons."""
    yield from (e.site for e in step.all_events() if isinstance(e, _WITH_SITE) and e.site)
    yield from step.trace.form(step.number).sites
