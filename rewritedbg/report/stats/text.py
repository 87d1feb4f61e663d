"""The counts as tables with bars. The bars differ in shape, so they need no colour."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import groupby

from rewritedbg.report.stats.counting import Counts, IdlePattern, Stats
from rewritedbg.report.stats.pipeline import Stage
from rewritedbg.text import counted, one_line
from rewritedbg.views.measures import duration

_BLOCKS = {"successes": "█", "rollbacks": "▒", "declines": "░", "unknown": "·"}
_COLUMNS = {
    "attempts": "tried",
    "successes": "applied",
    "declines": "declined",
    "rollbacks": "rolled back",
    "casts": "casts",
}
_SHORTEST_BAR, _LONGEST_BAR, _NARROWEST_NAME, _ROOM_FOR_ROOTS = 8, 30, 16, 110
_MOST_STAGES, _MOST_UNAPPLIED = 40, 5
_NO_PASS = "(outside any known pass)"
_Row = tuple[str, Counts | None]


def stats_lines(stats: Stats, width: int, lists_all_idle: bool) -> Iterator[str]:
    if not stats.passes:
        yield "The trace holds no pass and no pattern."
        return
    busy = [each for each in stats.passes if each.attempts or each.casts or each.folds]
    passes: list[_Row] = [
        ((each.pass_name or _NO_PASS) + f" ×{each.runs}" * (each.runs > 1), each)
        for each in busy or stats.passes
    ]
    patterns: list[_Row] = []
    is_wide = width >= _ROOM_FOR_ROOTS
    for within, group in groupby(stats.patterns, lambda each: each.pass_name):
        members = list(group)
        unapplied = [each for each in members if each.declines == each.attempts]
        rest = {(each.pattern, each.op) for each in unapplied[_MOST_UNAPPLIED:]}
        listed = (each for each in members if (each.pattern, each.op) not in rest)
        patterns.append((within or _NO_PASS, None))
        patterns += ((f"  {_named(each.pattern, each.op * is_wide)}", each) for each in listed)
        if rest:
            patterns.append((f"  and {len(rest):,} more that always declined; see --json", None))
    wasted: list[_Row] = [(each.pattern, each) for each in stats.in_vain]
    table = _Table(stats, [*passes, *patterns], width)
    yield from _pipeline_lines(stats.pipeline)
    yield from table.lines("PASS", passes)
    if len(passes) > 1:
        yield from table.row("total", stats.total, scale=0)
    if quiet := len(stats.passes) - len(passes):
        yield f"No attempt or cast was recorded in {quiet} other pass{'es' * (quiet > 1)}."
    if patterns:
        yield ""
        yield from table.lines("PATTERN", patterns)
    if wasted:
        yield ""
        yield from table.lines("MOST IN VAIN", wasted)
    yield ""
    kinds = (key for key in _BLOCKS if getattr(stats.total, key))
    legend = "   ".join(f"{_BLOCKS[key]} {_COLUMNS.get(key, 'end not known')}" for key in kinds)
    yield legend or "No attempt was recorded."
    if folds := sum(each.folds for each in stats.passes):
        yield f"{counted(folds, 'fold')} needed no pattern."
    yield from (f"Not captured: {one_line(how)}" for how in dict.fromkeys(stats.missing.values()))
    yield from _idle_lines(stats.never_fired, width, lists_all_idle)


def _pipeline_lines(stages: Sequence[Stage]) -> Iterator[str]:
    if not stages:
        return
    slowest = nlargest(_MOST_STAGES, stages, lambda each: each.microseconds)
    longest = slowest[0].microseconds or 1
    yield f"     step  ops before      after       time  {'':{_SHORTEST_BAR}}  PIPELINE"
    for each in sorted(slowest, key=lambda each: each.step):
        bar = "▇" * round(each.microseconds * _SHORTEST_BAR / longest)
        indent = "  " * each.depth
        counts = f"{each.step:>9}  {each.ops_before:>10,}  {each.ops_after:>9,}"
        name = one_line(each.pass_name.partition("{")[0]) + f" ×{each.runs}" * (each.runs > 1)
        yield f"{counts}  {duration(each.microseconds):>9}  {bar:{_SHORTEST_BAR}}  {indent}{name}"
    if rest := len(stages) - len(slowest):
        yield f"{rest:,} more took less time; see --json."
    yield ""


def _named(pattern: str, op: str) -> str:
    return one_line(f"{pattern} ({op})" if op and op not in pattern else pattern)


class _Table:
    def __init__(self, stats: Stats, rows: Sequence[_Row], width: int) -> None:
        self._untold = {"casts"} & set(stats.missing)
        if "outcomes" in stats.missing:
            self._untold |= {"successes", "declines", "rollbacks"}
        self._widths = {
            key: max(len(title), len(f"{getattr(stats.total, key):,}"))
            for key, title in _COLUMNS.items()
        }
        room = width - sum(each + 2 for each in self._widths.values()) - 2
        longest = max(len(name) for name, _ in [*rows, ("MOST IN VAIN", None)])
        self._name = min(longest, max(room - _SHORTEST_BAR, _NARROWEST_NAME))
        self._bar = min(max(room - self._name, _SHORTEST_BAR), _LONGEST_BAR)

    def lines(self, title: str, rows: Sequence[_Row]) -> Iterator[str]:
        yield self._cells(title, _COLUMNS)
        scale = max(counts.attempts for _, counts in rows if counts)
        for name, counts in rows:
            yield from self.row(one_line(name), counts, scale) if counts else [one_line(name)]

    def row(self, name: str, counts: Counts, scale: int) -> Iterator[str]:
        """A long name is never cut: it gets a line of its own."""
        if len(name) > self._name:
            yield name
            name = ""
        cells = {k: "?" if k in self._untold else f"{getattr(counts, k):,}" for k in _COLUMNS}
        yield f"{self._cells(name, cells)}  {self._drawn(counts, scale)}".rstrip()

    def _cells(self, name: str, cells: dict[str, str]) -> str:
        padded = (cells[key].rjust(width) for key, width in self._widths.items())
        return "  ".join([name.ljust(self._name), *padded])

    def _drawn(self, counts: Counts, scale: int) -> str:
        """Whatever happened at all gets a cell, at the cost of the longest part."""
        parts = {block: getattr(counts, key) for key, block in _BLOCKS.items() if scale}
        cells = {block: max(round(n * self._bar / scale), 1) for block, n in parts.items() if n}
        if (excess := sum(cells.values()) - self._bar) > 0:
            cells[max(cells, key=cells.__getitem__)] -= excess
        return "".join(block * count for block, count in cells.items())


def _idle_lines(idle: Sequence[IdlePattern], width: int, lists_all: bool) -> Iterator[str]:
    if not idle:
        return
    yield ""
    yield f"NEVER FIRED: {counted(len(idle), 'pattern')}"
    for within, group in groupby(idle, lambda each: each.pass_name):
        members = list(group)
        yield one_line(within or _NO_PASS)
        for each in members:
            if each.why == "never-succeeded":
                yield f"  {_named(each.pattern, each.op)}: tried, and never succeeded"
            elif each.why == "not-tried":
                yield f"  {_named(each.pattern, each.op)}: its turn never came"
        if unneeded := [one_line(each.pattern) for each in members if each.why == "no-such-op"]:
            yield f"  {len(unneeded)} had no op to lower" + (":" if lists_all else "; see --json")
            if lists_all:
                yield from _filled(list(dict.fromkeys(unneeded)), width)


def _filled(names: Sequence[str], width: int) -> Iterator[str]:
    row = "  "
    for name in names:
        if row.strip() and len(row) + 2 + len(name) > width:
            yield row
            row = "  "
        row += f"  {name}"
    yield row
