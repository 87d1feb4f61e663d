"""Gives lessons the means to run."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from pathlib import Path

from rewritedbg.cli.debugging import run_of, sample_menu
from rewritedbg.errors import UserError
from rewritedbg.lessons.course import Course
from rewritedbg.lessons.lesson import Lesson, bundled, find_lesson
from rewritedbg.lessons.menu import choice_of
from rewritedbg.record.source import Source
from rewritedbg.session.menu import Menu
from rewritedbg.session.runs import Run


def _run(input: Path, passes: tuple[str, ...], patterns: Path | None) -> Run:
    return run_of(Source(str(input), passes, patterns=(str(patterns),) if patterns else ()))


def course_of(lesson: Lesson) -> Course:
    return Course(lesson, _run)


def trusted_course(name: str, trust: bool, again: Sequence[str]) -> Course:
    """A stranger's Python runs only with `trust`. `again` is the arguments that would give it."""
    lesson = find_lesson(name)
    if lesson.python_files and not (lesson.is_bundled or trust):
        files = " and ".join(map(str, lesson.python_files))
        raise UserError(
            f"this lesson is not bundled, and taking it runs {files} with your rights\n"
            f"note: if you trust that code: {shlex.join(['rewritedbg', *again])}"
        )
    return course_of(lesson)


def lesson_menu() -> Menu:
    choices = [choice_of(course_of(each), number) for number, each in enumerate(bundled(), 1)]
    return Menu("lessons on conversion and rewriting, best taken in order", choices)


def start_menu() -> Menu:
    """Lessons, then samples."""
    samples = sample_menu()
    return Menu(samples.title, [*lesson_menu().choices, *samples.choices])
