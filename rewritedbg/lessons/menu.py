"""A lesson as an entry of a picker."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from rewritedbg.lessons import guide
from rewritedbg.lessons.actions import ANSWERS, LESSON_ACTIONS
from rewritedbg.lessons.bookmark import Bookmark
from rewritedbg.lessons.course import Course
from rewritedbg.lessons.session import LessonSession
from rewritedbg.session.menu import Choice
from rewritedbg.text import counted
from rewritedbg.views.lines import BLANK, Line, remark


def choice_of(course: Course, number: int = 0) -> Choice:
    lesson = course.lesson
    session = partial(
        LessonSession,
        course=course,
        actions=LESSON_ACTIONS,
        answers=ANSWERS,
        bookmark=Bookmark(lesson),
    )
    return Choice(
        "Lessons",
        lesson.name,
        lesson.script.title,
        course.tour(),
        session,
        about=list(_about(course)),
        number=number,
        progress=partial(progress_of, course),
    )


def progress_of(course: Course) -> str:
    """How far the learner has come; nothing if they have not begun."""
    pages, place = len(course.lesson.script.pages), Bookmark(course.lesson).read()
    if course.is_solved or place.was_finished:
        return "✓"
    if place.page == pages:
        return "at the exercise"
    return f"at page {place.page + 1} of {pages}" if place.page or place.given else ""


def _about(course: Course) -> Iterator[Line]:
    script = course.lesson.script
    questions = sum(1 for each in script.pages if each.question)
    parts = [counted(len(script.pages), "page"), counted(questions, "question")]
    yield from guide.prose(script.summary)
    yield BLANK
    yield remark(", ".join(parts) + ", and a lowering to mend" * bool(script.exercise))
