"""What a user can ask about any attempt of their tool."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from rewritedbg.record.recording import Progress
from rewritedbg.rerun.debugger.declines import return_taken
from rewritedbg.rerun.debugger.handover import Handover, find_debugger
from rewritedbg.rerun.debugger.reaching import reached, subjects_for
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.subjects import Subject
from rewritedbg.trace import Step
from rewritedbg.views.returns import Return


@dataclass(frozen=True)
class ToolInspector:
    """Its methods raise `UserError` if they cannot do as they are asked."""

    subjects: Callable[[Step], Iterable[Subject]]
    debugger: str = ""

    @staticmethod
    def of(first: FirstRun, debugger: str = "") -> ToolInspector:
        return ToolInspector(partial(subjects_for, first, is_asked_for=True), debugger)

    def return_of(self, attempt: Step, progress: Progress) -> Return:
        return return_taken(self.subjects(attempt), attempt, progress)

    def stop_at(self, attempt: Step, progress: Progress) -> Callable[[], int]:
        """The tool waits until the result has been called, which runs the debugger, or dropped."""
        debugger, tool = find_debugger(self.debugger), ExitStack()
        stop = reached(self.subjects(attempt), attempt, progress, is_heard=True)
        handover = Handover(debugger, attempt, tool.enter_context(stop))

        def debug() -> int:
            with tool:
                return handover.run()

        return debug
