"""Holds what a lesson says against what a run did."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rewritedbg.lessons.format import Anchor, Exercise, Facts, Goal, Question
from rewritedbg.lessons.lesson import Lesson
from rewritedbg.report.ir_text import label_text, op_line
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.attempt import work_of

Checklist = list[tuple[str, bool | None]]
"""Each goal, and whether a run meets it; `None` if the run failed, and so cannot show that."""


class Stop(NamedTuple):
    """A page, found in a run."""

    step: int
    revealed: int = 0
    answer: int = 0
    """For a question, the place of the option that the run bears out."""


def stops_of(lesson: Lesson, trace: Trace) -> list[Stop]:
    """Raises `UserError` at a page that does not fit the run."""
    stops = []
    for number, page in enumerate(lesson.script.pages):
        key = f"page[{number}]"
        step = found(lesson, f"{key}.at", trace, page.at)
        stops.append(
            _asked(lesson, key, trace, page.question, step) if page.question else Stop(step)
        )
    return stops


def _asked(lesson: Lesson, key: str, trace: Trace, question: Question, step: int) -> Stop:
    revealed = Step(trace, found(lesson, f"{key}.question.see", trace, question.see, step))
    true = [at for at, each in enumerate(question.options) if holds(each.facts, revealed)]
    if len(true) != 1:
        which = f"options {' and '.join(str(at + 1) for at in true)} do" if true else "none does"
        seen = " ".join(filter(None, [revealed.kind, revealed.op_name, revealed.outcome]))
        message = f"exactly one must hold at step {revealed.number} ({seen}), but {which}"
        raise lesson.error(f"{key}.question.options", message)
    return Stop(step, revealed.number, true[0])


def found(lesson: Lesson, key: str, trace: Trace, anchor: Anchor, after: int = 0) -> int:
    """The anchor's step. Raises `UserError` at `key` if there is none."""
    if number := anchored(anchor, trace, after):
        return number
    count = sum(1 for _ in _steps_with(anchor, trace, after))
    fitting = f"only {count} of the run's steps fit" if count else "no step of the run fits"
    raise lesson.error(key, fitting + f" after step {after}" * bool(after))


def anchored(anchor: Anchor, trace: Trace, after: int = 0) -> int | None:
    fitting = enumerate(_steps_with(anchor, trace, after), 1)
    return next((number for count, number in fitting if count == anchor.nth), None)


def _steps_with(facts: Facts, trace: Trace, after: int = 0) -> Iterator[int]:
    return (each for each in range(after + 1, len(trace) + 1) if holds(facts, Step(trace, each)))


def checklist(exercise: Exercise, trace: Trace) -> Checklist:
    succeeded = bool(len(trace) and trace.end and trace.end.status == "succeeded")
    goals = [(each.say, _is_met(each, trace) if succeeded else None) for each in exercise.goals]
    return [("The run succeeds", succeeded), *goals]


def all_met(goals: Checklist) -> bool:
    return all(is_met for _, is_met in goals)


def _is_met(goal: Goal, trace: Trace) -> bool:
    return (
        (goal.end is None or holds(goal.end, Step(trace, len(trace))))
        and (goal.somewhere is None or any(_steps_with(goal.somewhere, trace)))
        and (goal.nowhere is None or not any(_steps_with(goal.nowhere, trace)))
    )


def holds(facts: Facts, step: Step) -> bool:
    """The cheap facts are asked first."""
    if facts.kind not in (None, step.kind) or facts.outcome not in (None, step.outcome):
        return False
    within = step.enclosing_pass
    return (
        _among(facts.op, [step.op_name])
        and _among(facts.pattern, [step.detail] if step.pattern else [])
        and _among(facts.within, [within.detail] if within else [])
        and _work_fits(facts, step)
        and _ir_fits(facts, Snapshot(step.trace, step.number))
    )


def _work_fits(facts: Facts, step: Step) -> bool:
    if (facts.operands, facts.signature, facts.creates, facts.cast, facts.casts) == (None,) * 5:
        return True
    work, snapshot = work_of(step), Snapshot(step.trace, step.number)

    def types(values: ev.Ids) -> str:
        return ", ".join(map(snapshot.type_of, values))

    casts: list[str] = [each.kind for each in step.events(ev.Cast)]
    given = [] if work.remapped is None else [types(sum(work.remapped, ()))]
    return (
        _among(facts.operands, given)
        and _among(facts.signature, [types(snapshot.arguments(s.new)) for s in work.signatures])
        and _among(facts.creates, list(map(step.trace.op_name, work.created)))
        and _among(facts.cast, casts or ["none"])
        and facts.casts in (None, len(casts))
    )


def _ir_fits(facts: Facts, snapshot: Snapshot) -> bool:
    if not (facts.ir or facts.no_ir):
        return True
    lines = list(_ir_lines(snapshot))
    return all(_among(f"*{each}*", lines) for each in facts.ir) and not any(
        _among(f"*{each}*", lines) for each in facts.no_ir
    )


def _ir_lines(snapshot: Snapshot) -> Iterator[str]:
    for op in snapshot.walk(snapshot.root) if snapshot.root else ():
        yield op_line(snapshot, op)
        nodes = (node for region in snapshot.op(op).regions for node in snapshot.contents(region))
        yield from (label_text(snapshot, node) for node in nodes if snapshot.is_block(node))


def _among(wanted: str | None, texts: list[str]) -> bool:
    if wanted is None:
        return True
    expression = re.compile(".*".join(map(re.escape, re.split(r"\*+", wanted))))
    return any(map(expression.fullmatch, texts))
