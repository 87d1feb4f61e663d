"""The learner's own copy of an exercise. Nothing that they wrote is ever deleted."""

from __future__ import annotations

import hashlib
import os
from itertools import count
from pathlib import Path

import platformdirs

from rewritedbg.errors import UserError
from rewritedbg.files import read_bytes, read_text, replacing
from rewritedbg.lessons.format import Exercise
from rewritedbg.lessons.lesson import Lesson


class Workspace:
    """Each version of an exercise has a folder of its own, so a new one overwrites no work."""

    def __init__(self, lesson: Lesson, exercise: Exercise) -> None:
        self._original = lesson.broken(exercise)
        folder = folder_for(lesson, self._original)
        self.path = folder / Path(exercise.run.patterns).name
        self._mark = folder / "solved"

    def prepare(self) -> None:
        if not os.path.exists(self.path):
            self.write(self._original)

    def read(self) -> str:
        self.prepare()
        return read_text(str(self.path))

    def write(self, text: str) -> None:
        save(self.path, text.encode())

    def start_over(self) -> Path | None:
        """Returns where the learner's work is kept, if there was any."""
        self.prepare()
        work = read_bytes(str(self.path))  # It may not be UTF-8, which is a reason to start over.
        if work == self._original.encode():
            return None
        names = (self.path.with_suffix(f".{number}.py") for number in count(1))
        kept = next(each for each in names if not os.path.lexists(each))
        save(kept, work)
        self.write(self._original)
        return kept

    @property
    def is_solved(self) -> bool:
        return os.path.exists(self._mark)

    def mark_solved(self) -> None:
        save(self._mark, b"")


def folder_for(lesson: Lesson, text: str) -> Path:
    """The learner's folder for what depends on this version of one of a lesson's files."""
    version = hashlib.sha256(text.encode()).hexdigest()[:8]
    return platformdirs.user_data_path("rewritedbg") / "lessons" / f"{lesson.name}-{version}"


def save(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make {path.parent}: {error.strerror}") from None
    with replacing(path) as file:
        file.write(data)
