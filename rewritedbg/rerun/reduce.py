"""Cuts a failing input down to a few lines that fail for the same cause."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from rewritedbg.errors import UserError
from rewritedbg.ir import Module, Op
from rewritedbg.ir.cloning import clone
from rewritedbg.ir.syntax.reader import read
from rewritedbg.ir.text import print_module
from rewritedbg.ir.verifier import InvalidOp, verify
from rewritedbg.record.fortran import is_fortran
from rewritedbg.report.ir_text import module_text
from rewritedbg.report.why import doubt, findings
from rewritedbg.report.why.pipes import inputs
from rewritedbg.rerun.cuts import CUTS, Cut
from rewritedbg.rerun.first_run import Failure, FirstRun
from rewritedbg.rerun.runs import Unrepeatable
from rewritedbg.text import counted
from rewritedbg.trace import Snapshot

_essence = attrgetter("kind", "op", "cause")
_NO_MLIR_INPUT = (
    "reduce needs the tool's input as MLIR: record a command that reads one .mlir or .fir file, "
    "with a tool that the probe can enter"
)


class Reduction:
    """`text` is the best so far at every moment, so `run` may be interrupted."""

    def __init__(self, first: FirstRun) -> None:
        """Raises `UserError` if there is nothing to reduce, or no way to rerun it."""
        self.headline, (run, trace, self.finding) = _failure_of(first)
        start = Snapshot(trace, next(n.start for n in inputs(trace) if self.finding.step in n))
        if not start.root:
            raise UserError(_NO_MLIR_INPUT)
        self.reruns = 0
        self._run = run.changed(case=None, keep_constants=first.source.keep_constants)
        self._module = read(module_text(start), run.source.file, 0, None)
        # What another version of MLIR accepts, only that version can judge.
        self._is_checkable = _is_valid(self._module.op)
        self._rejected: set[str] = set()
        self._most_before = self.size
        """Findings ahead of ours: errors that the input expected, in comments that are gone now."""
        # The real tool may spell an op otherwise than we do, but every tool reads the generic form.
        for generic in (not self._is_checkable, True):
            self._generic = generic
            if self._accept(self._module.op):
                return
        raise UserError(
            "the failure does not recur when the input is printed as MLIR and run again, so it "
            "cannot be reduced"
        )

    @property
    def size(self) -> int:
        return sum(1 for _ in self._module.op.walk())

    def run(self, progress: Callable[[str], object] = lambda _: None) -> None:
        before = None
        while before != self.text:
            before = self.text
            for cut in CUTS:
                self._exhaust(cut, progress)

    def _exhaust(self, cut: Cut[Any], progress: Callable[[str], object]) -> None:
        """Try runs of sites, halving their length. Later ones go first, as users do."""
        count = len(cut.sites(self._module.op))
        length = 1 if cut.singly else count
        while length and count:
            end = count
            while end > 0:
                start = max(end - length, 0)
                state = f"{counted(self.size, 'op')} left after {counted(self.reruns, 'rerun')}"
                progress(f"cutting {cut.name}: {state}")
                root = clone(self._module.op)
                cut.apply(root, start, end)
                if self._accept(root):
                    count = len(cut.sites(root))
                end = min(start, count)
            length = 0 if length == 1 else (min(length, count) + 1) // 2

    def _accept(self, root: Op) -> bool:
        """Keep a candidate if it is valid and has the finding, with no more others before it."""
        if self._is_checkable and not _is_valid(root):
            return False
        module = Module(root, self._module.aliases, self._module.resources)
        text = print_module(module, self._generic)
        if text in self._rejected:
            return False
        self.reruns += 1
        try:
            found = findings(self._run.changed(text=text).trace())
        except Unrepeatable:
            raise
        except UserError:
            found = []
        essences = [_essence(each) for each in found[: self._most_before + 1]]
        if _essence(self.finding) in essences:
            self._most_before = essences.index(_essence(self.finding))
            self._module, self.text = module, text
            return True
        self._rejected.add(text)
        return False


def _failure_of(first: FirstRun) -> tuple[str, Failure]:
    """The first finding's headline, and that failure in a trace that holds the input whole."""
    if first.trace.header.lowers_calls:
        raise UserError("reduce works on MLIR; for LLVM IR, use llvm-reduce")
    if not (first.source.tool or first.recording.settled):
        raise UserError("reduce reruns its source, so it takes FILE [PASS…] or -- TOOL ARG…")
    found = findings(first.trace)
    if not found:
        raise UserError(f"there is nothing to reduce: {doubt(first.trace) or 'the run is clean'}")
    try:
        run = first.rerun(found)
        is_unread = not run.source.file or "ir" in first.trace.header.missing
        if is_unread or (run.source.tool and is_fortran(run.source.file)):
            raise UserError(_NO_MLIR_INPUT)
        subject = first.subject(found)
        return subject.headline, first.reproduced(run.changed(keep_constants=True), subject)
    except Unrepeatable as why:
        raise UserError(
            f"cannot reduce, since {why}\n"
            "note: save the IR, and give reduce a command that only runs the passes on it"
        ) from None


def _is_valid(root: Op) -> bool:
    try:
        verify(root)
    except InvalidOp:
        return False
    return True
