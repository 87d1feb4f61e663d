"""The `return` that an attempt took, as a rerun under gdb has shown it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rewritedbg.trace.events import Frame
from rewritedbg.views.code import frame_spans
from rewritedbg.views.lines import BLANK, Line, Link, Span, line, muted
from rewritedbg.views.syntax import code_spans


class Passage(NamedTuple):
    """A statement that ran."""

    frame: Frame
    text: str
    """Empty if its file is not at hand."""
    inside: Sequence[Passage]
    """Those of the helper whose failure it went by."""


class Return(NamedTuple):
    site: Frame
    """In the helper that failed first. In optimized code, the last condition that was tested."""
    is_optimized: bool
    way: Sequence[Passage]
    """The pattern's own statements, each where it ran last."""

    def sentence(self, pattern: str) -> str:
        site = self.site
        is_own = any(each.frame == site for each in self.way)
        helper = "a lambda" if is_lambda(site) else site.function
        if self.is_optimized:
            return (
                f"The build is optimized, so the `return` of {pattern} cannot be told; the last "
                f"condition that it tested is at {site}{f', in {helper}' * (not is_own)}. "
                "Build that file with -O0 to see the `return`."
            )
        if is_own:
            return f"The `return` that {pattern} took is at {site}."
        return f"{pattern} failed because {helper} did, by the `return` at {site}."


def is_lambda(frame: Frame) -> bool:
    return frame.function.rpartition("::")[2] == "lambda"


def return_lines(found: Return, pattern: str) -> Iterator[Line]:
    yield line(found.sentence(pattern), hang=0)
    yield BLANK
    yield from _way_lines(found.way, found.site, "")


def _way_lines(way: Sequence[Passage], site: Frame, indent: str) -> Iterator[Line]:
    for frame, text, inside in way:
        yield line(
            Span("▶ " if frame == site else "  ", "bad"),
            muted(indent),
            frame_spans(frame),
            "  ",
            code_spans(frame.file, text) or muted(frame.function),
            link=Link("place", frame.line, frame.file),
            tone="changed" if frame == site else "",
        )
        yield from _way_lines(inside, site, indent + "│ ")
