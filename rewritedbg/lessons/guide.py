"""What the guide pane says."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from rewritedbg.lessons.facts import Checklist, all_met
from rewritedbg.lessons.format import Exercise, Page, Question
from rewritedbg.lessons.lesson import Lesson
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.lines import BLANK, Line, Link, Span, Tone, heading, line, muted
from rewritedbg.views.syntax import code_spans

_MARKS = {True: Span("✓ ", "good"), False: Span("✗ ", "bad"), None: muted("· ")}
_TONES: dict[str, Tone] = {"+": "added", "-": "removed"}


def prose(text: str, *lead: Span) -> Iterator[Line]:
    """Paragraphs are refilled. What stands between backticks is shown as code."""
    for number, paragraph in enumerate(re.split(r"\n\s*\n", text.strip())):
        yield line(() if number else lead, _spans(paragraph), hang=0)


def _spans(text: str) -> list[Span]:
    parts = re.split(r"`([^`]+)`", " ".join(text.split()))
    return [Span(part, "op" if at % 2 else "") for at, part in enumerate(parts)]


def question_lines(question: Question) -> Iterator[Line]:
    yield from prose(question.ask, Span("Predict. ", "warning"))
    for number, option in enumerate(question.options, 1):
        link = Link("action", name=f"answer_{number}")
        yield line(Span(f" {number} ", "key"), " ", _spans(option.say), link=link, hang=4)


def page_lines(page: Page, answer: int, given: int | None) -> Iterator[Line]:
    """`given` is the learner's answer to its question, or `None` if that was passed over."""
    if page.question:
        right = _spans(page.question.options[answer].say)
        if given is not None and given != answer:
            wrong = page.question.options[given]
            why_not = _spans(wrong.why_not or f"It is not: {wrong.say}")
            yield line(Span("✗ No. ", "bad"), why_not, hang=2)
        lead = Span("✓ Right: ", "good") if given == answer else Span("The answer: ", "strong")
        yield line(lead, right, hang=2)
    yield from prose(page.text)


def exercise_lines(exercise: Exercise, goals: Checklist) -> Iterator[Line]:
    if all_met(goals):
        yield from prose(exercise.done, Span("✓ Mended. ", "good"))
    else:
        yield from prose(exercise.text, Span("Mend it. ", "warning"))
    for say, is_met in goals:
        yield line(_MARKS[is_met], _spans(say), hang=2)


def complaint_lines(trace: Trace) -> Iterator[Line]:
    """The run's first error, which is all that a compiler would say."""
    errors = (each.message for each in trace.each(ev.Diagnostic) if each.severity == "error")
    for message in islice(chain(errors, (each.message for each in trace.each(ev.Crash))), 1):
        yield line(Span("error: ", "bad"), muted(message), hang=2)


def hint_lines(exercise: Exercise, copy: Path) -> list[Line]:
    solution = Link("action", name="solution")
    return [
        *prose(exercise.hint),
        BLANK,
        line(Span("Show a solution", "link"), link=solution),
        BLANK,
        line(muted(f"Your copy is {copy}"), hang=2),
    ]


def code_lines(code: str) -> Iterator[Line]:
    rows = code.rstrip("\n").expandtabs(4).split("\n")
    width = len(str(len(rows)))
    for number, text in enumerate(rows, 1):
        yield line(Span(f"{number:>{width}} ", "faint"), code_spans(".py", text), hang=width + 9)


def solution_lines(lesson: Lesson, exercise: Exercise) -> Iterator[Line]:
    yield from _changes(".py", lesson.broken(exercise), lesson.solved(exercise))
    if exercise.run.twin:
        yield from (BLANK, heading("The same in C++"))
        yield from _changes(".cpp", lesson.read(exercise.run.twin), lesson.solved_twin(exercise))


def _changes(suffix: str, broken: str, solved: str) -> Iterator[Line]:
    rows = list(difflib.unified_diff(broken.split("\n"), solved.split("\n"), n=2, lineterm=""))
    for row in rows[3:]:
        if row.startswith("@@"):
            yield line(muted("…"))
        else:
            sign, code = row[:1], code_spans(suffix, row[1:])
            yield line(sign, " ", code, tone=_TONES.get(sign, ""), hang=10)
