"""Where an op, a block or a value came from, and what became of it, across passes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from rewritedbg.trace import NEVER, Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.attempt import work_of
from rewritedbg.views.index import Index
from rewritedbg.views.lines import (
    ARROW,
    BLANK,
    Line,
    Link,
    heading,
    line,
    muted,
    not_captured,
    place_link,
    remark,
    step_link,
    typed,
)
from rewritedbg.views.outline import label
from rewritedbg.views.syntax import mlir_spans

_LISTED = 200
_EVENTS_READ = 5000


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
        if self.subject.kind == "value":
            yield line(typed(self.snapshot, (self.subject.number,)), hang=2)
            yield BLANK
            yield heading("Defined by")
        yield self._node_line(self.node, self.snapshot, "  " * (self.subject.kind == "value"))
        yield from not_captured(self.trace, "ir")
        users = (self._node_line(op, self.snapshot) for op in users_of(self.snapshot, self.subject))
        sections = {
            "Came from": self._origin(),
            "Became": self._value_fate() if self.subject.kind == "value" else self._fate(),
            f"Users at step {self.snapshot.step}": users,
            "Steps about it": self._steps(),
        }
        for title, lines in sections.items():
            if some := list(islice(lines, _LISTED + 1)):
                yield BLANK
                yield heading(title)
                yield from some[:_LISTED]
                yield from [remark("  and more")] * (len(some) > _LISTED)

    def _node_line(self, node: int, snapshot: Snapshot, indent: str = "  ") -> Line:
        spans = self.index.wording.line(snapshot, node)
        return line(indent, spans, link=Link("node", node), hang=len(indent) + 4)

    def _step_line(self, verb: str, number: int, indent: str = "  ") -> Line:
        within = Step(self.trace, number).enclosing_pass
        return line(
            muted(f"{indent}{verb} at "),
            step_link(number),
            "  ",
            label(self.index.outline.summary(number)._replace(reason=None)),
            muted(f"  in {within.detail}" if within and within.number != number else ""),
            link=Link("step", number),
            hang=len(indent) + 4,
        )

    def _origin(self) -> Iterator[Line]:
        """Back through the op that each step was working on, to the input."""
        trace, node = self.trace, self.node
        while birth := trace.birth(node):
            yield self._step_line("made", birth)
            maker = Step(trace, birth)
            original = cast.original if (cast := trace.cast_event(node)) else 0
            earlier = trace.owner(original) if maker.kind == "commit" and original else maker.op
            if maker.kind == "pass" or not earlier or trace.birth(earlier) >= birth:
                break
            node = earlier
            yield self._node_line(node, Snapshot(trace, birth - 1), "    from ")
        op = self.snapshot.parent(node) if self.snapshot.is_block(node) else node
        if op and (at := self.snapshot.op(op).location):
            place, where = place_link(at.file, at.line), "located" if birth else "in the input"
            yield line(muted(f"  {where} at "), place, link=place.link)
            for text in self.index.source_lines(at.file)[at.line - 1 : at.line]:
                yield line("    ", mlir_spans(text.strip()), link=place.link, hang=6)
        elif not birth:
            yield remark("  the input")

    def _fate(self) -> Iterator[Line]:
        """What replaced it, what replaced those, and so on."""
        trace, pending = self.trace, [(self.node, "  ")]
        while pending:
            node, indent = pending.pop()
            end = replacing_step(self.index, Link("node", node))
            if node != self.node:
                seen_at = Snapshot(trace, trace.birth(node) if end else len(trace))
                yield self._node_line(node, seen_at, indent)
                indent += "  "
            if end is None:
                yield from [remark("  nothing: it stays to the end")] * (node == self.node)
                continue
            step = Step(trace, end)
            if step.op != node or step.kind == "cast":
                verb = "rolled back" if trace.undone_at(trace.birth(node)) else "erased"
                yield self._step_line(verb, end, indent)
            else:
                yield self._step_line("replaced", end, indent)
            if step.op == node:
                made = work_of(step, _EVENTS_READ).created
                kept = (op for op in made if trace.op_name(op) and not trace.is_cast(op))
                pending += reversed([(op, indent + "  ") for op in kept])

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
                yield self._step_line(verb, entry.step, indent + "  ")
                pending += [
                    (new, indent + "  ") for new in reversed(entry.new) if not entry.is_cast
                ]
            if value == self.subject.number and all(entry.is_cast for entry in entries):
                end = replacing_step(self.index, self.subject)
                yield self._step_line("erased", end) if end else remark("  it stays to the end")

    def _steps(self) -> Iterator[Line]:
        for number in self.trace.steps_on(self.node):
            each = self.index.outline.line(number)
            yield line("  ", each.spans, link=each.link, hang=6)
