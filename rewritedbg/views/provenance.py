"""Where an op, a block or a value came from, and what became of it, across passes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from rewritedbg.trace import NEVER, Snapshot, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.history.lines import fate_lines, node_line, origin_lines, step_line
from rewritedbg.views.index import Index
from rewritedbg.views.lines import (
    ARROW,
    BLANK,
    Line,
    Link,
    heading,
    line,
    not_captured,
    remark,
    typed,
)

_LISTED = 200
_HEIRS_FOLLOWED = 60


def node_of(trace: Trace, subject: Link) -> int:
    """An op or a block itself, or the one that defines a value."""
    return trace.owner(subject.number) if subject.kind == "value" else subject.number


def values_of(snapshot: Snapshot, subject: Link) -> ev.Ids:
    if subject.kind == "value":
        return (subject.number,)
    node = subject.number
    return snapshot.arguments(node) if snapshot.is_block(node) else snapshot.op(node).results


def users_of(snapshot: Snapshot, subject: Link) -> Iterator[int]:
    return (user for value in values_of(snapshot, subject) for user in snapshot.users(value))


def replacing_step(index: Index, subject: Link) -> int | None:
    """The step that replaces or erases it for good."""
    trace, node = index.trace, node_of(index.trace, subject)
    if subject.kind == "value":
        steps = (each.step for each in index.mapping.history((subject.number,)) if not each.is_cast)
        end = next((each for each in steps if not trace.undone_at(each)), trace.erased_by(node))
    else:
        end = trace.gone_by(node)
    return None if end == NEVER else end


def step_with(index: Index, node: int, wanted: int) -> int:
    """The step nearest to `wanted` at which a node can be seen."""
    return max(
        index.trace.birth(node), min(wanted, index.trace.erased_by(node)), min(len(index.trace), 1)
    )


def provenance_lines(index: Index, subject: Link, step: int) -> Iterator[Line]:
    return _Provenance(index, subject, step).lines()


class _Provenance:
    def __init__(self, index: Index, subject: Link, step: int) -> None:
        self.index, self.trace, self.subject = index, index.trace, subject
        self.snapshot, self.node = Snapshot(index.trace, step), node_of(index.trace, subject)

    def lines(self) -> Iterator[Line]:
        index, step = self.index, self.snapshot.step
        if self.subject.kind == "value":
            yield line(typed(self.snapshot, (self.subject.number,)), hang=2)
            yield BLANK
            yield heading("Defined by")
        yield node_line(index, self.node, step, "  " * (self.subject.kind == "value"))
        yield from not_captured(self.trace, "ir")
        users = (node_line(index, op, step) for op in users_of(self.snapshot, self.subject))
        sections = {
            "Came from": origin_lines(index, self.node),
            "Became": self._value_fate()
            if self.subject.kind == "value"
            else fate_lines(index, self.node, _HEIRS_FOLLOWED),
            f"Users at step {self.snapshot.step}": users,
            "Steps about it": self._steps(),
        }
        for title, lines in sections.items():
            if some := list(islice(lines, _LISTED + 1)):
                yield BLANK
                yield heading(title)
                yield from some[:_LISTED]
                yield from [remark("  and more")] * (len(some) > _LISTED)

    def _value_fate(self) -> Iterator[Line]:
        trace, pending = self.trace, [(self.subject.number, "  ")]
        while pending:
            value, indent = pending.pop()
            entries = [
                e for e in self.index.mapping.history((value,)) if not trace.undone_at(e.step)
            ]
            for entry in entries:
                at = Snapshot(trace, entry.step)
                verb = "cast" if entry.is_cast else "replaced" if entry.new else "dropped"
                yield line(
                    indent, typed(at, entry.old), ARROW, typed(at, entry.new), hang=len(indent) + 4
                )
                yield step_line(self.index, verb, entry.step, indent + "  ")
                pending += [
                    (new, indent + "  ") for new in reversed(entry.new) if not entry.is_cast
                ]
            if value == self.subject.number and all(entry.is_cast for entry in entries):
                end = replacing_step(self.index, self.subject)
                yield (
                    step_line(self.index, "erased", end) if end else remark("  it stays to the end")
                )

    def _steps(self) -> Iterator[Line]:
        for number in self.trace.steps_on(self.node):
            each = self.index.outline.line(number)
            yield line("  ", each.spans, link=each.link, hang=6)
