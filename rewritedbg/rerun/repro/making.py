"""Makes the best reproducer that can be had of a run."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from rewritedbg.errors import UserError
from rewritedbg.record.recording import Progress
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.repro.at_hand import TRANSLATOR, AtHand, unrun_translator
from rewritedbg.rerun.repro.checking import checked, checked_translation
from rewritedbg.rerun.repro.choice import Translation, at_fault, outwards, pass_at
from rewritedbg.rerun.repro.dumps import dumped
from rewritedbg.rerun.repro.fates import Fate
from rewritedbg.rerun.repro.isolation import Isolated, after_all, isolations
from rewritedbg.rerun.repro.reproducer import Reproducer, command_of, tool_of
from rewritedbg.rerun.runs import Unrepeatable
from rewritedbg.rerun.tool_runs import ToolRerun
from rewritedbg.trace import Step
from rewritedbg.trace.diagnostics import disabled_patterns

_CHECK_SECONDS = 120
_HANG_SECONDS = 10
"""A pass that was stopped gets as long as it had then, up to this."""
_NEVER_RUN = "a saved trace is never run"


def reproducer(
    first: FirstRun, number: int | None = None, opt: str = "", progress: Progress = lambda _: None
) -> Reproducer:
    """For the pass at a step, or else the one at fault. `opt` names the tool to run it.

    Raises `UserError` if there is no such pass, or the IR before it cannot be had.
    """
    if first.trace.header.lowers_calls:
        raise UserError("repro works on MLIR; SPIR-V call lowering has no passes")
    subject = at_fault(first) if number is None else pass_at(first.trace, number)
    if isinstance(subject, Translation):
        return _of_translation(first, subject)
    return _Maker(first, subject, opt, progress).best()


def _of_translation(first: FirstRun, failure: Translation) -> Reproducer:
    isolated, made = after_all(failure.last), None
    if first.is_live:
        at_hand = AtHand(first.source, first.process(failure.last.step))
        made = checked_translation(isolated, failure.errors, at_hand)
    why = f"no {TRANSLATOR} at hand gives the same error" if first.is_live else _NEVER_RUN
    made = made or Reproducer(isolated, unrun_translator(), "Unchecked", why)
    return replace(made, origin=f"The IR after the last pass of: {command_of(first.trace)}")


class _Maker:
    def __init__(self, first: FirstRun, step: Step, opt: str, progress: Progress) -> None:
        self._first, self._step, self._progress = first, step, progress
        source = replace(first.recording.settled or first.source, time_limit=self._time_limit())
        source = replace(source, disabled=tuple(disabled_patterns(first.trace.header)))
        self._at_hand = AtHand(source, first.process(step.number), opt)

    def best(self) -> Reproducer:
        """A pass that another one runs may have no flag, or need what that one has set up."""
        named: list[Reproducer] = []
        for step in outwards(self._step):
            made = self._of(step)
            if not made:
                continue
            if made.verdict == "Not reproduced" and made.is_incomplete:
                made = self._with_constants(step) or made
            name, command = made.isolated.passes[0].name, command_of(step.trace)
            origin = f"The IR before {name}, at step {step.number} of: {command}"
            named.append(replace(made, origin=origin))
            if made.verdict == "Checked" or not self._first.is_live:
                return named[-1]
        if named:
            return named[0]
        source = shlex.join(self._first.source.arguments())
        raise UserError(
            f"the pass {self._step.detail} has no flag, so no command can name it\n"
            f"note: for the IR alone: rewritedbg show --generic --step {self._step.number - 1} "
            f"{source}"
        )

    def _of(self, step: Step) -> Reproducer | None:
        """`None` for a pass with no flag."""
        variants, at_hand = self._isolations(step), self._at_hand
        whole = next(variants)
        if not whole.passes[0].has_flag:
            return None
        why = _NEVER_RUN
        if self._first.is_live:
            why = "no opt tool at hand has this pass and these ops; name yours with --opt"
            made = checked(
                step, chain([whole], variants), at_hand.opts(whole.names), self._progress
            )
            if made and (made.verdict == "Checked" or at_hand.is_own(made.opt)):
                return made
            if made:  # Another project's tool has its own MLIR, and proves nothing by differing.
                why = f"the compiler's own opt tool is not at hand; {made.reason}"
        return Reproducer(whole, at_hand.unrun(whole.names, tool_of(step.trace)), "Unchecked", why)

    def _isolations(self, step: Step) -> Iterator[Isolated]:
        missing = step.trace.header.missing.get("ir")
        if step.op and not missing:
            return isolations(step)
        try:
            run = self._first.rerun_at(step.number)
            if not (isinstance(run, ToolRerun) and run.has_input()):
                raise Unrepeatable("the tool's input is gone")
            self._progress("having the tool print its IR")
            return iter([dumped(run, self._position(step))])
        except Unrepeatable as why:
            raise UserError(
                f"this trace does not hold the IR before {step.detail}, and {why}\n"
                f"note: {missing or 'the pass ran on an op that was not recorded'}"
            ) from None

    def _with_constants(self, step: Step) -> Reproducer | None:
        """The pass may depend on them, so a rerun keeps them. A host is not run again."""
        first, position = self._first, self._position(step)
        self._progress("running again for the large constants")
        self._at_hand = replace(
            self._at_hand, source=replace(self._at_hand.source, keep_constants=True)
        )
        with suppress(Unrepeatable):
            run = first.rerun_at(step.number).changed(keep_constants=True)
            for each in first.settings(run, step.number):
                with suppress(UserError):
                    trace = each.trace()
                    same = [Step(trace, number) for number in trace.find("pass")][position:]
                    if same and same[0].detail == step.detail:
                        made = self._of(same[0])
                        if made and not made.is_incomplete:
                            return made
        return None

    def _position(self, step: Step) -> int:
        """How many passes its process began before it."""
        start = self._first.process_at(step.number)[1].start
        return sum(1 for _ in step.trace.find("pass", range(start, step.number)))

    def _time_limit(self) -> float:
        end = self._first.trace.end
        if end and Fate.of(self._step, in_outline=True).how == "hangs":
            return min(end.seconds or _HANG_SECONDS, _HANG_SECONDS)
        return self._first.source.time_limit or _CHECK_SECONDS
