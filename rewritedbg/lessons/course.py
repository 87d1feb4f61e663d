"""A lesson with the means to run it."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from rewritedbg.lessons.facts import all_met, checklist, found, stops_of
from rewritedbg.lessons.format import Exercise
from rewritedbg.lessons.lesson import Lesson
from rewritedbg.lessons.workspace import Workspace
from rewritedbg.session.runs import Progress, Run
from rewritedbg.trace import Trace

Runner = Callable[[Path, tuple[str, ...], Path | None], Run]
"""Makes a run of an input, passes and a patterns file."""


@dataclass(frozen=True)
class Course:
    lesson: Lesson
    runner: Runner

    @property
    def is_solved(self) -> bool:
        exercise = self.lesson.script.exercise
        return bool(exercise and Workspace(self.lesson, exercise).is_solved)

    def tour(self) -> Run:
        """The run that the pages are about. It is refused if they do not fit it."""
        lesson, setup = self.lesson, self.lesson.script.run
        patterns = lesson.folder / setup.patterns if setup.patterns else None
        run = self.runner(lesson.folder / setup.input, setup.passes, patterns)

        def record(progress: Progress) -> Trace:
            stops_of(lesson, trace := run.record(progress))
            return trace

        return Run(lesson.script.title, record, run.check)

    def attempt(self, exercise: Exercise, patterns: Path) -> Run:
        run = self.runner(self.lesson.folder / exercise.run.input, exercise.run.passes, patterns)
        return replace(run, title=self.lesson.script.title, without=None, advise=None)

    def check(self) -> None:
        """Raises `UserError` unless the pages fit, and the solution mends what is broken."""
        lesson, exercise = self.lesson, self.lesson.script.exercise
        self._check_twins("run", self.tour().record(lambda _: None))
        if exercise is None:
            return
        broken = self.tried(exercise, lesson.broken(exercise))
        if all_met(checklist(exercise, broken)):
            raise lesson.error("exercise.goals", "they are all met before anything is mended")
        if exercise.at:
            found(lesson, "exercise.at", broken, exercise.at)
        self._check_twins("exercise.run", broken)
        for say, is_met in checklist(exercise, self.tried(exercise, lesson.solved(exercise))):
            if not is_met:
                raise lesson.error("exercise.solution", f"it does not meet the goal '{say}'")

    def _check_twins(self, key: str, trace: Trace) -> None:
        setup = self.lesson.setups[key]
        twins, file = self.lesson.twins(setup), Path(setup.patterns).name
        for pattern in trace.patterns if setup.twin else ():
            if Path(pattern.file).name == file and not twins.has(pattern.name):
                message = f"{setup.twin} has no twin of the pattern '{pattern.name}'"
                raise self.lesson.error(f"{key}.twin", message)

    def tried(self, exercise: Exercise, code: str) -> Trace:
        """Run on a lone copy, as the learner's is."""
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, Path(exercise.run.patterns).name)
            copy.write_text(code, "utf-8")
            return self.attempt(exercise, copy).record(lambda _: None)
