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
from rewritedbg.views.nearest import following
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

    steps: Marked
    busy: Marked
    words: str

    def within(self, spans: Iterable[range], last: int, words: str = "") -> _Part:
        marks = bytearray(last + 1)
        for span in spans:
            marks[span.start : span.stop] = bytes([1]) * len(span)
        inside = Marked(marks)
        return _Part(self.steps & inside, self.busy & inside, self.words + words)

    def near(self, step: int, count: int, last: int) -> _Part:
        """What leads up to a step matters more than what follows it."""
        busy = self.busy
        first = min(max(bisect_left(busy, step) - count * 3 // 4, 0), len(busy) - count)
        return self.within([range(busy[first], busy[first + count - 1] + 1)], last)

    def along(self, trail: Trail) -> _Part:
        words = f"{self.words} on {trail.name}"
        return _Part(self.steps & trail.steps, self.busy & trail.busy, words)


def extent_of(session: Session, wish: Wish) -> Extent:
    """The widest part that fits, of what the session follows.

    Raises `UserError` if the wish names nothing in the run.
    """
    cursor, most = session.cursor, wish.most_steps
    chosen = _chosen(cursor, wish.pass_name.lstrip("-"))
    aim, reason = _aim(session, wish, chosen)
    part = chosen
    for narrower in _surroundings(cursor, chosen, aim) if reason and len(part.busy) > most else ():
        if len((part := narrower).busy) <= most:
            break
    part = part.near(aim, most, cursor.last) if len(part.busy) > most else part
    has_idle = len(part.steps) <= most or not part.busy
    core = (part.steps if has_idle else part.busy)[:most]
    cited = [*_cited(session)[:_MOST_CITED], *wish.also]
    steps = _with_outer_steps(session.trace, [cursor.first, aim, *core, *cited, cursor.last])
    if len(steps) > cursor.last:
        return Extent(aim, core, steps, True, "")
    those = "those" + " that do something" * (not has_idle)
    those += f" from {core[0]:,} to {core[-1]:,}" * (part is not chosen) + part.words
    those += reason * (part.words != chosen.words)
    said = f"This page holds {len(core):,} of the run's {cursor.last:,} steps: {those}."
    return Extent(aim, core, steps, has_idle, said)


def _chosen(cursor: Cursor, pass_name: str) -> _Part:
    index = cursor.index
    part = _Part(index.outline.without(()), index.outline.without(HIDEABLE), "")
    if pass_name:
        part = part.within(_spans_of_pass(index, pass_name), cursor.last, f" in {pass_name}")
    if cursor.trail:
        part = part.along(cursor.trail)
    if part.words and not part.steps:
        raise UserError(f"the run has no step{part.words}")
    return part


def _aim(session: Session, wish: Wish, chosen: _Part) -> tuple[int, str]:
    """The step to open at, and the reason, if any, to narrow the page to its pass."""
    if wish.step is not None:
        return wish.step, ""
    if (step := session.cursor.step) in chosen.steps:
        return step, ", where it fails" * bool(session.failure())
    if chosen.words:
        return (chosen.busy or chosen.steps)[0], ""
    if len(chosen.busy) > wish.most_steps:
        return _busiest_pass(session.index), ", the pass that changes most"
    return step, ""


def _surroundings(cursor: Cursor, whole: _Part, aim: int) -> Iterator[_Part]:
    """Each pass around a step, from the outside in, and then its function in the last of those."""
    trace, part = cursor.trace, whole
    for outer in reversed([each for each in _path(trace, aim) if each.kind == "pass"]):
        words = f" in {_pass_name(outer)}"
        yield (part := whole.within([outer.span], cursor.last, words * (words not in whole.words)))
    function = holder_of(Snapshot(trace, aim), trace.op_at(aim))
    if function and not cursor.trail and not trace.op_name(function).endswith(".module"):
        name = symbol_of(trace, trace.shape_of(function))
        if aim in (trail := finished(function_named(cursor.index, name))).steps:
            yield part.along(trail)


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
