"""What a learner can do besides debugging."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from rewritedbg.errors import UserError
from rewritedbg.tui.actions import ACTIONS, Action, outside
from rewritedbg.tui.lessons import guide
from rewritedbg.tui.lessons.editor import Editor
from rewritedbg.tui.lessons.format import Exercise
from rewritedbg.tui.lessons.workspace import Workspace
from rewritedbg.tui.screens.dialogs import Listing, error_lines
from rewritedbg.views.attempt import nearest_attempt
from rewritedbg.views.lines import Span, muted

if TYPE_CHECKING:
    from rewritedbg.tui.lessons.screen import LessonScreen
    from rewritedbg.tui.screens.debugger import DebuggerScreen

_Does = Callable[["LessonScreen"], object]
_LEFT_OUT = ("edit_source", "edit_pattern", "rerun", "disable", "enable", "advise", "return")
"""They would edit the lesson's own files or change its run, or their key is taken."""


def _in_exercise(does: Callable[[LessonScreen, Exercise, Workspace], object]) -> _Does:
    def run(screen: LessonScreen) -> None:
        if screen.exercise:
            does(screen, screen.exercise, Workspace(screen.course.lesson, screen.exercise))
        else:
            screen.say(muted("That is for the exercise, which comes after the last page."))

    return run


def _line_at_step(screen: LessonScreen, workspace: Workspace) -> int:
    step = nearest_attempt(screen.cursor.current)
    pattern = step.pattern if step else None
    return pattern.line if pattern and pattern.file == str(workspace.path) else 1


@_in_exercise
def _edit_here(screen: LessonScreen, exercise: Exercise, workspace: Workspace) -> None:
    editor = Editor(workspace, _line_at_step(screen, workspace))
    screen.app.push_screen(editor, lambda is_changed: screen.check() if is_changed else None)


@_in_exercise
def _edit_outside(screen: LessonScreen, exercise: Exercise, workspace: Workspace) -> None:
    before = workspace.read()
    outside.edit(screen, str(workspace.path), _line_at_step(screen, workspace))
    if workspace.read() != before:
        screen.check()


@_in_exercise
def _check(screen: LessonScreen, exercise: Exercise, workspace: Workspace) -> None:
    screen.check()


@_in_exercise
def _hint(screen: LessonScreen, exercise: Exercise, workspace: Workspace) -> None:
    screen.app.push_screen(Listing("Hint", guide.hint_lines(exercise, workspace.path)), screen.go)


@_in_exercise
def _solution(screen: LessonScreen, exercise: Exercise, workspace: Workspace) -> None:
    lesson = screen.course.lesson
    lines = guide.solution_lines(lesson.broken(exercise), lesson.solved(exercise))
    screen.app.push_screen(Listing("A solution", lines))


@_in_exercise
def _start_over(screen: LessonScreen, exercise: Exercise, workspace: Workspace) -> None:
    kept = workspace.start_over()
    screen.check(
        Span(f"Started over; your version is kept beside it as {kept.name}.") if kept else None
    )


def _lowering(screen: LessonScreen) -> None:
    screen.app.push_screen(Listing("The lowering", screen.code_lines()))


def _action(name: str, keys: str, title: str, does: _Does) -> Action:
    def run(screen: DebuggerScreen) -> None:
        try:
            does(cast("LessonScreen", screen))
        except UserError as error:
            screen.app.push_screen(Listing("That did not work", error_lines(error)))

    return Action(name, tuple(keys.split()), "Lesson", title, run)


def _answer(screen: LessonScreen, option: int) -> None:
    screen.answer(option)


OWN_ACTIONS = [
    _action("next_page", "space", "Next page", lambda screen: screen.go_on()),
    _action("previous_page", "backspace", "Previous page", lambda screen: screen.go_back()),
    _action("lowering", "L", "Read the lowering's code", _lowering),
    _action("guide", "G", "Hide or show the guide", lambda screen: screen.toggle_guide()),
    _action("edit_here", "e", "Edit the exercise here", _edit_here),
    _action("edit_outside", "E", "Edit the exercise in $EDITOR", _edit_outside),
    _action("check", "r", "Run the exercise and check it", _check),
    _action("hint", "h", "A hint for the exercise", _hint),
    _action("solution", "H", "A solution of the exercise", _solution),
    _action("start_over", "R", "Start the exercise over", _start_over),
]
ANSWERS = [
    _action(f"answer_{n}", str(n), f"Answer {n}", partial(_answer, option=n - 1))
    for n in range(1, 10)
]
LESSON_ACTIONS = [*OWN_ACTIONS, *(each for each in ACTIONS if each.name not in _LEFT_OUT)]
