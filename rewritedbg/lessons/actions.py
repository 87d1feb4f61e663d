"""What a learner can do besides debugging."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import cast

from rewritedbg.errors import UserError
from rewritedbg.lessons import guide
from rewritedbg.lessons.format import Exercise
from rewritedbg.lessons.session import LessonSession
from rewritedbg.lessons.workspace import Workspace
from rewritedbg.session.actions import ACTIONS
from rewritedbg.session.session import Action, Session
from rewritedbg.views.attempt import nearest_attempt
from rewritedbg.views.errors import error_lines
from rewritedbg.views.lines import Span, muted

_Does = Callable[[LessonSession], object]
_LEFT_OUT = {"Change and run again", "return", "cases", "failed_case", "reproduce"}
"""Actions, or groups of them, that would edit the lesson's files or change its run, or whose key
is taken."""


def _in_exercise(does: Callable[[LessonSession, Exercise, Workspace], object]) -> _Does:
    def run(session: LessonSession) -> None:
        if session.exercise:
            does(session, session.exercise, Workspace(session.course.lesson, session.exercise))
        else:
            session.say(muted("That is for the exercise, which comes after the last page."))

    return run


def _line_at_step(session: LessonSession, workspace: Workspace) -> int:
    step = nearest_attempt(session.cursor.current)
    pattern = step.pattern if step else None
    return pattern.line if pattern and pattern.file == str(workspace.path) else 1


@_in_exercise
def _edit_here(session: LessonSession, exercise: Exercise, workspace: Workspace) -> None:
    session.display.edit_here(workspace, _line_at_step(session, workspace), session.check)


@_in_exercise
def _edit_outside(session: LessonSession, exercise: Exercise, workspace: Workspace) -> None:
    before = workspace.read()
    session.edit(str(workspace.path), _line_at_step(session, workspace))
    if workspace.read() != before:
        session.check()


@_in_exercise
def _check(session: LessonSession, exercise: Exercise, workspace: Workspace) -> None:
    session.check()


@_in_exercise
def _hint(session: LessonSession, exercise: Exercise, workspace: Workspace) -> None:
    session.display.offer("Hint", guide.hint_lines(exercise, workspace.path))


@_in_exercise
def _solution(session: LessonSession, exercise: Exercise, workspace: Workspace) -> None:
    session.display.offer("A solution", guide.solution_lines(session.course.lesson, exercise))


def _start_over(session: LessonSession) -> None:
    if not session.exercise:
        session.start_over()
        return
    kept = Workspace(session.course.lesson, session.exercise).start_over()
    session.check(
        Span(f"Started over; your version is kept beside it as {kept.name}.") if kept else None
    )


def _lowering(session: LessonSession) -> None:
    session.display.offer("The lowering", session.code_lines())


def _twin(session: LessonSession) -> None:
    if session.has_twin:
        session.display.offer("The same in C++", session.twin_lines())
    else:
        session.say(muted("This lesson has no C++ to show."))


def _action(name: str, keys: str, title: str, does: _Does) -> Action:
    def run(session: Session) -> None:
        try:
            does(cast("LessonSession", session))
        except UserError as error:
            session.display.offer("That did not work", error_lines(error))

    return Action(name, tuple(keys.split()), "Lesson", title, run)


def _answer(session: LessonSession, option: int) -> None:
    session.answer(option)


OWN_ACTIONS = [
    _action("next_page", "space", "Next page", lambda session: session.go_on()),
    _action("previous_page", "backspace", "Previous page", lambda session: session.go_back()),
    _action("lowering", "L", "Read the lowering's code", _lowering),
    _action("twin", "K", "Read the same in C++", _twin),
    Action("guide", ("G",), "Lesson", "Hide or show the guide", None),
    _action("edit_here", "e", "Edit the exercise here", _edit_here),
    _action("edit_outside", "E", "Edit the exercise in $EDITOR", _edit_outside),
    _action("check", "r", "Run the exercise and check it", _check),
    _action("hint", "h", "A hint for the exercise", _hint),
    _action("solution", "H", "A solution of the exercise", _solution),
    _action("start_over", "R", "Start the pages, or the exercise, over", _start_over),
]
ANSWERS = [
    _action(f"answer_{n}", str(n), f"Answer {n}", partial(_answer, option=n - 1))
    for n in range(1, 10)
]
LESSON_ACTIONS = [*OWN_ACTIONS, *(a for a in ACTIONS if _LEFT_OUT.isdisjoint((a.name, a.group)))]
