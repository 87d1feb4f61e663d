"""The commands of a run, as a lit test has them, and the `// -----` cases of each."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, groupby, islice
from typing import NamedTuple

from rewritedbg.ir.syntax.splitting import cases, gist_of
from rewritedbg.report.why import Finding
from rewritedbg.report.why.pipes import inputs
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.lines import BLANK, Line, Link, Span, heading, line, muted

_MARKS = {"passed": Span("✓ ", "good"), "failed": Span("✗ ", "bad"), "not-run": muted("· ")}
_OPS_LOOKED_AT = 20
_WITHIN_SPLIT = re.compile(r"within split at (.*):(\d+) offset ")
"""How MLIR 20 and earlier name a case's own text."""


class _Case(NamedTuple):
    line: int
    gist: str


class Entry(NamedTuple):
    """A command, or one case of it."""

    line: Line
    steps: range = range(0)
    has_failed: bool = False


def entries(trace: Trace, findings: Sequence[Finding]) -> Iterator[Entry]:
    by_process: dict[int, list[range]] = {}
    for steps in inputs(trace):
        # A process is announced just before its first input.
        process = trace.latest(ev.Process, max(steps.start - 1, 0))
        by_process.setdefault(process.number if process else 0, []).append(steps)
    programs = {each.number: each.program for each in trace.each(ev.Process)}
    commands = trace.header.run_lines or [
        ev.RunLine("", 0, programs.get(number, "rewritedbg"), "passed", [number])
        for number in by_process
    ]
    listing = _Listing(trace, findings)
    for position, (file, own) in enumerate(groupby(commands, lambda each: each.file)):
        if file:
            yield from map(Entry, [*[BLANK] * bool(position), heading(os.path.basename(file))])
        for command in own:
            runs = [by_process.get(number, []) for number in command.processes]
            yield from listing.of(command, list(filter(None, runs)))


class _Listing:
    def __init__(self, trace: Trace, findings: Sequence[Finding]) -> None:
        self._trace, self._findings = trace, findings
        self._cases = cache(self._cases_in)

    def of(self, command: ev.RunLine, runs: list[list[range]]) -> Iterator[Entry]:
        """`runs` has the inputs of each process of the command."""
        every = [steps for run in runs for steps in run]
        file = command.file or next(iter(self._trace.header.sources), "")
        parts = self._by_case(file, runs)
        own = list(self._entries(command, self._cases(file), parts)) if parts else []
        found = self._finding_in(every)
        has_failed = command.outcome == "failed" or bool(found and not command.line)
        steps = next((each for each in every if found and found.step in each), None)
        steps = steps or (every[-has_failed] if every else range(0))
        aside = {"not-run": "not run", "failed": "", "passed": ""}[command.outcome]
        aside = aside or ("" if every else "no pass ran")
        yield Entry(
            line(
                _MARKS["failed" if has_failed else command.outcome],
                muted(f"line {command.line}  " * bool(command.line)),
                Span(command.text, "strong" if every else "muted"),
                muted(f"  {aside}" * bool(aside)),
                link=self._link(steps, found if has_failed else None),
                hang=4,
            ),
            steps,
            has_failed and not any(each.has_failed for each in own),
        )
        yield from own

    def _entries(
        self, command: ev.RunLine, known: list[_Case], parts: dict[int, list[range]]
    ) -> Iterator[Entry]:
        blamed = bisect_right(known, command.error_line, key=lambda each: each.line) - 1
        for position, case in enumerate(known):
            every = parts.get(position, [])
            found = self._finding_in(every)
            # An error that came after the last pass has no step of its own, but it has a line.
            if found and blamed >= 0 and not self._has_failed_pass(every):
                found = None
            has_failed = bool(found) or position == blamed
            why = f"{found.kind}: {found.op}".removesuffix(": ") if found else ""
            why = why or f"error at line {command.error_line}" * has_failed
            steps = next((each for each in every if found and found.step in each), None)
            steps = steps or (every[-has_failed] if every else range(0))
            mark = _MARKS["failed" if has_failed else "passed" if every else "not-run"]
            parts_of_line = (
                *("    ", mark, f"case {position + 1}", muted(f"  line {case.line}  ")),
                *(Span(f"{why}  " * bool(why), "bad"), muted(case.gist)),
            )
            yield Entry(line(*parts_of_line, link=self._link(steps, found)), steps, has_failed)

    def _by_case(self, file: str, runs: list[list[range]]) -> dict[int, list[range]]:
        """Empty unless the command took the file case by case. A later tool of a pipe has lost
        the file's lines, and goes by the order."""
        known = self._cases(file)
        if len(known) < 2 or not runs or len(runs[0]) < 2:
            return {}
        positions = [self._position(steps, file) for steps in runs[0]]
        if None in positions and len(positions) == len(known):
            positions = list(range(len(known)))
        parts: dict[int, list[range]] = {}
        for run in (each for each in runs if len(each) == len(positions)):
            for position, steps in zip(positions, run, strict=True):
                if position is not None:
                    parts.setdefault(position, []).append(steps)
        return parts

    def _position(self, steps: range, file: str) -> int | None:
        start = Snapshot(self._trace, steps.start)
        for op in islice(start.walk(start.root) if start.root else (), _OPS_LOOKED_AT):
            if at := start.op(op).location:
                split = _WITHIN_SPLIT.fullmatch(at.file)
                name, number = (split[1], int(split[2]) + at.line - 1) if split else at[:2]
                if name == file:  # An implicit module stands on the line that divides two cases.
                    number += op == start.root
                    return bisect_right(self._cases(file), number, key=lambda each: each.line) - 1
        return None

    def _cases_in(self, file: str) -> list[_Case]:
        text = self._trace.header.sources.get(file, "")
        spans = cases(text)
        starts = [start for start, _ in spans]
        counts = map(partial(text.count, "\n"), [0, *starts], starts)
        lines = islice(accumulate(counts, initial=1), 1, None)
        return [_Case(n, gist_of(text[slice(*span)])) for n, span in zip(lines, spans, strict=True)]

    def _finding_in(self, every: list[range]) -> Finding | None:
        return next((f for f in self._findings if any(f.step in each for each in every)), None)

    def _has_failed_pass(self, every: list[range]) -> bool:
        passes = (Step(self._trace, n) for each in every for n in self._trace.find("pass", each))
        return any(each.outcome != "succeeded" for each in passes)

    def _link(self, steps: range, found: Finding | None) -> Link | None:
        return Link("step", found.step if found else steps.start) if steps else None
