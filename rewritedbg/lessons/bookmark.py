"""Where a learner left a lesson."""

from __future__ import annotations

import msgspec

from rewritedbg.lessons.lesson import Lesson
from rewritedbg.lessons.workspace import folder_for, save


class Place(msgspec.Struct):
    page: int = 0
    """One past the last page is the exercise."""
    given: dict[int, int | None] = {}
    """The answer to each page's question; `None` where the learner passed."""
    was_finished: bool = False


class Bookmark:
    """Each version of a lesson has its own, since pages and options may have moved."""

    def __init__(self, lesson: Lesson) -> None:
        self._script = lesson.script
        self.path = folder_for(lesson, lesson.text) / "bookmark.json"

    def read(self) -> Place:
        """The start, if it is missing or damaged."""
        try:
            place = msgspec.json.decode(self.path.read_bytes(), type=Place)
        except (OSError, ValueError, msgspec.DecodeError):
            return Place()
        return place if self._fits(place) else Place()

    def write(self, place: Place) -> None:
        save(self.path, msgspec.json.encode(place))

    def _fits(self, place: Place) -> bool:
        pages = self._script.pages
        options = {at: each.question.options for at, each in enumerate(pages) if each.question}
        return 0 <= place.page < len(pages) + bool(self._script.exercise) and all(
            0 <= (option or 0) < len(options.get(at, ())) for at, option in place.given.items()
        )
