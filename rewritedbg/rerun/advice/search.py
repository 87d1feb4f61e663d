"""Tries remedies one after another, until a rerun is clean."""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from rewritedbg.errors import UserError
from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.lowerings.passes import PASSES
from rewritedbg.programs import find_program
from rewritedbg.record.fortran import is_fortran
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.source import Source
from rewritedbg.report.why import Finding, doubt, findings
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.known import RECONCILE
from rewritedbg.report.why.text import wrapped
from rewritedbg.rerun.advice.ailment import Ailment, passes_run
from rewritedbg.rerun.advice.cures import is_cure
from rewritedbg.rerun.advice.known_passes import all_passes
from rewritedbg.rerun.advice.remedies import guessed_remedies, reconciling_last, remedies
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.pass_list import PassList
from rewritedbg.rerun.runs import Rerun, Unrepeatable
from rewritedbg.rerun.tool_help import ListedPass, help_of, listed_passes
from rewritedbg.rerun.tool_runs import ToolRerun
from rewritedbg.text import one_line
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.messages import is_misplaced, refuses_dialect

MAX_RERUNS = 24
MAX_SECONDS = 15
"""No rerun is begun after this long."""
GUESSING_SECONDS = 6
"""Nor after this long on a mere guess, once a few have been made."""
_FEWEST_GUESSES = 3
_TOO_POOR = "this tool's trace is too poor to show a clean run"


class Advice(Struct, dict=True):
    changes: list[str]
    command: str
    """The command that ran clean; empty for a hint."""
    checked: bool
    """Whether a rerun with the changes was clean."""
    untried_because: str = ""

    @cached_property
    def run(self) -> Rerun | None:
        """The one that was clean. It is no field, so that it stays out of the JSON."""
        return None

    def lines(self) -> list[str]:
        changes = "; ".join(self.changes)
        if self.checked:
            text = f"Advice: {changes}. Rerun like this, it has no findings:"
        else:
            text = f"Hint (untried, since {self.untried_because}): {changes}."
        return [*wrapped(text), *[f"  {one_line(self.command)}"] * bool(self.command)]


def advise(first: FirstRun, found: Sequence[Finding]) -> Advice | None:
    """Checked advice if a rerun is clean; a hint if none can be made; else nothing.

    `found` must not be empty.
    """
    if found[0].kind == "misuse":  # It is mended in the pattern.
        return None
    trace, finding, began = first.trace, first.subject(found), time.monotonic()
    changes: list[str] = []
    try:
        run = first.rerun(found)
        listed = listed_passes(help_of(run)) if isinstance(run, ToolRerun) and finding.op else {}
        ailment = Ailment(trace, finding, PassList.of(run.words), listed)
        if run.source.tool and not ailment.places:
            raise Unrepeatable("the command does not spell out its passes")
        if not any(_variants(run, ailment)):
            return None
        if _lacks_reconciling(ailment):
            closing = reconciling_last(ailment.passes)
            run, changes = run.with_words(closing.passes.words), [closing.change]
        if run.source.tool or run.source.patterns:  # The engine alone always does the same.
            run, trace, finding = first.reproduced(run, finding)
    except Unrepeatable as why:
        passes = PassList(tuple(f"--{name}" for name in passes_run(trace)))
        remedy = next(remedies(Ailment(trace, finding, passes, {})), None)
        return Advice([remedy.change], "", False, str(why)) if remedy else None
    return _Search(listed, time.monotonic() - began).best(run, trace, finding, changes)


def _lacks_reconciling(ailment: Ailment) -> bool:
    """A translation is not rerun. What it would refuse shows once the casts are reconciled."""
    said = (each for each in ailment.trace.each(ev.Diagnostic) if each.origin == "stderr")
    is_refused = CAST in ailment.finding.ops or any(refuses_dialect(e.message) for e in said)
    is_late = ailment.finding.kind == "error" and not Facts(ailment.trace).failed_passes
    return is_late and is_refused and RECONCILE in ailment.listed.keys() - ailment.ran


class _Search:
    """Depth first: a change is kept if it removes the first finding, and then the next is tried."""

    def __init__(self, listed: Mapping[str, ListedPass], seconds: float) -> None:
        """`seconds` is how long the unchanged run took."""
        self._listed = listed
        self._began = time.monotonic() - seconds
        self._time_limit = MAX_SECONDS + 3 * seconds
        self._tried: set[Rerun] = set()
        self._hint: Advice | None = None

    def best(self, run: Rerun, trace: Trace, finding: Finding, changes: list[str]) -> Advice | None:
        self._tried.add(run)
        return self._mend(run, trace, finding, changes, []) or self._hint

    def _mend(
        self, run: Rerun, trace: Trace, finding: Finding, changes: list[str], mended: list[Ailment]
    ) -> Advice | None:
        ailment = Ailment(trace, finding, PassList.of(run.words), self._listed)
        for change, runs, is_guess in _variants(run, ailment):
            if runs[0] in self._tried or (is_guess and self._has_guessed_enough()):
                continue
            self._tried.add(runs[0])
            so_far = [*changes, change]
            try:
                outcome = next(filter(None, map(self._try, runs)), None)
            except Unrepeatable as reason:
                if not is_guess:
                    self._hint = self._hint or Advice(so_far, "", False, str(reason))
                continue
            if not outcome:
                continue
            changed, again, left = outcome
            if not left and all(is_cure(each, again) for each in (*mended, ailment)):
                runnable = _runnable(changed)
                advice = Advice(so_far, runnable.command(), True)
                advice.run = runnable
                return advice
            if not (left and _is_progress(finding, left)):
                continue
            if is_guess and not is_cure(ailment, again):
                continue
            if further := self._mend(changed, again, left[0], so_far, [*mended, ailment]):
                return further
        return None

    def _has_guessed_enough(self) -> bool:
        return len(self._tried) > _FEWEST_GUESSES and self._seconds() > GUESSING_SECONDS

    def _seconds(self) -> float:
        return time.monotonic() - self._began

    def _try(self, run: Rerun) -> tuple[Rerun, Trace, list[Finding]] | None:
        """A rerun with its findings, unless it would not run."""
        if len(self._tried) > MAX_RERUNS or self._seconds() > MAX_SECONDS:
            raise Unrepeatable("the search for advice ran out of time")
        try:
            trace = (
                _runnable(run).changed(time_limit=run.source.time_limit or self._time_limit).trace()
            )
        except Unrepeatable:
            raise
        except UserError:
            return None
        left = findings(trace)
        if left and os.strerror(errno.EACCES) in left[0].summary:
            raise Unrepeatable("the run would write a file that its command does not name")
        if not left and (unsure := doubt(trace)):
            is_late = trace.end and trace.end.timed_out
            raise Unrepeatable(unsure if is_late else _TOO_POOR)
        return None if left and is_misplaced(left[0].summary) else (run, trace, left)


class _Variant(NamedTuple):
    change: str
    runs: list[Rerun]
    """The first that the tool accepts is the one."""
    is_guess: bool


def _variants(run: Rerun, ailment: Ailment) -> Iterator[_Variant]:
    disabled = run.source.disabled
    for name in disabled:
        enabled = run.changed(disabled=_without(disabled, name))
        yield _Variant(f"do not disable {name}", [enabled], False)
    for source in (remedies, guessed_remedies):
        for remedy in source(ailment):
            forms = filter(None, [remedy.passes, remedy.nested if run.source.tool else None])
            runs = [run.with_words(each.words) for each in forms]
            yield _Variant(remedy.change, runs, source is guessed_remedies)


def _is_progress(mended: Finding, left: Sequence[Finding]) -> bool:
    is_same = (each.cause == mended.cause and each.op == mended.op for each in left)
    return not any(is_same) and left[0].kind not in ("error", "crash")


def _runnable(run: Rerun) -> Rerun:
    """The run itself, or the real tool's if it has a pass that the engine lacks."""
    source = run.source
    if source.tool:
        return run
    passes = PassList.of(source.flags)
    lacking = [name for name in all_passes() if name not in PASSES and passes.positions(name)]
    if not lacking:
        return run
    name = "fir-opt" if passes.positions("fir-to-llvm-ir") else "mlir-opt"
    if source.patterns or source.disabled or source.case or is_fortran(source.file):
        raise Unrepeatable(f"the engine lacks {lacking[0]}, and {name} cannot repeat this run")
    program = find_program(name, source.reader)
    if program is None:
        raise Unrepeatable(f"the engine lacks {lacking[0]} and there is no {name} on PATH")
    is_on_path = os.path.dirname(program) in os.get_exec_path()
    words = (os.path.basename(program) if is_on_path else program, source.file, *source.flags)
    process = MlirProcess(program, words, os.getcwd(), os.environ)
    return ToolRerun(Source(source.file, tool=words, text=source.text), process, typed=words)


def _without(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(each for each in names if each != name)
