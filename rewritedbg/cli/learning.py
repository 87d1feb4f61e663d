"""Gives lessons the means to run."""

from __future__ import annotations

from pathlib import Path

from rewritedbg.cli.debugging import run_of, sample_menu
from rewritedbg.lessons.course import Course
from rewritedbg.lessons.lesson import Lesson, bundled
from rewritedbg.lessons.menu import choice_of
from rewritedbg.record.source import Source
from rewritedbg.session.menu import Menu
from rewritedbg.session.runs import Run


def _run(input: Path, passes: tuple[str, ...], patterns: Path | None) -> Run:
    return run_of(Source(str(input), passes, patterns=(str(patterns),) if patterns else ()))


def course_of(lesson: Lesson) -> Course:
    return Course(lesson, _run)


def lesson_menu() -> Menu:
    choices = [choice_of(course_of(each)) for each in bundled()]
    return Menu("lessons on conversion and rewriting, best taken in order", choices)


def start_menu() -> Menu:
    """Samples, then lessons."""
    samples = sample_menu()
    return Menu(samples.title, [*samples.choices, *lesson_menu().choices])
