"""Hands sources to the debugger as callables, and gives it the terminal."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rewritedbg.bundled import samples
from rewritedbg.errors import UserError
from rewritedbg.files import decoded
from rewritedbg.ir.text import banner_of, cases
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.kinds import Kind, identify
from rewritedbg.record.source import Source
from rewritedbg.session.menu import Choice, Menu
from rewritedbg.session.runs import Advice, Inspector, Reproduction, Run

if TYPE_CHECKING:
    from rewritedbg.record.recording import Progress, Recording
    from rewritedbg.report.why import Finding
    from rewritedbg.rerun.first_run import FirstRun
    from rewritedbg.rerun.runs import Rerun
    from rewritedbg.trace import Trace

_PREVIEWED = 20_000
_GROUPS = {"": "Samples", "failing": "Failures to explain", "spirv": "SPIR-V", "fortran": "Fortran"}


def run_of(source: Source, loaded: Source | None = None) -> Run:
    """`loaded` is the source as it was identified. A trace or a log is only read."""
    if loaded and identify(loaded).kind.is_saved:
        return replace(_Runs(source).run(loaded), without=None, advise=None)
    return _Runs(source).run(loaded or source)


class _Runs:
    """The runs that the debugger makes of one source. Each later one reads its files again."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._recording: Recording | None = None
        """The last one. For a tool, that of the command as it was typed."""

    def run(self, source: Source) -> Run:
        def record(progress: Progress) -> Trace:
            if source.tool and self._recording and source.disabled != self._source.disabled:
                from rewritedbg.rerun.tool_runs import what_if

                return what_if(source, self._recording.processes).record(progress)
            recording = recording_of(source)
            trace = recording.trace(progress)
            self._recording = recording
            return trace

        def first_run(trace: Trace) -> FirstRun:
            from rewritedbg.rerun.first_run import FirstRun

            assert self._recording
            return FirstRun(source, self._recording, trace)

        def advise(trace: Trace, findings: list[Finding]) -> Advice | None:
            from rewritedbg.rerun import advice

            found = advice.advise(first_run(trace), findings)
            if not found:
                return None
            changes = "; ".join(found.changes)
            if not found.run:
                return Advice(changes, found.untried_because, None)
            return Advice(changes, found.command, self._advised(found.run, run))

        def inspector(trace: Trace) -> Inspector:
            from rewritedbg.rerun.debugger.inspector import ToolInspector

            return ToolInspector.of(first_run(trace))

        def reproduce(trace: Trace, step: int, progress: Progress) -> Reproduction:
            from rewritedbg.rerun.repro.making import reproducer

            made = reproducer(first_run(trace), step, progress=progress)
            return Reproduction(made.text, made.remarks)

        run = Run(
            _title(source),
            record,
            check=lambda: recording_of(source),
            without=lambda disabled: self.run(replace(self._source, disabled=disabled)),
            disabled=source.disabled,
            advise=advise,
            inspector=inspector if source.tool else None,
            reproduce=reproduce,
        )
        return run

    def _advised(self, rerun: Rerun, typed: Run) -> Run:
        """A tool stays confined, as when the advice was checked. The engine rereads its files."""
        from rewritedbg.rerun.debugger.inspector import ToolInspector
        from rewritedbg.rerun.subjects import OwnProcess
        from rewritedbg.rerun.tool_runs import ToolRerun

        is_from_file = not rerun.source.tool and not self._source.tool

        def without(disabled: tuple[str, ...]) -> Run:
            source = replace(self._source, flags=rerun.words, disabled=disabled)
            again = rerun.changed(disabled=disabled)
            record = _Runs(source).run(source).record if is_from_file else again.record
            run = Run(typed.title, record, without=without, disabled=disabled, typed=typed)
            if not isinstance(again, ToolRerun):
                return run
            return replace(run, inspector=lambda _: ToolInspector(lambda _: [OwnProcess(again)]))

        return without(rerun.source.disabled)


def _title(source: Source) -> str:
    if source.tool:
        files = [each for each in source.tool[1:] if os.path.isfile(each)]
        return " ".join(Path(each).name for each in (source.tool[0], *files[:1]))
    name = Path(source.name).name
    return f"{name} case {source.case}" if source.case else name


def run_or_cases(source: Source) -> Run | Menu:
    """For a file of several `// -----` cases, a picker of those."""
    if source.tool and _has_terminal():
        # The keys are not for the tool, and a rerun needs its input again.
        source = replace(source, data=b"" if os.isatty(0) else sys.stdin.buffer.read())
    kind, loaded, _ = identify(source)
    if source.file == "-" or not os.path.isfile(source.file):  # A pipe cannot be read again.
        source = loaded
    may_have_cases = kind is Kind.ENGINE_INPUT and source.case is None
    text = ""
    with suppress(UserError):  # Bytecode has none, and the run says what else is wrong.
        text = decoded(loaded.contents(), source.name) if may_have_cases else ""
    if len(spans := cases(text)) < 2:
        return run_of(source, loaded)
    choices = []
    for number, (start, end) in enumerate(spans, 1):
        case = text[start : min(end, start + _PREVIEWED)]
        run = run_of(replace(source, case=number), replace(loaded, case=number))
        choices.append(Choice("Cases", str(number), _gist(case), run, preview=case))
    return Menu(f"{_title(source)} has {len(spans)} cases", choices)


def _gist(case: str) -> str:
    """Its first line of IR that names a symbol, or else its first; after its banner, if any."""
    lines = [each.strip() for each in re.findall(r"(?m)^[ \t]*[^\s/].*", case)]
    line = next((each for each in lines if "@" in each), lines[0] if lines else "(empty)")
    return f"{banner}: {line}" if (banner := banner_of(case)) else line


def sample_menu() -> Menu:
    choices = []
    for sample in samples():
        folder, _, name = sample.name.rpartition("/")
        source = Source(
            str(sample.path), patterns=(str(sample.patterns),) if sample.patterns else ()
        )
        text = sample.path.read_text("utf-8")
        group = _GROUPS.get(folder, folder)
        choices.append(Choice(group, name, sample.description, run_of(source), preview=text))
    return Menu("a time-travel debugger for MLIR's rewrites", choices)


def launch(start: Run | Choice | Menu, breaks: Sequence[str] = (), theme: str | None = None) -> int:
    """Returns the exit status."""
    if not _take_terminal():
        if isinstance(start, Run):
            start.check()  # A fault in the SOURCE is the more useful message.
        raise UserError(
            "the debugger needs a terminal; for text use `rewritedbg why`, `steps` or `show` with "
            "the same SOURCE, or save it with `rewritedbg record -o run.rwtrace`"
        )
    from rewritedbg.tui.app import DebuggerApp

    app = DebuggerApp(start, breaks, theme)
    if error := app.run():
        raise error
    return app.return_code or 0


def _has_terminal() -> bool:
    return sys.stdout.isatty() and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def _take_terminal() -> bool:
    """Keys come from the terminal even when standard input was the SOURCE."""
    if not _has_terminal():
        return False
    if not os.isatty(0):
        try:
            terminal = os.open(os.ttyname(2), os.O_RDONLY)
        except OSError:
            return False
        os.dup2(terminal, 0)
    return True
