"""What `why` answers with."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from rewritedbg.trace.events import Frame
from rewritedbg.trace.snapshot import Location

# fmt: off
Kind = Literal[
    "no-pattern", "declined", "unconvertible-type", "illegal-result", "live-cast",  # a pass failed
    "leftover-op", "leftover-cast",                                                 # exit status 0
    "crash", "error", "hang", "misuse",
]
# fmt: on


class Cause(Struct, frozen=True):
    """The deepest cause, free of particulars: failures with equal causes are one finding."""

    what: Literal[
        "no-pattern",  # The subject is an op, for which a pass has no pattern.
        "declined",  # ... an op or a dialect, whose patterns declined.
        "type",  # ... a kind of type, such as `tensor`, that does not convert.
        "accepted",  # ... an op that a pass's target called legal.
        "unreplaced",  # ... an op whose pattern reported success and left it.
        "old-value",  # ... an op that a pattern built with an unconverted value or type.
        "retyped",  # ... an op that a pattern replaced with a value of another type.
        "unvisited",  # ... a dialect, whose ops a pass never looked at.
        "no-pass",  # ... a dialect that no pass lowers.
        "too-early",  # ... a pass that ran before there was work for it.
        "disagreement",  # ... the pass, or the two, that give a type a form of their own.
        "lone-cast",  # ... a pass, or the input, with a cast that nothing undoes.
        "loop",  # ... the patterns and ops of a cycle.
        "stall",  # ... a pattern or a pass that did not return.
        "unconverged",  # ... a pass whose driver did not come to rest, though no cycle shows.
        "misuse",  # ... a pattern or a pass; the detail is the rule that it broke.
        "crash",
        "error",
    ]
    subject: str
    detail: str = ""


class Evidence(Struct):
    """One line, and the step that shows it."""

    text: str
    step: int | None = None
    children: list[Evidence] = []


class Explanation(Struct):
    """A cause in words: the part of a finding that does not depend on how the run failed."""

    cause: Cause
    sentences: list[str]
    evidence: list[Evidence]
    step: int
    passes: list[str] = []
    culprit: int = 0
    """The attempt to blame, where the cause does not make it that of `step`."""
    frame: Frame | None = None
    """The very line to blame, where that is not the attempt's own."""
    location: Location | None = None
    """The place in the input to show, where that is not the op's own."""

    def tell(self, *lines: Evidence) -> None:
        """Add lines of evidence that are sentences too."""
        self.sentences += (each.text for each in lines)
        self.evidence += lines

    def lead_to(self, deeper: Explanation) -> None:
        """Go on with what lies behind this, which is then the cause."""
        self.sentences += deeper.sentences
        self.evidence += deeper.evidence
        self.cause, self.passes, self.step = deeper.cause, deeper.passes, deeper.step or self.step


class Finding(Struct, kw_only=True):
    kind: Kind
    op: str
    """The name of the op that the failure shows on; empty if there is none."""
    location: str | None
    step: int
    """The step to open; 0 only if the trace has none."""
    summary: str
    excerpt: list[str]
    """The source line and a caret, if the trace holds the source."""
    evidence: list[Evidence]
    cause: Cause
    ops: list[str]
    """The names of all the ops that this cause affects."""
    passes: list[str]
    """The passes involved, the one at fault first."""
    pattern: str | None = None
    """The one to blame, if the trace shows one."""
    source: str | None = None
    """`FILE:LINE` of the code to blame, if the trace knows it."""

    @property
    def headline(self) -> str:
        return ": ".join(filter(None, (self.location, self.kind, self.op)))

    def lines(self) -> Iterator[tuple[int, Evidence]]:
        """The evidence in reading order, each line with its depth."""
        pending = [(0, each) for each in reversed(self.evidence)]
        while pending:
            depth, line = pending.pop()
            yield depth, line
            pending += ((depth + 1, each) for each in reversed(line.children))
