"""One trace, with the indexes that its views need. Each is built when it is first used."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from heapq import merge
from itertools import chain

from rewritedbg.runtime import bulk_work
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.casts import Casts
from rewritedbg.views.commit import Commit, Need
from rewritedbg.views.lines import Line, not_captured, remark
from rewritedbg.views.mapping import Mapping
from rewritedbg.views.outline import Outline
from rewritedbg.views.overlay import Gaps, Overlay
from rewritedbg.views.users import PossibleUsers
from rewritedbg.views.wording import Wording

_NEARBY = 8


def is_same_file(full: str, short: str) -> bool:
    """Whether a path ends as another does, in whole names."""
    tail = posixpath.normpath(short).replace("../", "").lstrip("/")
    return f"/{posixpath.normpath(full)}".endswith(f"/{tail}")


class Index:
    def __init__(self, trace: Trace, users: PossibleUsers | None = None) -> None:
        """`users` spares a look at one function the index of every value's users."""
        self.trace, self._users = trace, users or trace.ever_used_by
        self.wording = Wording(trace)
        self.gaps: Gaps = {}
        self._source_lines: dict[str, list[str]] = {}

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.trace)

    @cached_property
    def mapping(self) -> Mapping:
        return Mapping(self.trace)

    @cached_property
    def casts(self) -> Casts:
        return Casts(self.trace, self.outline, self._users)

    @cached_property
    def commit(self) -> Commit:
        return Commit(self.trace, self.outline, self.mapping, self.casts.users)

    @cached_property
    def signatures(self) -> dict[int, ev.Signature]:
        """By the block that each made."""
        return {event.new: event for event in self.trace.each(ev.Signature)}

    @cached_property
    def ops_by_shape(self) -> list[list[int]]:
        """The ops that have each shape at some step."""
        trace = self.trace
        found: list[list[int]] = [[] for _ in trace.shapes]
        changed = (trace.events[at] for changes in trace.changes.values() for at in changes)
        for each in chain(trace.ops, changed):
            if type(each) is ev.Create or type(each) is ev.Modify:
                found[each.shape].append(each.id)
        return found

    def source_lines(self, file: str) -> list[str]:
        """Empty if the trace does not hold the file."""
        if file not in self._source_lines:
            sources = self.trace.header.sources
            # A compiler may make absolute the name that it was given.
            alike = (text for name, text in sources.items() if is_same_file(file, name))
            text = sources.get(file) or next(alike, "")
            self._source_lines[file] = text.removesuffix("\n").split("\n") if text else []
        return self._source_lines[file]

    def prepare(self) -> None:
        """Build everything now, so that no step has to wait."""
        with bulk_work():
            self.trace.prepare()
            self.mapping.prepare()
            self.casts.users.prepare()
            _ = self.outline.sorts, self.outline.op_signs, self.commit.candidates
            _ = self.signatures, self.ops_by_shape
            for file in self.trace.header.sources:
                self.source_lines(file)

    def is_still(self, one: int, other: int) -> bool:
        """Whether two nearby steps show the same IR, mapping and casts. Most neighbours do."""
        trace, (first, last) = self.trace, sorted((one, other))
        if not 0 < first < last <= first + _NEARBY:
            return False
        if any(trace.step_event(each).op in self.casts.ops for each in (one, other)):
            return False  # The step's own cast is listed first.
        positions = range(trace.starts[first], trace.end_of(last))
        return all(_leaves_all_as_it_is(trace.events[each]) for each in positions)

    def overlay(self, step: int, since: int) -> Overlay:
        return Overlay(self.trace, step, since, self.gaps)

    def cast_lines(
        self, step: int, ops: Iterable[int] | None = None, needs: Iterable[Need] | None = None
    ) -> Iterator[Line]:
        """Casts, and those that the commit would need, newest first. By default, all of them."""
        trace, snapshot, is_empty = self.trace, Snapshot(self.trace, step), True
        yield from not_captured(trace, "casts")

        def newness(each: int | Need) -> int:
            if isinstance(each, Need):
                return each.step
            return step if step and each == trace.step_event(step).op else trace.birth(each)

        casts: Iterable[int | Need] = self.casts.at(snapshot) if ops is None else ops
        needed = self.commit.needs(snapshot) if needs is None else needs
        for each in merge(casts, needed, key=newness, reverse=True):
            is_empty = False
            if isinstance(each, Need):
                yield from self.commit.lines(each, snapshot)
            else:
                yield from self.casts.lines(each, snapshot)
        if is_empty and "casts" not in trace.header.missing:
            yield remark("No cast stands at this step.")


def _leaves_all_as_it_is(event: ev.Event) -> bool:
    if type(event) is ev.Step:
        return event.kind in ("verdict", "fold", "pattern")
    if type(event) is ev.Outcome:
        return event.outcome not in ev.UNDOING
    return type(event) in (ev.Remap, ev.ConvertType)
