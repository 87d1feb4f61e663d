"""A lesson as one learner is taking it: the page, the answers and the exercise."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, cast

from rewritedbg.errors import UserError
from rewritedbg.lessons import guide
from rewritedbg.lessons.bookmark import Bookmark, Place
from rewritedbg.lessons.course import Course
from rewritedbg.lessons.facts import Checklist, all_met, anchored, checklist, stops_of
from rewritedbg.lessons.format import Exercise, Look, Question
from rewritedbg.lessons.twins import Twins
from rewritedbg.lessons.workspace import Workspace
from rewritedbg.session.display import Display
from rewritedbg.session.runs import Opened, Progress
from rewritedbg.session.session import Action, Session
from rewritedbg.views.attempt import nearest_attempt
from rewritedbg.views.errors import error_lines
from rewritedbg.views.lines import BLANK, Line, Link, Span, line, muted, remark
from rewritedbg.views.panes import PATTERN, ListView


class LessonDisplay(Display, Protocol):
    def show_page(self) -> None: ...

    def edit_here(self, workspace: Workspace, at_line: int, changed: Callable[[], object]) -> None:
        """Let the learner edit their copy."""


class LessonSession(Session):
    display: LessonDisplay

    def __init__(
        self,
        opened: Opened,
        course: Course,
        actions: Sequence[Action],
        answers: Sequence[Action],
        bookmark: Bookmark | None = None,
    ) -> None:
        """The `answers` are actions too, which the help and the palette leave out."""
        super().__init__(opened, actions)
        self.course, self._script, self._tour = course, course.lesson.script, opened
        self._answers, self._stops = answers, stops_of(course.lesson, opened.index.trace)
        self._bookmark, self._kept = bookmark, bookmark.read() if bookmark else Place()
        self.page, self._given = 0, dict(self._kept.given)
        self._veiled_step: int | None = None
        """Where the learner stands with something to find out."""
        self._goals: Checklist = []
        self._problem: UserError | None = None
        """Why the learner's file did not run."""

    def start(self, display: Display) -> None:
        self.display = cast("LessonDisplay", display)
        page = self._kept.page
        self.page = min(page, len(self._stops) - 1)  # The exercise has yet to be run.
        self._show_page()
        if page > self.page:
            self.check()
        elif page or self._given:
            self.say(muted("You left off here. "), Span("R", "key"), muted(" starts over."))

    @property
    def exercise(self) -> Exercise | None:
        """Once the learner has come to it."""
        return self._script.exercise if self.page == len(self._stops) else None

    @property
    def open_question(self) -> Question | None:
        is_open = not self.exercise and self.page not in self._given
        return self._script.pages[self.page].question if is_open else None

    @property
    def is_mended(self) -> bool:
        return not self._problem and all_met(self._goals)

    # Turning pages

    def go_on(self) -> None:
        if self.open_question:
            self.answer(None)
        elif self.page + 1 < len(self._stops) + bool(self._script.exercise):
            self._turn_to(self.page + 1)
        elif self.exercise and not self.is_mended:
            self.say(muted("This is the last page: "), Span("e", "key"), muted(" edits the file."))
        else:
            self.say(muted("The lesson is over. "), Span("q", "key"), muted(" quits."))
            self._keep(Place(was_finished=True))
            self.display.leave()

    def go_back(self) -> None:
        if self.page:
            self._turn_to(self.page - 1)
        else:
            self.say(muted("This is the first page."))

    def answer(self, option: int | None) -> None:
        question = self.open_question
        if question and (option or 0) < len(question.options):
            self._given[self.page] = option
            self._turn_to(self.page)
        else:
            self.say(muted("There is no such answer." if question else "No question is open."))

    def start_over(self) -> None:
        self._given.clear()
        self._turn_to(0)

    def _turn_to(self, page: int) -> None:
        if page == len(self._stops):
            self.check()
        else:
            self.page, self._problem = page, None
            self._show_page()
            self._keep_place()

    def _show_page(self) -> None:
        stop = self._stops[self.page]
        step = stop.revealed if self.page in self._given else stop.step
        self._show(self._tour, step, is_veiled=bool(self.open_question))

    def _keep_place(self) -> None:
        self._keep(Place(self.page, dict(self._given), self._kept.was_finished))

    def _keep(self, place: Place) -> None:
        """A lesson can be taken where nothing can be saved."""
        if self._bookmark and place != self._kept:
            try:
                self._bookmark.write(place)
                self._kept = place
            except UserError as error:
                self._bookmark = None
                self.say(Span(f"Your page will not be remembered: {error}", "warning"))

    def check(self, message: Span | None = None) -> None:
        """Run the learner's copy of the exercise, and show how it went."""
        exercise = self._script.exercise
        assert exercise

        def job(progress: Progress) -> tuple[Opened, Checklist]:
            workspace = Workspace(self.course.lesson, exercise)
            workspace.prepare()
            opened = Opened.of(self.course.attempt(exercise, workspace.path), progress)
            goals = checklist(exercise, opened.index.trace)
            if all_met(goals):
                workspace.mark_solved()
            return opened, goals

        def done(result: tuple[Opened, Checklist] | UserError | None) -> None:
            was_here, self.page = bool(self.exercise), len(self._stops)
            if not isinstance(result, tuple):
                self._problem = result or UserError("the run was stopped")
                self._show(self.opened, self.cursor.step)
            else:
                self._problem, (opened, self._goals) = None, result
                self._show_exercise(exercise, opened)
                if message or (was_here and not self.is_mended):
                    self.say(message or Span("It ran, and is not mended yet.", "warning"))
            self._keep_place()

        self.display.wait("Running your lowering", job, done)

    def _show_exercise(self, exercise: Exercise, opened: Opened) -> None:
        """Never at the root cause, which is the learner's to find."""
        trace = opened.index.trace
        if self.is_mended:
            self._show(opened, len(trace))
        elif step := exercise.at and anchored(exercise.at, trace):
            self._show(opened, step)
        else:
            self._show(opened, 0, is_veiled=True)

    def _show(self, opened: Opened, step: int, is_veiled: bool = False) -> None:
        cursor = self.cursor_in(opened, step)
        self._veiled_step = cursor.step if is_veiled else None
        if opened is self.opened:
            cursor.hide(self.cursor.hidden)
            cursor.breakpoints = self.cursor.breakpoints
        self.view = "held"
        self.adopt(opened, cursor)
        self.display.show_page()

    # What is shown

    @property
    def is_veiled(self) -> bool:
        """Steps, fates and the run's status would give an answer away. Stepping on is a peek."""
        return self.cursor.step == self._veiled_step or bool(self._problem)

    @property
    def look(self) -> Look:
        """The pane that the guide speaks of."""
        return "pattern" if self.exercise else self._script.pages[self.page].look

    @property
    def page_name(self) -> str:
        return "exercise" if self.exercise else f"{self.page + 1}/{len(self._stops)}"

    def title(self) -> tuple[Line, Line]:
        left, right = super().title()
        return left, line(Span(f"step {self.cursor.step}", "strong")) if self.is_veiled else right

    def lines(self, pane: ListView) -> Iterator[Line]:
        if pane is PATTERN and self.is_veiled:
            yield from self.code_lines()
            return
        yield from super().lines(pane)
        name = self._pattern_name if pane is PATTERN else ""
        if twin := name and list(self._twins.lines_of(name)):
            title = line(
                Span("In C++", "heading"), Span("  K", "key"), link=Link("action", 0, "twin")
            )
            yield from (BLANK, title, *twin)

    @property
    def has_twin(self) -> bool:
        return bool((self.exercise or self._script).run.twin)

    def twin_lines(self) -> Iterator[Line]:
        return self._twins.lines(first="" if self.is_veiled else self._pattern_name)

    @property
    def _pattern_name(self) -> str:
        attempt = nearest_attempt(self.cursor.current)
        return attempt.detail if attempt else ""

    @property
    def _twins(self) -> Twins:
        """In the exercise, of the file as it was given; once that is mended, of the solution."""
        lesson, exercise = self.course.lesson, self.exercise
        try:
            if exercise and self.is_mended:
                return Twins(lesson.solved(exercise), lesson.solved_twin(exercise))
            return lesson.twins(exercise.run if exercise else self._script.run)
        except UserError:  # Its files have changed since it was opened.
            return Twins("", "")

    def code_lines(self) -> Iterator[Line]:
        lesson, setup = self.course.lesson, self._script.run
        try:
            if self.exercise:
                yield from guide.code_lines(Workspace(lesson, self.exercise).read())
            elif setup.patterns:
                yield from guide.code_lines(lesson.read(setup.patterns))
            else:
                command = " ".join(setup.passes or self.trace.header.command).removeprefix("-- ")
                yield remark(f"This lesson has no code of its own. It shows a run of {command}")
        except UserError as error:
            yield from error_lines(error)

    def guide_lines(self) -> Iterable[Line]:
        if self._problem:
            return [line(Span("It does not run.", "bad")), *error_lines(self._problem)]
        if self.exercise:
            task = guide.exercise_lines(self.exercise, self._goals)
            return [*task, *guide.complaint_lines(self.trace)]
        if question := self.open_question:
            return guide.question_lines(question)
        page, stop = self._script.pages[self.page], self._stops[self.page]
        return guide.page_lines(page, stop.answer, self._given.get(self.page))

    # The lesson's own files are never opened in an editor.

    def go(self, link: Link | None) -> None:
        if link and link.kind == "place":
            link = Link("action", name="edit_here" if self.exercise else "lowering")
        super().go(link)

    def do(self, name: str) -> None:
        self.say()
        known = (each for each in (*self.actions, *self._answers) if each.name == name)
        if action := next(known, None):
            self._run(action)
        else:
            self.say(muted("That is not part of a lesson."))
