"""Which steps a page holds. Each is drawn beforehand, so a long run has to be narrowed."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from rewritedbg.errors import UserError, did_you_mean
from rewritedbg.pass_options import name_and_options
from rewritedbg.session.cursor import Cursor
from rewritedbg.session.following import Trail, function_named, holder_of
from rewritedbg.session.scanning import finished
from rewritedbg.session.session import Session
from rewritedbg.trace import Snapshot, Sort, Step, Trace
from rewritedbg.views.index import Index
from rewritedbg.views.marked import Marked
from rewritedbg.views.nearest import among, following
from rewritedbg.views.outline import symbol_of
from rewritedbg.views.step_list import HIDEABLE

_MOST_CITED = 100


@dataclass(frozen=True)
class Wish:
    """What the user asked for."""

    most_steps: int
    pass_name: str = ""
    function: str = ""
    step: int | None = None
    also: Sequence[int] = ()
    """Steps to hold wherever they lie."""


class Extent(NamedTuple):
    start: int
    """The step to open at."""
    core: Sequence[int]
    """What the page is about."""
    steps: Sequence[int]
    """Those, the steps that they lie in, those that the findings cite, and the run's two ends."""
    has_idle: bool
    said: str
    """What was left out; empty if nothing was."""


class _Part(NamedTuple):
    """Some steps, of which `busy` are not idle."""

    steps: Sequence[int]
    busy: Sequence[int]
    words: str


def extent_of(session: Session, wish: Wish) -> Extent:
    """The widest part that fits, of what the session follows.

    Raises `UserError` if the wish names nothing in the run.
    """
    index, cursor = session.index, session.cursor
    chosen = _chosen(cursor, wish.pass_name.lstrip("-"))
    has_aim = wish.step is not None or bool(cursor.breakpoints or session.opened.findings)
    aim = cursor.step if wish.step is None else wish.step
    if wish.step is None and not (has_aim and among(chosen.steps, aim)):
        has_aim, aim = False, chosen.steps[0]
    which = ""
    if len(chosen.busy) > wish.most_steps and not (has_aim or wish.pass_name or wish.function):
        aim, which = _busiest_pass(index) or aim, ", the pass that changes most"
    elif has_aim and any(each.step == aim for each in session.opened.findings):
        which = ", where it fails"
    part = next(p for p in _narrowings(index, chosen, aim, wish) if len(p.busy) <= wish.most_steps)
    has_idle = len(part.steps) <= wish.most_steps or not part.busy
    core = list((part.steps if has_idle else part.busy)[: wish.most_steps])
    cited = [*_cited(session)[:_MOST_CITED], *wish.also]
    steps = _with_outer_steps(index.trace, [cursor.first, aim, *core, *cited, cursor.last])
    said = ""
    if len(steps) <= cursor.last - cursor.first:
        those = "those" + " that do something" * (not has_idle)
        those += f" from {core[0]:,} to {core[-1]:,}" * (part is not chosen)
        said = f"This page holds {len(core):,} of the run's {cursor.last:,} steps: {those}"
        said += f"{part.words}{which * (part is not chosen and bool(part.words))}."
    return Extent(aim, core, steps, has_idle, said)


def _chosen(cursor: Cursor, pass_name: str) -> _Part:
    part = _Part(range(cursor.first, cursor.last + 1), cursor.index.outline.without(HIDEABLE), "")
    if pass_name:
        part = _within(part, _spans_of_pass(cursor.index, pass_name), f" in {pass_name}")
    if cursor.trail:
        part = _on_trail(part, cursor.trail)
    if not part.steps:
        raise UserError(f"the run has no step{part.words}")
    return part


def _narrowings(index: Index, part: _Part, aim: int, wish: Wish) -> Iterator[_Part]:
    """Ever less of a part: each pass around a step, its function, and last its neighbours."""
    yield part
    trace, whole = index.trace, part
    for outer in reversed([each for each in _path(trace, aim) if each.kind == "pass"]):
        name = "" if wish.pass_name else f" in {_pass_name(outer)}"
        yield (part := _within(whole, [outer.span], name))
    if not wish.function and (function := holder_of(Snapshot(trace, aim), trace.op_at(aim))):
        name = symbol_of(trace, trace.shape_of(function))
        yield (part := _on_trail(part, finished(function_named(index, name))))
    # What leads up to a failure matters more than what follows it.
    first = max(bisect_left(part.busy, aim) - wish.most_steps * 3 // 4, 0)
    first = min(first, len(part.busy) - wish.most_steps)
    near = range(part.busy[first], part.busy[first + wish.most_steps - 1] + 1)
    yield _within(part, [near], "")


def _within(part: _Part, spans: Sequence[range], words: str) -> _Part:
    def cut(steps: Sequence[int]) -> Sequence[int]:
        cuts = [steps[bisect_left(steps, s.start) : bisect_left(steps, s.stop)] for s in spans]
        return cuts[0] if len(cuts) == 1 else list(chain(*cuts))

    return _Part(cut(part.steps), cut(part.busy), part.words + words)


def _spans_of_pass(index: Index, name: str) -> list[range]:
    passes = [Step(index.trace, each) for each in index.outline.passes]
    spans: list[range] = []
    for each in passes:
        if name in (each.detail, _pass_name(each)) and not (spans and each.number in spans[-1]):
            spans.append(each.span)
    if not spans:
        hint = did_you_mean(name, set(map(_pass_name, passes)))
        raise UserError(f"the run has no pass '{name}'{hint}")
    return spans


def _pass_name(step: Step) -> str:
    return name_and_options(step.detail)[0]


def _on_trail(part: _Part, trail: Trail) -> _Part:
    def cut(steps: Sequence[int], marked: Marked) -> list[int]:
        return [each for each in marked if among(steps, each)]

    words = f"{part.words} on {trail.name}"
    return _Part(cut(part.steps, trail.steps), cut(part.busy, trail.busy), words)


def _busiest_pass(index: Index) -> int:
    """By the steps that are not idle, up to the next pass."""
    sorts, passes = bytes(index.trace.sorts), index.outline.passes
    busy = sorts.translate(bytes(code not in (*HIDEABLE, Sort.DECLINE) for code in range(256)))
    return max(
        passes, key=lambda at: busy.count(1, at, following(passes, at) or len(busy)), default=0
    )


def _cited(session: Session) -> list[int]:
    findings = session.opened.findings
    evidence = (line.step for each in findings for _, line in each.lines())
    return list(dict.fromkeys(filter(None, chain((each.step for each in findings), evidence))))


def _path(trace: Trace, number: int) -> Iterator[Step]:
    """A step and those around it, from the inside out."""
    while number:
        yield Step(trace, number)
        number = trace.parent_of(number)


def _with_outer_steps(trace: Trace, steps: Iterable[int]) -> list[int]:
    found: set[int] = set()
    for step in steps:
        while step not in found:
            found.add(step)
            step = trace.parent_of(step) or step
    return sorted(found)
