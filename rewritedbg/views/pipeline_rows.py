"""The rows of the pipeline's tree, with what each pass did and how long it took."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from rewritedbg.pass_options import name_and_options
from rewritedbg.text import counted
from rewritedbg.trace import Step, Trace
from rewritedbg.views.lines import Line, Link, Role, Span, field, joined, line, muted
from rewritedbg.views.measures import duration, measure_of
from rewritedbg.views.outline import symbol_of
from rewritedbg.views.pipeline import Branch, Pipeline

_NAMED, _PASSES_READ = 3, 256
_ROOMY = 96
"""From this width on, a row has its step and its time."""
_SIGNS = {
    "changed": Span("◆ ", "keyword"),
    "idle": muted("· "),
    "failed": Span("✗ ", "bad"),
    "unknown": muted("? "),
}


class PipelineRows:
    """Keys are branches."""

    def __init__(self, pipeline: Pipeline, step: int) -> None:
        """It is unfolded as far as shows a step's pass."""
        self._trace, self._root = pipeline.trace, pipeline.root
        *around, self.current = pipeline.path_to(step)
        self.unfolded = set(around)
        self.toggle(self._root)
        self.width = 0
        self._line = lru_cache(1 << 8)(self._new_line)

    def _shown(self, branch: Branch) -> list[Branch]:
        return branch.branches if branch in self.unfolded else []

    def first(self) -> Branch | None:
        return self._root

    def after(self, branch: Branch) -> Branch | None:
        if inner := self._shown(branch):
            return inner[0]
        while parent := branch.parent:
            if branch.place + 1 < len(parent.branches):
                return parent.branches[branch.place + 1]
            branch = parent
        return None

    def before(self, branch: Branch) -> Branch | None:
        if branch.parent and branch.place:
            return self._last_in(branch.parent.branches[branch.place - 1])
        return branch.parent

    def last(self) -> Branch:
        return self._last_in(self._root)

    def _last_in(self, branch: Branch) -> Branch:
        while inner := self._shown(branch):
            branch = inner[-1]
        return branch

    def toggle(self, branch: Branch) -> None:
        """A branch that holds just one other opens that too. The root does not fold."""
        if branch.parent and branch in self.unfolded:
            self.unfolded.remove(branch)
            return
        self.unfolded.add(branch)
        while len(branch.branches) == 1:
            self.unfolded.add(branch := branch.branches[0])

    def visible(self, branch: Branch) -> Branch:
        """Itself, or the folded branch that hides it."""
        shown = branch
        while parent := branch.parent:
            shown, branch = shown if parent in self.unfolded else parent, parent
        return shown

    def heading(self) -> Line:
        names = self._columns("rewrites", "ops".center(15), "time", "step")
        legend = [Span("  "), _SIGNS["changed"], muted("changed the IR")]
        return line(_fitted(legend, self.width - len(names)), muted(names))

    def _columns(self, rewrites: str, ops: str, time: str, step: str) -> str:
        rest = f" {time:>9} {step:>{max(len(str(len(self._trace))), 4) + 1}}"
        return f" {rewrites:>8} {ops:>15}" + rest * (self.width >= _ROOMY)

    def line(self, branch: Branch) -> Line:
        return self._line(branch, branch in self.unfolded, self.width)

    def _new_line(self, branch: Branch, is_unfolded: bool, width: int) -> Line:
        step = 0 if branch.kind == "run" else branch.passes[0]
        figures = self._columns(
            f"{branch.rewrites:,}" * bool(branch.rewrites), *_measures(branch), str(step)
        )
        fold = "  " if not branch.inner else "▾ " if is_unfolded else "▸ "
        text = line(
            Span("▶" if branch is self.current else " ", "key"),
            Span(" " + "│ " * max(branch.depth - 1, 0) + fold * bool(branch.parent), "faint"),
            _SIGNS[branch.outcome] if branch.parent else (),
            _label(branch, is_unfolded),
        )
        return line(
            _fitted(text.spans, width - len(figures)),
            Span(figures, "muted" if branch.parent and branch.outcome == "idle" else ""),
            link=Link("step", step),
            tone="current" if branch is self.current else "",
        )


def _fitted(spans: Iterable[Span], width: int) -> Iterator[Span]:
    """Cut or filled to a width."""
    for span in spans:
        if len(span.text) > width - 1:
            yield span._replace(text=span.text[: max(width - 1, 0)] + "…")
            return
        width -= len(span.text)
        yield span
    yield Span(" " * width)


def _measures(branch: Branch) -> tuple[str, str]:
    """Ops before and after, where all its passes ran on one op; and their time."""
    trace, passes = branch.pipeline.trace, branch.passes
    if not 0 < len(passes) <= _PASSES_READ or branch.kind == "idle":
        return "", ""
    measures = [measure for each in passes if (measure := measure_of(Step(trace, each)))]
    if len(measures) < len(passes):
        return "", ""
    before, after = measures[0].ops_before, measures[-1].ops_after
    ops = f"{before:>6,} → {after:<6,}" if before != after else f"{before:>6,}{'':9}"
    is_one = len(set(map(trace.op_at, passes))) == 1
    return ops * is_one, duration(sum(each.microseconds for each in measures))


def _label(branch: Branch, is_unfolded: bool) -> list[Span]:
    trace, count = branch.pipeline.trace, len(branch.passes)
    is_idle = branch.kind != "run" and branch.outcome == "idle"
    role: Role = "muted" if is_idle else "strong"
    gist = () if is_unfolded else _gist(branch)
    match branch.kind:
        case "run":
            return [Span("The whole run", "strong")]
        case "idle":
            return [muted(f"{count} passes changed nothing"), *gist]
        case "stage":
            ops = len(set(map(trace.op_at, branch.passes)))
            names = _names(trace, branch.passes)
            return [Span(names, role), muted(f" on {counted(ops, 'op')}")]
        case "op":
            return [*_op_spans(trace, branch.op, is_idle), *gist]
    name = Span(_names(trace, branch.passes), role)
    parent = branch.parent
    is_elsewhere = parent and branch.pipeline.next_below(parent.op, branch.op)
    on = [muted(" on "), *_op_spans(trace, branch.op, is_idle)] if is_elsewhere else []
    return [name, *on, *gist]


def _op_spans(trace: Trace, op: int, is_idle: bool) -> list[Span]:
    spans = [Span(trace.op_name(op), "op")]
    if symbol := symbol_of(trace, trace.shape_of(op)):
        spans.append(Span(f" {symbol}", "symbol"))
    return [muted(each.text) for each in spans] if is_idle else spans


def _gist(branch: Branch) -> list[Span]:
    """What a folded row holds: the passes that changed something, or else all."""
    trace, rewrites = branch.pipeline.trace, branch.pipeline.rewrites
    some = branch.inner[:_PASSES_READ]
    busy = (
        [] if branch.kind == "idle" else [n for n in some if rewrites.within(Step(trace, n).span)]
    )
    return [Span(f"  {_names(trace, busy or some)}", "faint")] if some else []


def _names(trace: Trace, passes: Iterable[int]) -> str:
    details = dict.fromkeys(trace.form(each).detail for each in islice(passes, _PASSES_READ))
    names = list(dict.fromkeys(name_and_options(trace.texts[each])[0] for each in details))
    return ", ".join(names[:_NAMED]) + ", …" * (len(names) > _NAMED)


def branch_lines(branch: Branch, declined: Counter[str] | None) -> Iterator[Line]:
    """More about one row. `declined` is `None` while that is being counted."""
    extent = [Span(f"{len(branch.steps):,}")]
    if branch.kind == "pass":
        options = name_and_options(Step(branch.pipeline.trace, branch.passes[0]).detail)[1]
        extent += [muted("   options  "), Span(options)] * bool(options)
    yield field("steps", extent)._replace(hang=None)
    most = declined.most_common(_NAMED) if declined else ()
    named = joined([muted(f"{count:,}× "), Span(name, "pattern")] for name, count in most)
    nothing = muted("counting…" if declined is None else "no pattern")
    yield field("declined", named or nothing)._replace(hang=None)
