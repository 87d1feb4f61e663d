"""The help: every action's keys, the keys of a pane, and what the signs mean."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from rewritedbg.session.session import Action
from rewritedbg.trace import Trace
from rewritedbg.views import tree
from rewritedbg.views.lines import (
    BLANK,
    Line,
    Role,
    Span,
    field,
    heading,
    line,
    not_captured,
)

_KEY_WIDTH, _COLUMN_WIDTH = 11, 52
_IN_A_PANE = {
    "tab": "Focus the next pane",
    "↑ ↓": "Select an op; also j, k and a click",
    "← →": "Select a value or link in the row",
    "enter": "Inspect it, or follow the link",
    "space": "Fold or unfold, in the op tree",
    "pgup pgdn": "Scroll; also the wheel",
    "shift ← →": "Scroll sideways",
    "ctrl+p": "Command palette",
}
_MARKS = {
    tree.CREATED: "made by this step",
    tree.MODIFIED: "modified by this step",
    tree.ERASED: "erased by this step",
    tree.ROLLED_BACK: "rolled back by this step",
    tree.REPLACED: "replaced; it waits for the commit",
    tree.NEW: "made earlier in this conversion",
    tree.STANDING_CAST: "a cast",
    tree.NEEDED: "a cast that the commit would need",
}


def help_lines(actions: Sequence[Action], width: int, trace: Trace) -> Iterator[Line]:
    sections = [
        _section(group, ((each.key, "key", each.title) for each in members if each.keys))
        for group, members in groupby(actions, lambda each: each.group)
    ]
    sections.append(_section("In a pane", ((key, "key", what) for key, what in _IN_A_PANE.items())))
    sections.append(_section("Signs", ((m.sign, m.role, what) for m, what in _MARKS.items())))
    lines = [each for section in sections for each in section]
    if width < 2 * _COLUMN_WIDTH + 6:
        yield from lines
    else:
        middle = lines.index(BLANK, len(lines) // 2 - 3) + 1
        for left, right in zip_longest(lines[:middle], lines[middle:], fillvalue=BLANK):
            yield line(left.spans, " " * (_COLUMN_WIDTH - len(left.text)), right.spans)
    header = trace.header
    yield heading("This trace")
    yield field("producer", f"{header.producer} {header.producer_version}")
    yield field("command", shlex.join(header.command))
    yield from (field("note", each) for each in header.notes)
    yield from not_captured(trace, *header.missing)


def _section(title: str, rows: Iterable[tuple[str, Role, str]]) -> list[Line]:
    lines = [line(Span(f" {key}".ljust(_KEY_WIDTH), role), what) for key, role, what in rows]
    return [line(Span(title, "strong")), *lines, BLANK]
