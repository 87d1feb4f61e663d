"""A lesson as an entry of a picker."""

from __future__ import annotations

import textwrap
from functools import partial

from rewritedbg.lessons.actions import ANSWERS, LESSON_ACTIONS
from rewritedbg.lessons.course import Course
from rewritedbg.lessons.session import LessonSession
from rewritedbg.session.menu import Choice


def choice_of(course: Course) -> Choice:
    session = partial(LessonSession, course=course, actions=LESSON_ACTIONS, answers=ANSWERS)
    script = course.lesson.script
    description = "✓ " * course.is_solved + script.title
    preview = textwrap.fill(script.summary, 72, initial_indent="// ", subsequent_indent="// ")
    return Choice("Lessons", course.lesson.name, description, course.tour(), session, preview)
