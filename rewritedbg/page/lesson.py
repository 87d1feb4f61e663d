"""A lesson as a page. It is taken here with every answer, and each scene is kept."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rewritedbg.lessons import guide
from rewritedbg.lessons.actions import ANSWERS, LESSON_ACTIONS
from rewritedbg.lessons.course import Course
from rewritedbg.lessons.facts import checklist
from rewritedbg.lessons.session import LessonSession
from rewritedbg.page import data
from rewritedbg.page.extent import Wish
from rewritedbg.page.frames import VIEWS
from rewritedbg.page.keys import OF_A_RUN, WORDS, keys_of, offered
from rewritedbg.page.listener import Listener
from rewritedbg.page.run import ABOUT_A_STEP, Drawing, page_of
from rewritedbg.page.tables import Tables
from rewritedbg.session.runs import Opened
from rewritedbg.views.lines import Line, Span, remark
from rewritedbg.views.panes import PATTERN

_WORDS = {
    "previous_page": "previous",
    "next_page": "go on",
    "lowering": "code",
    "twin": "C++",
    "hint": "hint",
    "solution": "solution",
}
_ANSWERS = [each.name for each in ANSWERS]
_ACTIONS = (*_WORDS, "guide", *OF_A_RUN, *ABOUT_A_STEP, *VIEWS)


class _Position(NamedTuple):
    page: int
    given: tuple[int | None, ...] = ()
    """The answer, once there is one."""

    @property
    def address(self) -> str:
        answers = (f"&answer={'shown' if each is None else each + 1}" for each in self.given)
        return f"page={self.page + 1}" + "".join(answers)


class _Reading(LessonSession):
    """Its exercise is the file as the lesson gives it: a learner's own copy stays private."""

    _broken: Opened | None = None

    @property
    def position(self) -> _Position:
        return _Position(self.page, (self._given[self.page],) if self.page in self._given else ())

    def turn_to(self, position: _Position) -> None:
        self._given = dict.fromkeys([position.page], *position.given) if position.given else {}
        self._turn_to(position.page)

    def unveil(self) -> None:
        self._veiled_step = None

    def check(self, message: Span | None = None) -> None:
        exercise = self._script.exercise
        assert exercise
        if self._broken is None:
            patterns = self.course.lesson.folder / exercise.run.patterns
            self._broken = Opened.of(self.course.attempt(exercise, patterns))
        self.page, self._goals = len(self._stops), checklist(exercise, self._broken.index.trace)
        self._show_exercise(exercise, self._broken)

    def code_lines(self) -> Iterator[Line]:
        if self.exercise:
            return guide.code_lines(self.course.lesson.broken(self.exercise))
        return super().code_lines()

    def guide_lines(self) -> Iterable[Line]:
        command = f"rewritedbg learn {self.course.lesson.name}"
        how = remark(f"A page cannot edit or run it. Work it out here, or mend it with: {command}")
        return [*super().guide_lines(), *[how] * bool(self.exercise)]


class _Scenes:
    def __init__(self, course: Course, most_steps: int) -> None:
        self._most_steps = most_steps
        self._session = _Reading(Opened.of(course.tour()), course, LESSON_ACTIONS, ANSWERS)
        self._listener = Listener(self._session)
        self._tables = Tables([*_ACTIONS, *_ANSWERS], folder=f"{course.lesson.folder}/")
        self._positions = [_Position(0)]
        self._stands: dict[bool, list[tuple[_Position, int]]] = {}
        """The scenes of the tour, and then of the exercise, each with its step."""

    def page(self) -> data.Page:
        scenes = list(map(self._scene, self._positions))  # Each adds those that it leads to.
        actions = offered(LESSON_ACTIONS, _ACTIONS)
        runs = []
        for stands in self._stands.values():
            self._session.turn_to(stands[0][0])
            self._session.unveil()
            wish = Wish(self._most_steps, step=stands[0][1], also=[step for _, step in stands])
            runs.append(Drawing(self._listener, actions, self._tables, wish).run())
        return page_of(self._tables, keys_of([*actions, *ANSWERS], _WORDS | WORDS), runs, scenes)

    def _scene(self, position: _Position) -> data.Scene:
        session, tables = self._session, self._tables
        leads = dict(self._leads(position))
        session.turn_to(position)
        is_exercise, step = bool(session.exercise), session.cursor.step
        self._stands.setdefault(is_exercise, []).append((position, step))
        veil = None
        if session.is_veiled:
            lowering = data.Shown(tables.text(session.lines(PATTERN)))
            veil = data.Veil(tables.line(session.title()[1]), lowering)
        dialogs = {
            name: data.Dialog(title, tables.text(text)) for name, title, text in self._reads()
        }
        return data.Scene(
            position.address,
            session.page_name,
            int(is_exercise),
            step,
            tables.text(session.guide_lines()),
            session.look,
            veil,
            leads,
            dialogs,
        )

    def _leads(self, position: _Position) -> Iterator[tuple[str, int]]:
        for action in ("previous_page", "next_page", *_ANSWERS):
            self._session.turn_to(position)
            self._session.do(action)
            if (reached := self._session.position) != position:
                self._positions += [reached] * (reached not in self._positions)
                yield action, self._positions.index(reached)

    def _reads(self) -> Iterator[tuple[str, str, Iterable[Line]]]:
        session = self._session
        for action in ("lowering", *["twin"] * session.has_twin):
            yield action, *self._listener.reading(action)
        if session.exercise:
            yield "hint", "Hint", guide.prose(session.exercise.hint)
            yield "solution", "A solution", self._solution()

    def _solution(self) -> Iterator[Line]:
        lesson, exercise = self._session.course.lesson, self._session.exercise
        assert exercise
        yield from guide.solution_lines(lesson, exercise)
        yield from (remark(""), *guide.prose(exercise.done))


def lesson_page(course: Course, most_steps: int) -> data.Page:
    """Raises `UserError` if the lesson does not fit its run."""
    return _Scenes(course, most_steps).page()
