"""Looks for a change of pipeline that mends a failure, and reruns to see that it does."""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Sequence

from msgspec import Struct

from rewritedbg.errors import UserError
from rewritedbg.lowerings.passes import PASSES
from rewritedbg.programs import find_program
from rewritedbg.record.fortran import is_fortran
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.source import Source
from rewritedbg.report.why import Finding, doubt, findings
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.text import wrapped
from rewritedbg.report.why.wording import pass_name
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.known_passes import all_passes
from rewritedbg.rerun.pass_list import PassList
from rewritedbg.rerun.remedies import remedies
from rewritedbg.rerun.runs import Rerun, Unrepeatable
from rewritedbg.rerun.tool_runs import ToolRerun
from rewritedbg.text import one_line
from rewritedbg.trace import Step, Trace

MAX_RERUNS = 24
MAX_SECONDS = 15
"""No rerun is begun after this long."""


class Advice(Struct):
    changes: list[str]
    command: str
    """The command that ran clean; empty for a hint."""
    checked: bool
    """Whether a rerun with the changes was clean."""
    untried_because: str = ""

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
    ran, finding, search = _passes_run(first.trace), first.subject(found), _Search()
    try:
        run = first.rerun(found)
        if run.source.tool and not any(map(PassList.of(run.words).positions, ran)):
            raise Unrepeatable("the command does not spell out its passes")
        if not _variants(run, ran, finding):
            return None
        if run.source.tool or run.source.patterns:  # The engine alone always does the same.
            run, trace, finding = first.reproduced(run, finding)
            ran = _passes_run(trace)
    except Unrepeatable as why:
        passes = PassList(tuple(f"--{name}" for name in ran))
        remedy = next(remedies(finding, passes, ran), None)
        return Advice([remedy.change], "", False, str(why)) if remedy else None
    return search.best(run, ran, finding)


class _Search:
    """Depth first: a change is kept if it removes the first finding, and then the next is tried."""

    def __init__(self) -> None:
        self._deadline = time.monotonic() + MAX_SECONDS
        self._tried: set[Rerun] = set()
        self._hint: Advice | None = None

    def best(self, run: Rerun, ran: list[str], finding: Finding) -> Advice | None:
        self._tried.add(run)
        return self._mend(run, ran, finding, []) or self._hint

    def _mend(
        self, run: Rerun, ran: list[str], finding: Finding, changes: list[str]
    ) -> Advice | None:
        for change, changed in _variants(run, ran, finding):
            if changed in self._tried:
                continue
            self._tried.add(changed)
            so_far = [*changes, change]
            try:
                runnable = _runnable(changed)
                left, now_ran = self._try(runnable)
            except Unrepeatable as reason:
                self._hint = self._hint or Advice(so_far, "", False, str(reason))
                continue
            if left == []:
                return Advice(so_far, runnable.command(), True)
            if not (left and _is_progress(finding, left)):
                continue
            if advice := self._mend(changed, now_ran, left[0], so_far):
                return advice
        return None

    def _try(self, run: Rerun) -> tuple[list[Finding] | None, list[str]]:
        """A rerun's findings, or `None` if it would not run; and the passes that it ran."""
        if len(self._tried) > MAX_RERUNS or time.monotonic() > self._deadline:
            raise Unrepeatable("the search for advice ran out of time")
        try:
            trace = run.trace()
        except Unrepeatable:
            raise
        except UserError:
            return None, []
        left = findings(trace)
        if left and os.strerror(errno.EACCES) in left[0].summary:
            raise Unrepeatable("the run would write a file that its command does not name")
        if not left and doubt(trace):
            raise Unrepeatable("this tool's trace is too poor to show a clean run")
        return left, _passes_run(trace)


def _variants(run: Rerun, ran: list[str], finding: Finding) -> list[tuple[str, Rerun]]:
    disabled = run.source.disabled
    variants = [
        (f"do not disable {name}", run.changed(disabled=_without(disabled, name)))
        for name in disabled
    ]
    for remedy in remedies(finding, PassList.of(run.words), ran):
        variants.append((remedy.change, run.with_words(remedy.passes.words)))
    return variants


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


def _passes_run(trace: Trace) -> list[str]:
    return list(dict.fromkeys(pass_name(Step(trace, each)) for each in Facts(trace).passes))


def _without(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(each for each in names if each != name)
