"""What a step did and why, in words: the lines of the pattern pane."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

from rewritedbg.text import counted
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import live_user
from rewritedbg.views.attempt import Work, driver_of, like_candidates, work_of
from rewritedbg.views.code import code_lines, frame_spans, quoted_line
from rewritedbg.views.effects import EVENTS_READ, net_work, new_values
from rewritedbg.views.index import Index
from rewritedbg.views.lines import (
    ARROW,
    BLANK,
    Line,
    Link,
    Role,
    Span,
    field,
    fields,
    joined,
    line,
    muted,
    not_captured,
    op_link,
    remark,
    step_link,
    type_spans,
    typed,
    value_link,
    value_links,
)
from rewritedbg.views.opening import opening_lines
from rewritedbg.views.outline import label, outcome_spans
from rewritedbg.views.overview import measure_lines, overview_lines
from rewritedbg.views.signature import signature_lines
from rewritedbg.views.sites import frame_at, maker_frame, reason_frames

NO_REASON = field("reason", muted("none was given"))
_NAMED = 12
_SHOWN = 3
_REPEATS_OP = "see current operation:"


def step_lines(index: Index, number: int) -> Iterator[Line]:
    if number:
        yield from _Details(index, Step(index.trace, number)).lines()
    else:
        yield from opening_lines(index)
        yield from problem_lines(index, 0)


def problem_lines(index: Index, step: int) -> Iterator[Line]:
    """The crash and the diagnostics that came during a step."""
    trace = index.trace
    for crash in trace.each(ev.Crash, own := range(step, step + 1)):
        yield field("crash", Span(crash.message, "bad"))
        yield from (field("", muted(frame)) for frame in crash.frames)
    for each in trace.each(ev.Diagnostic, own):
        if each.op and live_user(each.message):
            user = index.wording.line(Snapshot(trace, step), each.op)
            yield field("note", muted("still used by "), user)
        elif not each.message.startswith(_REPEATS_OP):
            role: Role = "bad" if each.severity == "error" else "muted"
            yield field(each.severity, Span(each.message, role))


def answer_spans(trace: Trace, answer: ev.ConvertType) -> list[Span]:
    asked = [Span(trace.texts[answer.type], "type"), ARROW]
    if answer.to is not None:
        return [*asked, *type_spans(trace.texts[each] for each in answer.to)]
    reason = trace.texts[answer.reason]
    return [*asked, Span("no conversion", "bad"), muted(f": {reason}" if reason else "")]


class _Details:
    def __init__(self, index: Index, step: Step) -> None:
        self.index, self.trace, self.step = index, index.trace, step
        self.snapshot = Snapshot(self.trace, step.number)

    def lines(self) -> Iterator[Line]:
        step = self.step
        yield self._headline()
        if step.reason:
            yield field("reason", Span(step.reason, "strong"))
        elif step.outcome == "declined":
            yield from list(fields("reason", not_captured(self.trace, "reasons"))) or [NO_REASON]
            if taken := self.index.returns.get(step.number):
                yield quoted_line(self.index.code_files, step, taken.site)
        elif step.outcome == "unknown" and step.kind != "verdict":
            unended = [remark("the trace does not say how this step ended")]
            yield from fields("outcome", list(not_captured(self.trace, "outcomes")) or unended)
        files = self.index.code_files
        yield from (quoted_line(files, step, each) for each in reason_frames(step))
        yield from problem_lines(self.index, step.number)
        match step.kind:
            case "pass":
                yield from self._pass()
            case "verdict":
                yield from self._verdict()
            case "commit":
                yield from self._commit()
            case "cast":
                yield from self._cast()
            case "driver" | "iteration":
                yield from self._extent()
                yield from overview_lines(step)
            case "visit":
                yield from self._visit()
            case "rewrite":
                yield from self._at_once()
            case "pattern" | "fold" if driver_of(self.trace, step.number) != "conversion":
                yield from self._op()
                yield from self._at_once()
                yield from fields("others", self._candidates())
            case _:
                yield from self._attempt()
        yield from self._source()
        if step.kind == "verdict" and (parent := step.parent) and parent.pattern:
            yield BLANK
            yield line(Span("inside ", "heading"), step_link(parent.number), link=_at(parent))
            yield from _Details(self.index, parent).lines()

    def _headline(self) -> Line:
        step, pattern = self.step, self.step.pattern
        if pattern is None:
            return line(
                label(self.index.outline.summary(step.number)._replace(reason=None)), hang=2
            )
        sign, word = outcome_spans(step.outcome)
        benefit = muted("" if pattern.benefit is None else f"  benefit {pattern.benefit}")
        root, name = op_link(self.trace, step.op), Span(pattern.name, "pattern")
        return line(sign, root, ARROW, name, "  ", word, benefit, hang=2)

    def _op(self) -> Iterator[Line]:
        if op := self.step.op:
            before = Snapshot(self.trace, self.step.number - 1)
            yield field("op", self.index.wording.line(before, op), link=Link("node", op))

    def _pass(self) -> Iterator[Line]:
        step, trace, last = self.step, self.trace, self.step.last_nested
        if step.op:
            yield field("runs on", op_link(trace, step.op))
        yield from measure_lines(step)
        yield from self._extent()
        run = trace.conversion_at(step.number + 1) if last > step.number else None
        if run and not trace.header.lowers_calls:
            mode = "" if run.event.mode == "unknown" else f"{run.event.mode} "
            patterns = f", {counted(len(run.event.patterns), 'pattern')}" * bool(run.event.patterns)
            rollback = "on" if run.event.rollback else "off"
            yield field("driver", f"{mode}conversion{patterns}, rollback {rollback}")
            yield from fields("target", map(line, run.event.rules))
        yield from self._effects(work_of(step, EVENTS_READ))
        yield from overview_lines(step)

    def _extent(self) -> Iterator[Line]:
        if count := (last := self.step.last_nested) - self.step.number:
            yield field("steps", muted(f"{count:,} inside it, up to "), step_link(last))

    def _visit(self) -> Iterator[Line]:
        yield from self._op()
        yield from self._maker()
        if self.step.outcome == "erased":
            yield field("meaning", "nothing uses it and it has no side effect")
        else:
            none = [remark("it did not fold, and no pattern was tried on it")]
            yield from fields("tried", list(self._candidates()) or none)

    def _at_once(self) -> Iterator[Line]:
        """Of a step whose changes wait for no commit."""
        work, trace = net_work(self.step), self.trace
        before = Snapshot(trace, self.step.number - 1)
        is_told = "ir" not in trace.header.missing
        if self.step.outcome == "applied" and is_told and not trace.changes_ir(self.step.span):
            yield field("effect", Span("it claims success, and no op changed", "warning"))
        for each in work.replaced[:_SHOWN]:
            old = Link("node", each.op)
            is_own = each.op == self.step.op and self.step.kind != "rewrite"
            values = new_values(each)
            if not is_own:
                verb = "replaced" if values else "erased"
                yield field(verb, self.index.wording.line(before, each.op), link=old)
            elif not values:
                yield field("erased", op_link(trace, each.op))
            owners = dict.fromkeys(map(trace.owner, values))
            news = (self._definition(owner, values) for owner in islice(owners, _SHOWN))
            yield from fields("becomes" if is_own else "with", news)
        yield from self._effects(replace(work, replaced=work.replaced[_SHOWN:]))

    def _definition(self, owner: int, values: ev.Ids) -> Line:
        if self.trace.is_block(owner):
            own = tuple(each for each in values if self.trace.owner(each) == owner)
            return line(typed(self.snapshot, own), muted("  a block's argument"))
        return line(self.index.wording.line(self.snapshot, owner), link=Link("node", owner))

    def _maker(self) -> Iterator[Line]:
        step = self.step
        birth = self.trace.birth(step.op) if step.op else 0
        if birth and birth != self.trace.parent_of(step.number):
            maker = Step(self.trace, birth)
            name = Span(maker.detail if maker.pattern else maker.kind, "pattern")
            frame = maker_frame(self.trace, step.op)
            place = [muted(", "), *frame_spans(frame)] if frame else []
            yield field("made by", name, muted(" at "), step_link(birth), place)

    def _verdict(self) -> Iterator[Line]:
        step = self.step
        rule = [line(step.detail)] if step.detail else not_captured(self.trace, "verdicts")
        yield from fields("rule", rule)
        yield from self._op()
        yield from self._maker()
        if step.outcome in ("illegal", "no-rule", "unknown"):
            none = [remark("no pattern was tried on this op")]
            yield from fields("tried", list(self._candidates()) or none)

    def _commit(self) -> Iterator[Line]:
        trace, number = self.trace, self.step.number
        yield field("meaning", "users get the new values, and the replaced ops are erased")
        made = trace.count(ev.Cast, self.step.own)
        if "casts" not in trace.header.missing:
            yield field("made", counted(made, "source cast"), muted(" for users of an old type"))
        yield field("to settle", counted(trace.casts.count(number), "cast"))

    def _cast(self) -> Iterator[Line]:
        yield from self._op()
        if self.step.outcome in _CAST_OUTCOMES:
            yield field("meaning", _CAST_OUTCOMES[self.step.outcome])
        yield from self._effects(work_of(self.step, EVENTS_READ))

    def _attempt(self) -> Iterator[Line]:
        step, work = self.step, work_of(self.step, EVENTS_READ)
        if step.kind == "rollback" and (parent := step.parent) and parent.kind != "pass":
            yield field("undoes", self.index.outline.line(parent.number).spans, link=_at(parent))
        elif step.kind in ("pattern", "fold"):
            yield from self._op()
        if step.kind == "pattern":
            yield from fields("operands", self._operands(work))
            answers = list(self._answers(work))
            yield from fields("types", answers or not_captured(self.trace, "types"))
        yield from self._effects(work)
        for signature in work.signatures:
            yield from signature_lines(self.index, signature, self.snapshot)
        if step.kind in ("pattern", "fold"):
            yield from fields("others", self._candidates())

    def _operands(self, work: Work) -> Iterator[Line]:
        step = self.step
        operands = Snapshot(self.trace, step.number - 1).operands(step.op) if step.op else ()
        if work.remapped is None:
            yield from (line(typed(self.snapshot, (each,))) for each in operands)
            return
        for old, new in zip(operands, work.remapped, strict=False):
            if new == (old,):
                yield line(typed(self.snapshot, new), muted("  as it is"))
            else:
                yield line(value_link(self.trace, old), ARROW, typed(self.snapshot, new))

    def _effects(self, work: Work) -> Iterator[Line]:
        trace = self.trace
        if work.created:
            yield field("created", self._names(work.created))
        yield from fields("replaced", map(self._replacement, work.replaced[:_NAMED]))
        if len(work.replaced) > _NAMED:
            yield field("", muted(f"and {len(work.replaced) - _NAMED} more"))
        if work.modified:
            yield field("modified", self._names(list(work.modified)))
        if work.moves:
            yield field("moved", counted(work.moves, "run") + " of ops or blocks")
        if work.erased:
            is_undoing = trace.undone_at(trace.birth(work.erased[0])) == self.step.number
            yield field("took back" if is_undoing else "erased", self._names(work.erased))
        if work.unreported:
            changes = counted(work.unreported, "change")
            yield field("unseen", Span(f"{changes} made without the rewriter's notice", "warning"))
        if work.unread:
            yield field("", muted(f"and {work.unread:,} more events"))

    def _replacement(self, event: ev.Replace) -> Line:
        values = new_values(event)
        new = [muted(" with "), *value_links(self.trace, values)] if values else []
        return line(op_link(self.trace, event.op), new)

    def _names(self, nodes: list[int]) -> list[Span]:
        """Runs of like ops are counted."""

        def name(node: int) -> str:
            is_cast = self.trace.is_cast(node)
            return "cast" if is_cast else self.trace.op_name(node) or self.trace.block_name(node)

        runs = [(key, list(run)) for key, run in groupby(nodes, name)]
        named = [
            [Span(key, "op", Link("node", run[0])), muted(f" ×{len(run)}" * (len(run) > 1))]
            for key, run in runs[:_NAMED]
        ]
        rest = sum(len(run) for _, run in runs[_NAMED:])
        return [*joined(named), muted(f" and {rest} more" * bool(rest))]

    def _candidates(self) -> Iterator[Line]:
        for (name, benefit, step), count in like_candidates(self.step):
            about = [
                Span(name, "pattern"),
                muted(f" ×{count}" * (count > 1)),
                muted(f" (benefit {benefit})" * (benefit not in (None, 1))),
            ]
            if step is None:
                yield line(muted("· "), about, muted("  not tried"))
            else:
                sign, word = outcome_spans(step.outcome)
                reason = muted(f": {step.reason}" if step.reason else "")
                at = [muted(" from " if count > 1 else " at "), step_link(step.number)]
                yield line(sign, about, "  ", word, at, reason, link=_at(step))

    def _source(self) -> Iterator[Line]:
        pattern = self.step.pattern
        if pattern and pattern.full_name and pattern.full_name != pattern.name:
            yield field("full name", muted(pattern.full_name))
        yield from code_lines(self.index.code_files, self.step)

    def _answers(self, work: Work) -> Iterator[Line]:
        for answer in work.types:
            frame = frame_at(self.trace, answer.site) if answer.to != (answer.type,) else None
            place = [muted("  by "), *frame_spans(frame)] if frame else []
            yield line(answer_spans(self.trace, answer), place)


def _at(step: Step) -> Link:
    return Link("step", step.number)


_CAST_OUTCOMES = {
    "cancelled": "it and another cast undo each other, so users get the value from before both",
    "unused": "nothing but other casts uses it, so it is erased",
    "materialized": "the type converter built real ops in its place",
    "stayed": "it is still needed, and stays in the IR for a later pass",
    "failed": "it is still needed, and nothing could be built in its place",
}
