"""One trace, with the views that look at it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from heapq import merge

from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.overlay import Gaps, Overlay
from rewritedbg.views.casts import Casts
from rewritedbg.views.code_files import CodeFiles
from rewritedbg.views.commit import Commit, Need
from rewritedbg.views.history.lineage import Lineage
from rewritedbg.views.lines import Line, not_captured, remark
from rewritedbg.views.mapping import Mapping
from rewritedbg.views.outline import Outline
from rewritedbg.views.returns import Return
from rewritedbg.views.wording import Wording

_NEARBY = 8


def is_same_file(full: str, short: str) -> bool:
    """Whether a path ends as another does, in whole names."""
    tail = posixpath.normpath(short).replace("../", "").lstrip("/")
    return f"/{posixpath.normpath(full)}".endswith(f"/{tail}")


class Index:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.wording, self.outline = Wording(trace), Outline(trace)
        self.mapping, self.casts = Mapping(trace), Casts(trace)
        self.commit = Commit(trace, self.mapping)
        self.lineage, self.code_files = Lineage(trace), CodeFiles()
        self.gaps: Gaps = {}
        self.returns: dict[int, Return] = {}
        """By attempt, those that the user has had found."""

    def source_lines(self, file: str) -> Sequence[str]:
        """Empty if the trace does not hold the file."""
        names = self.trace.header.sources
        # A compiler may make absolute the name that it was given.
        alike = [file] * (file in names) + [name for name in names if is_same_file(file, name)]
        return next(filter(None, map(self.trace.source_lines, alike)), ())

    def is_still(self, one: int, other: int) -> bool:
        """Whether two nearby steps show the same IR, mapping and casts. Most neighbours do."""
        trace, (first, last) = self.trace, sorted((one, other))
        if not 0 < first < last <= first + _NEARBY:
            return False
        if any(trace.is_cast(trace.op_at(each)) for each in (one, other)):
            return False  # The step's own cast is listed first.
        return all(map(_leaves_all_as_it_is, trace.events_in(range(first, last + 1))))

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
            return step if each == trace.op_at(step) else trace.birth(each)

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
        return event.kind in ("verdict", "fold", "pattern", "driver", "iteration", "visit")
    if type(event) is ev.Outcome:
        return event.outcome not in ev.UNDOING
    return type(event) in (ev.Remap, ev.ConvertType)
