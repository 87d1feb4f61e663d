"""The help: every action's keys, the keys of a pane, and what the signs mean."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from rewritedbg.session.session import Action
from rewritedbg.trace import Trace
from rewritedbg.views.legend import KEY_WIDTH, sign_lines, trace_lines
from rewritedbg.views.lines import BLANK, Line, Span, line

_COLUMN_WIDTH = 54
_IN_A_PANE = {
    "tab": "Focus the next pane",
    "↑ ↓": "Select an op; also j, k and a click",
    "← →": "Select a value or link in the row",
    "enter": "Inspect it, or follow the link",
    "space": "Fold or unfold, in the op tree",
    "pgup pgdn": "Scroll; also the wheel",
    "shift ← →": "Scroll sideways",
    "drag": "Move the edge between two panes",
    "ctrl+p": "Command palette",
}


def help_lines(actions: Sequence[Action], width: int, trace: Trace) -> Iterator[Line]:
    sections = [
        _section(group, ((each.key, each.title) for each in members if each.keys))
        for group, members in groupby(actions, lambda each: each.group)
    ]
    sections += _section("In a pane", _IN_A_PANE.items()), sign_lines()
    lines = [each for section in sections for each in section]
    if width < 2 * _COLUMN_WIDTH + 6:
        yield from lines
    else:
        middle = lines.index(BLANK, len(lines) // 2 - 3) + 1
        for left, right in zip_longest(lines[:middle], lines[middle:], fillvalue=BLANK):
            yield line(left.spans, " " * (_COLUMN_WIDTH - len(left.text)), right.spans)
    yield from trace_lines(trace)


def _section(title: str, rows: Iterable[tuple[str, str]]) -> list[Line]:
    lines = [line(Span(f" {key}".ljust(KEY_WIDTH), "key"), what) for key, what in rows]
    return [line(Span(title, "strong")), *lines, BLANK]
