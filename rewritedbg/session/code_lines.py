"""The steps that a line of a compiler's own code has a part in."""

from __future__ import annotations

from collections.abc import Sequence, Set

from rewritedbg.session.scanning import Scan, kept
from rewritedbg.session.selecting import marked, steps_of_patterns
from rewritedbg.trace import Form, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.code import body_lines
from rewritedbg.views.index import Index, is_same_file
from rewritedbg.views.sites import Frame, actor_frame, pattern_frame, sites_in


def steps_at_code(index: Index, file: str, line: int) -> Scan[Sequence[int] | None]:
    """Those that did something at a line; if none did, those that ran the function that holds it.

    `None` if the trace knows no such code.
    """
    trace, every = index.trace, list(index.trace.each(ev.Site))

    def is_there(frame: Frame) -> bool:
        return frame.line == line and is_same_file(frame.file, file)

    def holds(start: Frame | None, code: str = "") -> bool:
        if not (start and 0 < start.line <= line and is_same_file(start.file, file)):
            return False
        return start.line == line or line in body_lines(index.code_files, start, code)

    starts = {n: pattern_frame(trace, each) for n, each in enumerate(trace.patterns[1:], 1)}
    around = {n for n, start in starts.items() if holds(start, trace.patterns[n].code)}
    sites = [each for each in every if any(map(is_there, each.frames))]
    if found := (yield from _acting(trace, sites, starts, around, line)):
        return found
    if around:
        return (yield from steps_of_patterns(index, around))
    holding = [
        (e, at.line) for e in trace.each(ev.Callback) for at in trace.frames(e.site) if holds(at)
    ]
    innermost = max((start for _, start in holding), default=0)  # A lambda lies in its pass.
    callbacks = [each for each, start in holding if start == innermost]
    return (yield from _calling(trace, callbacks)) if callbacks else [] if sites else None


def _acting(
    trace: Trace, sites: list[ev.Site], starts: dict[int, Frame | None], around: Set[int], line: int
) -> Scan[list[int]]:
    """A site's outermost frame tells which patterns' steps are worth reading."""
    ids, callers = {each.id for each in sites}, {each.frames[-1].function for each in sites}
    patterns = {n for n, start in starts.items() if start and start.function in callers}
    is_narrow = callers <= {start.function for n in patterns if (start := starts[n])}

    def may_act(form: Form) -> bool:
        if form.kind == "pattern" and (form.detail in patterns or form.detail in around):
            return True
        return not is_narrow and form.kind in ("pattern", "fold", "rewrite", "pass")

    def acts(number: int) -> bool:
        step = Step(trace, number)
        has_declined = step.line == line and step.detail_number in around
        return has_declined or not ids.isdisjoint(sites_in(step))

    steps = yield from marked(trace.marks(may_act))
    return (yield from kept(steps, "steps", acts))


def _calling(trace: Trace, callbacks: list[ev.Callback]) -> Scan[list[int]]:
    """The folds, verdicts and passes that these answer for."""
    frames = {frame for each in callbacks for frame in trace.frames(each.site)}
    subjects, has_fold = {e.subject for e in callbacks}, any(e.kind == "fold" for e in callbacks)

    def may_call(form: Form) -> bool:
        if form.kind == "fold":
            return has_fold
        return form.kind in ("verdict", "pass") and form.detail in subjects

    steps = yield from marked(trace.marks(may_call))
    return (yield from kept(steps, "steps", lambda n: actor_frame(Step(trace, n)) in frames))
