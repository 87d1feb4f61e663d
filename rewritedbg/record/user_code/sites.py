"""Numbers the places in the user's Python from which the engine was called."""

from __future__ import annotations

import re
import sys
import traceback
from collections.abc import Callable, Iterable
from functools import cache
from types import CodeType, FrameType

from rewritedbg.conversion.patterns import code_of
from rewritedbg.record.recorder import short_path
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import Numbering

_Place = tuple[CodeType, int]
_DRIVER = re.compile(r"rewritedbg/(conversion/(legalizer|casts|driver|target)|lowerings/pipeline)")
"""These call the user's code, so the frames further out are not that code's callers."""
_PLUMBING = re.compile(r"rewritedbg/(?!lessons/)|<")


class Sites:
    def __init__(self, emit: Callable[[ev.Event], None]) -> None:
        self._emit = emit
        self._numbers = Numbering[tuple[_Place, ...]](self._write)

    def here(self) -> int:
        """0 if the driver or a built-in pattern is at work by itself."""
        return self._of_stack(traceback.walk_stack(sys._getframe(1)))

    def raised(self, error: BaseException) -> int:
        return self._of_stack(reversed(list(traceback.walk_tb(error.__traceback__))))

    def start_of(self, function: Callable[..., object]) -> int:
        code = code_of(function)
        return self._numbers[((code, code.co_firstlineno),)] if code and is_users(code) else 0

    def _of_stack(self, innermost_first: Iterable[tuple[FrameType, int]]) -> int:
        places = []
        for frame, line in innermost_first:
            if _is_drivers(frame.f_code):
                break
            if is_users(frame.f_code):
                places.append((frame.f_code, line))
        return self._numbers[tuple(places)] if places else 0

    def _write(self, places: tuple[_Place, ...]) -> None:
        frames = (ev.Frame(code.co_name, short_path(code.co_filename), at) for code, at in places)
        self._emit(ev.Site(len(self._numbers) + 1, tuple(frames)))


def _is_drivers(code: CodeType) -> bool:
    return _matches(_DRIVER, code.co_filename)


def is_users(code: CodeType) -> bool:
    return not _matches(_PLUMBING, code.co_filename)


@cache
def _matches(files: re.Pattern[str], file: str) -> bool:
    return files.match(short_path(file)) is not None
