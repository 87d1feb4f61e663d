"""One trace, with the indexes that its views need. Each is built when it is first used."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain

from rewritedbg.report.views.casts import Casts
from rewritedbg.report.views.commit import Commit
from rewritedbg.report.views.lines import Line, not_captured, remark
from rewritedbg.report.views.mapping import Mapping
from rewritedbg.report.views.outline import Outline
from rewritedbg.report.views.wording import Wording
from rewritedbg.runtime import bulk_work
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev


class Index:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.wording = Wording(trace)
        self._source_lines: dict[str, list[str]] = {}

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.trace)

    @cached_property
    def mapping(self) -> Mapping:
        return Mapping(self.trace)

    @cached_property
    def casts(self) -> Casts:
        return Casts(self.trace, self.outline)

    @cached_property
    def commit(self) -> Commit:
        return Commit(self.trace, self.outline, self.mapping, self.casts)

    @cached_property
    def signatures(self) -> dict[int, ev.Signature]:
        """By the block that each made."""
        return {event.new: event for _, event in self.trace.all(ev.Signature)}

    def source_lines(self, file: str) -> list[str]:
        """Empty if the trace does not hold the file."""
        if file not in self._source_lines:
            text = self.trace.header.sources.get(file)
            self._source_lines[file] = text.removesuffix("\n").split("\n") if text else []
        return self._source_lines[file]

    def prepare(self) -> None:
        """Build everything now, so that no step has to wait."""
        with bulk_work():
            self.trace.prepare()
            self.mapping.prepare()
            _ = self.outline.sorts, self.outline.ops, self.commit, self.signatures
            for file in self.trace.header.sources:
                self.source_lines(file)

    def cast_lines(self, step: int, keep: Callable[[int], bool] = lambda _: True) -> Iterator[Line]:
        """This step's casts, those that the commit would need, then the older ones.

        `keep` is asked about the op or block that each belongs to.
        """
        trace, casts, snapshot = self.trace, self.casts, Snapshot(self.trace, step)
        yield from not_captured(trace, "casts")
        ops, older, is_empty = filter(keep, casts.at(snapshot)), [], True
        for op in ops:
            if trace.birth(op) != step and op != self.outline.events[step].op:
                older.append(op)
                break
            is_empty = False
            yield from casts.lines(op, snapshot)
        for need in self.commit.needs(snapshot):
            if keep(trace.owner(need.value)):
                is_empty = False
                yield from self.commit.lines(need, snapshot)
        for op in chain(older, ops):
            yield from casts.lines(op, snapshot)
        if is_empty and not older and "casts" not in trace.header.missing:
            yield remark("No cast stands at this step.")
