"""The debugger with a guide above it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, get_args

from textual import events
from textual.binding import Binding, BindingType
from textual.widget import Widget

from rewritedbg.errors import UserError
from rewritedbg.files import read_text
from rewritedbg.tui import captions
from rewritedbg.tui.actions import FOOTER, Action
from rewritedbg.tui.cursor import Cursor
from rewritedbg.tui.lessons import guide
from rewritedbg.tui.lessons.actions import ANSWERS, LESSON_ACTIONS, OWN_ACTIONS
from rewritedbg.tui.lessons.course import Course
from rewritedbg.tui.lessons.facts import Checklist, all_met, anchored, checklist, stops_of
from rewritedbg.tui.lessons.format import Exercise, Look, Question
from rewritedbg.tui.lessons.workspace import Workspace
from rewritedbg.tui.painting import wrapped
from rewritedbg.tui.runs import Opened, Progress
from rewritedbg.tui.screens.debugger import DebuggerScreen
from rewritedbg.tui.screens.dialogs import error_lines
from rewritedbg.tui.screens.waiting import Waiting
from rewritedbg.tui.widgets.bars import Hint
from rewritedbg.tui.widgets.pane import LinesPane
from rewritedbg.views.lines import Line, Link, Span, line, muted, remark

_WIDEST_PROSE, _FEWEST_ROWS = 110, 5
_DEBUGGING = ("into", "back", "guide", "explain", "quit")


class LessonScreen(DebuggerScreen):
    actions: ClassVar[Sequence[Action]] = LESSON_ACTIONS
    footer: ClassVar[Mapping[str, str]] = {}
    # With priority, since the op tree has a use of its own for the space bar.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"do('{each.name}')", priority=True)
        for each in (*OWN_ACTIONS, *ANSWERS)
        for key in each.keys
    ]
    CSS_PATH = "lessons.tcss"
    SCOPED_CSS = False
    AUTO_FOCUS = "#guide"

    def __init__(self, opened: Opened, course: Course) -> None:
        super().__init__(opened)
        self.course, self._script, self._tour = course, course.lesson.script, opened
        self._stops = stops_of(course.lesson, opened.index.trace)
        self.guide = LinesPane("GUIDE", "guide")
        self.page = 0
        """One past the last page is the exercise."""
        self._given: dict[int, int | None] = {}
        """The answer to each page's question; `None` where the learner passed."""
        self._goals: Checklist = []
        self._problem: UserError | None = None
        """Why the learner's file did not run."""

    def compose_guide(self) -> Iterable[Widget]:
        yield self.guide

    def start(self) -> None:
        self._turn_to(0)

    @property
    def exercise(self) -> Exercise | None:
        """Once the learner has come to it."""
        return self._script.exercise if self.page == len(self._stops) else None

    @property
    def _open_question(self) -> Question | None:
        is_open = not self.exercise and self.page not in self._given
        return self._script.pages[self.page].question if is_open else None

    @property
    def _is_mended(self) -> bool:
        return not self._problem and all_met(self._goals)

    # Turning pages

    def go_on(self) -> None:
        if self._open_question:
            self.answer(None)
        elif self.page + 1 < len(self._stops) + bool(self._script.exercise):
            self._turn_to(self.page + 1)
        elif self.exercise and not self._is_mended:
            self.say(muted("This is the last page: "), Span("e", "key"), muted(" edits the file."))
        else:
            self.say(muted("The lesson is over. "), Span("q", "key"), muted(" quits."))
            self.post_message(self.Left())

    def go_back(self) -> None:
        if self.page:
            self._turn_to(self.page - 1)
        else:
            self.say(muted("This is the first page."))

    def answer(self, option: int | None) -> None:
        question = self._open_question
        if question and (option or 0) < len(question.options):
            self._given[self.page] = option
            self._turn_to(self.page)
        else:
            self.say(muted("There is no such answer." if question else "No question is open."))

    def _turn_to(self, page: int) -> None:
        if page == len(self._stops):
            return self.check()
        self.page, self._problem = page, None
        stop = self._stops[page]
        self._show(self._tour, stop.revealed if page in self._given else stop.step)
        return None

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
                return
            self._problem, (opened, self._goals) = None, result
            self._show(opened, self._step_to_mend(exercise, opened))
            if message or (was_here and not self._is_mended):
                self.say(message or Span("It ran, and is not mended yet.", "warning"))

        self.app.push_screen(Waiting("Running your lowering", job), done)

    def _step_to_mend(self, exercise: Exercise, opened: Opened) -> int:
        trace = opened.index.trace
        if opened.findings:
            return opened.findings[0].step
        return (exercise.at and not self._is_mended and anchored(exercise.at, trace)) or len(trace)

    def _show(self, opened: Opened, step: int) -> None:
        cursor = Cursor(opened.index, self.show_step, step)
        if opened is self.opened:
            cursor.breakpoints = self.cursor.breakpoints
        self.op_tree.view = "held"
        look = "pattern" if self.exercise else self._script.pages[self.page].look
        for each in get_args(Look):
            self.set_class(each == look, f"-look-{each}")
        self.add_class("-guided")
        self.adopt(opened, cursor)
        self._show_guide()
        self.guide.focus()

    # Drawing

    @property
    def _is_veiled(self) -> bool:
        """Steps, fates and the run's status would give an answer away. Stepping on is a peek."""
        is_asking = self._open_question and self.cursor.step == self._stops[self.page].step
        return bool(is_asking or self._problem)

    def show_step(self) -> None:
        self.set_class(is_veiled := self._is_veiled, "-veiled")
        self.pattern.title, self.pattern.detail = (
            ("LOWERING", " ") if is_veiled else ("PATTERN", "")
        )
        super().show_step()
        if is_veiled:
            left, _ = captions.title(self.opened, self.cursor.step)
            self.title_bar.show(left, line(Span(f"step {self.cursor.step}", "strong")))

    def pattern_lines(self) -> Iterator[Line]:
        return self.code_lines() if self._is_veiled else super().pattern_lines()

    def code_lines(self) -> Iterator[Line]:
        lesson, setup = self.course.lesson, self._script.run
        try:
            if self.exercise:
                yield from guide.code_lines(Workspace(lesson, self.exercise).read())
            elif setup.patterns:
                yield from guide.code_lines(read_text(str(lesson.folder / setup.patterns)))
            else:
                yield remark(f"This lesson has no code of its own. {' '.join(setup.passes)}")
        except UserError as error:
            yield from error_lines(error)

    def _guide_lines(self) -> Iterable[Line]:
        if self._problem:
            return [line(Span("It does not run.", "bad")), *error_lines(self._problem)]
        if self.exercise:
            return guide.exercise_lines(self.exercise, self._goals)
        if question := self._open_question:
            return guide.question_lines(question)
        page, stop = self._script.pages[self.page], self._stops[self.page]
        return guide.page_lines(page, stop.answer, self._given.get(self.page))

    def _show_guide(self) -> None:
        """It grows with its text, to a little over half of the screen."""
        width, height = self.app.size
        frame = self.guide.gutter
        lines = list(wrapped(self._guide_lines(), min(width - frame.width, _WIDEST_PROSE)))
        self.guide.styles.height = min(max(len(lines), _FEWEST_ROWS), height // 2) + frame.height
        self.guide.detail = "exercise" if self.exercise else f"{self.page + 1}/{len(self._stops)}"
        self.guide.show(lambda: lines)
        self.key_bar.offer(self._hints())

    def _hints(self) -> Iterator[Hint]:
        words = {"next_page": "next page"}
        if question := self._open_question:
            yield Hint(f"1-{len(question.options)}", "answer")
            words = {"next_page": "show me"}
        elif self.exercise and self._is_mended:
            words = {"next_page": "finish", "edit_here": "edit"}
        elif self.exercise:
            words = {"edit_here": "edit", "edit_outside": "$EDITOR", "check": "check"}
            words |= {"hint": "hint", "why": "why"}
        words |= {"previous_page": "previous"} if self.page and not self.exercise else {}
        words |= {"lowering": "code"} | {name: FOOTER.get(name, "all panes") for name in _DEBUGGING}
        if question:
            del words["explain"]
        keys = {each.name: each.key.replace("backspace", "⌫") for each in self.actions}
        yield from (Hint(keys[name], word, name) for name, word in words.items())

    def on_resize(self, event: events.Resize) -> None:
        self.call_after_refresh(self._show_guide)

    def toggle_guide(self) -> None:
        self.toggle_class("-guided")
        (self.guide if self.has_class("-guided") else self.op_tree).focus()

    # The lesson's own files are never opened in an editor.

    def go(self, link: Link | None) -> None:
        if link and link.kind == "place":
            link = Link("action", name="edit_here" if self.exercise else "lowering")
        super().go(link)

    def action_do(self, name: str) -> None:
        self.say()
        known = (each for each in (*self.actions, *ANSWERS) if each.name == name)
        if action := next(known, None):
            action.run(self)
        else:
            self.say(muted("That is not part of a lesson."))
