"""What a smaller input must still do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace

from rewritedbg.errors import UserError
from rewritedbg.record.source import Holding
from rewritedbg.report.why import Finding, findings
from rewritedbg.report.why.wording import gist
from rewritedbg.rerun.debugger.declines import declining_site
from rewritedbg.rerun.reduce.setups import Passes, Setup
from rewritedbg.rerun.repro.fates import errors_in
from rewritedbg.rerun.runs import Rerun, Unrepeatable
from rewritedbg.rerun.shell_test import CANNOT_TELL, BadTest, run_test
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.sites import frame_at, reason_frames


class Goal(ABC):
    headline: str
    notes: tuple[str, ...] = ()

    def holds(self, setup: Setup, text: str) -> bool:
        try:
            return self._holds(setup, text)
        except (Unrepeatable, BadTest):
            raise
        except UserError:
            return False

    def hold_to_op(self) -> None:  # noqa: B027
        """The IR is final. With fewer passes, its op must still come to the failure as it does now,
        since one that was not prepared for a pass fails there for another reason."""

    @abstractmethod
    def _holds(self, setup: Setup, text: str) -> bool: ...


class SameFinding(Goal):
    """The same kind, op and cause, from the same place in the compiler's code."""

    def __init__(self, run: Rerun, trace: Trace, finding: Finding) -> None:
        self.headline = finding.headline
        self._essence = _essence(trace, finding)
        self._return = declining_site(run, trace, finding)
        self._most_before = len(trace)
        """Findings ahead of ours: errors that the input expected, in comments that are gone now."""
        self._op, self._is_op_held = _op_in(trace, finding), False

    def hold_to_op(self) -> None:
        self._is_op_held = True

    def _holds(self, setup: Setup, text: str) -> bool:
        trace = (run := setup.rerun(text)).trace()
        for position, each in enumerate(findings(trace)[: self._most_before + 1]):
            op = _op_in(trace, each)
            if _essence(trace, each) != self._essence or (self._is_op_held and op != self._op):
                continue
            if self._return is None or declining_site(run, trace, each) == self._return:
                self._most_before, self._op = position, op
                return True
        return False


def _essence(trace: Trace, finding: Finding) -> Hashable:
    places = reason_frames(Step(trace, finding.step)) if finding.step else []
    if finding.kind == "crash":
        places += filter(None, (frame_at(trace, each.site) for each in trace.each(ev.Crash)))
    # What a pass held as it died may be left over from earlier work, and so changes with the input.
    op = finding.op * (finding.kind != "crash" or bool(finding.cause.subject))
    return finding.kind, op, finding.cause, finding.pattern, finding.source, tuple(places)


def _op_in(trace: Trace, finding: Finding) -> Hashable:
    """The op in hand at a finding's step, by its types and by what it holds."""
    op, at = trace.op_at(finding.step), Snapshot(trace, finding.step)
    if not op or Step(trace, finding.step).kind in ("pass", "change"):
        return None
    types = tuple(map(at.type_of, (*at.operands(op), *at.op(op).results)))
    return types, frozenset(map(trace.op_name, at.walk(op)))


class SameError(Goal):
    """For a tool that runs no pass, and so leaves no trace."""

    def __init__(self, setup: Setup, text: str) -> None:
        self.headline = self._first_error(setup, text)

    def _holds(self, setup: Setup, text: str) -> bool:
        return self._first_error(setup, text) == self.headline

    @staticmethod
    def _first_error(setup: Setup, text: str) -> str:
        return next(iter(errors_in(setup.rerun(text).output().ended.stderr)), "")


Control = Callable[[Setup, str], Rerun]


class FailsTest(Goal):
    """A test for wrong code also fails on a program that has lost its meaning.

    So where the input can be made to pass the test, by a control run that leaves the guilty work
    undone, each smaller one must pass that too.
    """

    def __init__(self, test: str, setup: Setup, text: str, whole: Passes | None) -> None:
        """`whole` is the same run, as passes. Raises `UserError` if the test passes."""
        self._test, self._is_first = test, True
        self._complaint = self._verdict(setup.rerun(text))
        if not self._complaint:
            raise UserError("there is nothing to reduce: the test passes")
        if self._complaint[1] == CANNOT_TELL:
            raise UserError(f"the test cannot tell: it exits {CANNOT_TELL} on the whole input")
        self.headline, self._control = "while the test fails", None
        self.notes = (
            "no run was found that passes the test, so a cut may make it fail for another reason; "
            f"have it exit {CANNOT_TELL} on a program that it cannot judge",
        )
        for how, control in _controls(setup, whole):
            if self._passes(control, setup, text):
                self.headline += f", and passes {how}"
                self._control, self.notes = control, ()
                break

    def _holds(self, setup: Setup, text: str) -> bool:
        if self._verdict(setup.rerun(text)) != self._complaint:
            return False
        return not self._control or self._passes(self._control, setup, text)

    def _passes(self, control: Control, setup: Setup, text: str) -> bool:
        try:
            return not self._verdict(control(setup, text))
        except UserError:
            return False

    def _verdict(self, run: Rerun) -> tuple[int, int, str] | None:
        """The tool's status, and the test's with what it said; `None` if the test passes."""
        tool, printed = run.output()
        ended = run_test(self._test, printed, run.source.time_limit, self._is_first)
        self._is_first = False
        said = next(iter(errors_in(ended.stderr)), "")
        return (tool.code, ended.code, gist(said)) if ended.code else None


def _controls(setup: Setup, whole: Passes | None) -> Iterator[tuple[str, Control]]:
    """The nearest to the failing run first, since it leaves a cut the fewest ways to cheat."""
    if whole and len(whole.passes) > 1:
        for name in dict.fromkeys(each.name for each in whole.passes):
            yield f"without {name}", _without(name, whole)
    if setup.rerun("").source.tool:
        yield (
            "with no optional rewrite",
            lambda setup, text: setup.rerun(text).changed(holding=Holding(0)),
        )
    if whole:
        yield "with no pass", lambda _, text: whole.opt.rerun(text, ())


def _without(name: str, whole: Passes) -> Control:
    def control(setup: Setup, text: str) -> Rerun:
        run = setup if isinstance(setup, Passes) else whole
        return replace(run, passes=tuple(e for e in run.passes if e.name != name)).rerun(text)

    return control
