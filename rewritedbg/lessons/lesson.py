"""Finds and reads lessons. Reading one runs nothing."""

from __future__ import annotations

import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from rewritedbg.errors import SourceError, UserError, did_you_mean
from rewritedbg.files import read_text
from rewritedbg.lessons.format import Edit, Exercise, Script, Setup
from rewritedbg.lessons.twins import Twins

BUNDLED = Path(__file__).resolve().parent / "bundled"
FILE_NAME = "lesson.toml"


@dataclass(frozen=True)
class Lesson:
    path: Path
    script: Script
    text: str = field(repr=False)

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def is_bundled(self) -> bool:
        return self.path.resolve().parent.parent == BUNDLED

    @property
    def name(self) -> str:
        """Its folder's, without the number that orders it."""
        return re.sub(r"^\d+-(?=.)", "", self.path.resolve().parent.name)

    @property
    def setups(self) -> dict[str, Setup]:
        """By the key that holds each."""
        exercise = self.script.exercise
        return {"run": self.script.run} | ({"exercise.run": exercise.run} if exercise else {})

    @property
    def python_files(self) -> list[Path]:
        """What runs when the lesson is taken."""
        names = dict.fromkeys(each.patterns for each in self.setups.values() if each.patterns)
        return [self.folder / name for name in names]

    def read(self, name: str) -> str:
        """One of its files. One that it does not name is empty."""
        return read_text(str(self.folder / name)) if name else ""

    def broken(self, exercise: Exercise) -> str:
        return self.read(exercise.run.patterns)

    def solved(self, exercise: Exercise) -> str:
        return self._edited(exercise.run.patterns, "solution", exercise.solution)

    def solved_twin(self, exercise: Exercise) -> str:
        return self._edited(exercise.run.twin, "twin_solution", exercise.twin_solution)

    def twins(self, setup: Setup) -> Twins:
        return Twins(self.read(setup.patterns), self.read(setup.twin))

    def _edited(self, name: str, key: str, edits: tuple[Edit, ...]) -> str:
        text = self.read(name)
        for number, edit in enumerate(edits):
            if (count := text.count(edit.old)) != 1:
                message = f"`old` must be found once in {name}, not {count} times"
                raise self.error(f"exercise.{key}[{number}].old", message)
            text = text.replace(edit.old, edit.new)
        return text

    def error(self, key: str, message: str) -> SourceError:
        """At a key such as `page[2].question.see`."""
        return _error_at(self.path, self.text, key, message)


def bundled() -> list[Lesson]:
    paths = BUNDLED.glob(f"*/{FILE_NAME}")
    return list(map(read_lesson, sorted(paths, key=lambda p: int(p.parent.name.split("-")[0]))))


def find_lesson(word: str) -> Lesson:
    """A bundled lesson's name or number, or the path of a lesson's folder or file."""
    lessons = {each.name: each for each in bundled()}
    numbered = {str(number): each for number, each in enumerate(lessons.values(), 1)}
    if known := lessons.get(word) or numbered.get(word):
        return known
    if not os.path.exists(word):
        hint = did_you_mean(word, lessons) or "; `rewritedbg learn --list` shows them"
        raise UserError(f"there is no lesson, file or folder '{word}'{hint}")
    return read_lesson(Path(word, FILE_NAME) if os.path.isdir(word) else Path(word))


def read_lesson(path: Path) -> Lesson:
    text = read_text(str(path))
    try:
        lesson = Lesson(path, msgspec.convert(tomllib.loads(text), Script), text)
    except tomllib.TOMLDecodeError as error:
        message, _, place = str(error).rpartition(" (at ")
        line, column = map(int, re.findall(r"\d+", place) or (text.rstrip().count("\n") + 1, 1))
        raise SourceError(f"this is not TOML: {message}", str(path), line, column, text) from None
    except msgspec.ValidationError as error:
        message, _, key = str(error).partition(" - at `$.")
        raise _schema_error(path, text, key.rstrip("`"), message) from None
    for key, setup in lesson.setups.items():
        for part in ("input", "patterns", "twin"):
            if (name := getattr(setup, part)) and not _is_inside(lesson.folder, name):
                raise lesson.error(f"{key}.{part}", f"the lesson's folder has no file '{name}'")
    if lesson.script.exercise:
        lesson.solved(lesson.script.exercise)
        lesson.solved_twin(lesson.script.exercise)
    return lesson


def _is_inside(folder: Path, name: str) -> bool:
    path = folder / name
    return os.path.isfile(path) and path.resolve().is_relative_to(folder.resolve())


def _schema_error(path: Path, text: str, key: str, message: str) -> SourceError:
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", message):
        key, message = f"{key}.{unknown[1]}".lstrip("."), "there is no such key"
    elif message.startswith("Expected `str` matching regex"):
        message = "it must not be empty"
    message = message.replace("Object missing required field", "it needs the key")
    message = message.replace("Invalid enum value", "it cannot be").replace("`object", "`table")
    return _error_at(path, text, key, message[0].lower() + message[1:])


def _error_at(path: Path, text: str, key: str, message: str) -> SourceError:
    """TOML's reader keeps no places, so the key's parts are looked for one after the other."""
    offset, said = 0, []
    for name, index in re.findall(r"([^.\[]+)(?:\[(\d+)\])?", key):
        said.append(f"{name} {int(index) + 1}" if index else name)
        word = re.escape(name)
        mention = re.compile(rf"(?m)(?:^\s*\[+(?:\w+\.)*|(?:^|[{{,.])\s*)({word})\s*[\]=.]")
        headers = list(re.finditer(rf"(?m)^\s*\[\[(?:\w+\.)*({word})\]\]", text[offset:]))
        if index and int(index) < len(headers):
            offset += headers[int(index)].start(1)
        elif found := mention.search(text, offset):
            offset = found.start(1)
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return SourceError(
        ": ".join(filter(None, [", ".join(said), message])), str(path), line, column, text
    )
