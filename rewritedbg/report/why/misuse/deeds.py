"""Who made an edit, and at which line."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from rewritedbg.report.why.finding import Evidence, Explanation
from rewritedbg.report.why.wording import actor, pass_label, pass_name
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev
from rewritedbg.views.sites import actor_frame, frame_at


@dataclass
class Deed:
    """Something that a step did wrong."""

    step: Step
    op: int
    """The op that it shows on."""
    frame: ev.Frame | None
    text: str
    """One sentence that names the doer and the deed."""
    remarks: list[str] = field(default_factory=list)
    """The harm that it does, and what was needed."""
    details: list[Evidence] = field(default_factory=list)
    sequels: list[int] = field(default_factory=list)
    """Later steps that only cope with it."""

    @property
    def sentences(self) -> list[str]:
        return [f"In {pass_label(self.step)}, {self.text}", *self.remarks]

    @property
    def evidence(self) -> Evidence:
        place = [Evidence(f"at {self.frame}", self.step.number)] if self.frame else []
        return Evidence(self.text, self.step.number, place + self.details)

    def add_to(self, explanation: Explanation) -> None:
        """As the root cause of the failure that is explained there."""
        is_placed = any(pass_label(self.step) in each for each in explanation.sentences)
        explanation.sentences += [self.text, *self.remarks] if is_placed else self.sentences
        explanation.evidence.append(self.evidence)
        explanation.step = explanation.culprit = self.step.number
        explanation.frame = self.frame
        explanation.passes.insert(0, pass_name(self.step))


def doer(step: Step) -> str:
    if step.kind in ("pattern", "fold"):
        return actor(step)
    if step.kind == "cast":
        return "a materialization"
    return "the pass" if step.kind in ("pass", "rewrite", "change") else "the driver"


def events_of(attempt: Step) -> Iterator[ev.Event]:
    """With those of the steps inside it, up to its outcome."""

    def goes_on(event: ev.Event) -> bool:
        return not (isinstance(event, ev.Outcome) and event.depth == attempt.depth)

    return takewhile(goes_on, attempt.trace.events_in(attempt.span))


def frame_of_edit(step: Step, nodes: Collection[int], replacing: bool = True) -> ev.Frame | None:
    """The line at which a step edited one of some nodes; else where the step's code begins."""
    for event in step.all_events():
        if isinstance(event, ev.Create | ev.Modify | ev.Erase):
            is_wanted = event.id in nodes
        elif isinstance(event, ev.Move):
            is_wanted = event.first in nodes
        elif isinstance(event, ev.Replace):
            is_wanted = replacing and event.op in nodes
        else:
            continue
        if is_wanted and (frame := frame_at(step.trace, event.site)):
            return frame
    within = step.enclosing_pass
    return actor_frame(within if within and doer(step) == "the pass" else step)
