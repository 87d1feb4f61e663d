"""From lines to the cells of a terminal. Segments are used, since those are never markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from textual.strip import Strip

from rewritedbg.tui.theme import Inks
from rewritedbg.views.lines import Line, Link, Span

_NARROWEST_ROW, _LONGEST_TYPE = 12, 26
_HANG, _MOST_ROWS = 4, 200


@dataclass(eq=False, slots=True)
class Cells:
    """A painted row. It equals only itself, so telling whether a row has changed is free."""

    segments: list[Segment]


@lru_cache(maxsize=1 << 12)
def paint(
    line: Line,
    inks: Inks,
    width: int,
    x: int = 0,
    cursor: bool = False,
    selected: Link | None = None,
) -> Cells:
    """The columns from `x` on. What is cut ends in `…`, and the note is shown if it fits."""
    style, tone = inks.style, line.tone
    segments, length = [], 0
    is_it = selected is not None and line.link == selected
    for text, role, link in line.spans:
        if length > x + width:
            break
        lit = (selected is not None and link == selected) or (is_it and role == "op")
        is_it = is_it and role != "op"
        text = text[: 2 * (x + width) + 1]
        segments.append(Segment(text, style(role, tone, cursor, lit)))
        length += cell_len(text)
    faint, room = style("muted", tone, cursor), x + width - length
    if room < 0:
        shown = Strip(segments, length).crop(x, x + width - 1)
        return Cells([*shown, Segment("…", faint)])
    note = line.note if cell_len(line.note) + 2 <= min(room, width) else ""
    segments.append(Segment(" " * (room - cell_len(note)) + note, faint))
    return Cells([*Strip(segments, x + width).crop(x)] if x else segments)


@lru_cache(maxsize=1 << 10)
def side_by_side(left: Cells, right: Cells) -> Cells:
    return Cells(left.segments + right.segments)


def abbreviated(line: Line) -> Line:
    """With the long types cut short, for a narrow pane."""
    spans = [
        span._replace(text=span.text[: _LONGEST_TYPE - 2] + "…>")
        if span.role == "type" and len(span.text) > _LONGEST_TYPE and span.text.endswith(">")
        else span
        for span in line.spans
    ]
    return line._replace(spans=tuple(spans))


def wrapped(lines: Iterable[Line], width: int) -> Iterator[Line]:
    """Lines that allow it are broken into rows, at a space where there is one."""
    for line in lines:
        text = "" if line.hang is None else line.text
        if line.hang is None or width < _NARROWEST_ROW or (len(text) <= width >= cell_len(text)):
            yield line
            continue
        hang, start, indent = min(line.hang, width // 2), 0, 0
        while start < len(text):
            fitting = chop_cells(text[start : start + width - indent], width - indent)[0]
            stop = start + len(fitting)
            space = text.rfind(" ", start + len(fitting) // 2, stop + 1) if stop < len(text) else -1
            stop = space if space > start else stop
            spans = (Span(" " * indent), *_between(line, start, stop))
            yield line._replace(spans=spans, note=line.note if stop >= len(text) else "")
            start, indent = stop + (stop == space), hang


@lru_cache(maxsize=1 << 10)
def broken(line: Line, width: int, margin: int) -> list[Line]:
    """Any line in rows. The further ones begin a little beyond its first `margin` spans."""
    hang = sum(len(span.text) for span in line.spans[:margin]) + _HANG
    return list(islice(wrapped([line._replace(hang=hang)], width), _MOST_ROWS))


def _between(line: Line, start: int, stop: int) -> Iterator[Span]:
    at = 0
    for span in line.spans:
        if at >= stop:
            return
        if text := span.text[max(start - at, 0) : stop - at]:
            yield span._replace(text=text)
        at += len(span.text)


def links_in(line: Line) -> list[tuple[range, Link]]:
    """Each link in a line, with the columns that it takes."""
    found, at = [], 0
    for text, _, link in line.spans:
        columns = range(at, at := at + cell_len(text))
        if link:
            found.append((columns, link))
    return found


def link_at(line: Line, x: int) -> Link | None:
    return next((link for columns, link in links_in(line) if x in columns), line.link)


def is_on_fold_sign(line: Line, x: int) -> bool:
    return not {"▾", "▸"}.isdisjoint(line.text[max(x - 1, 0) : x + 1])
