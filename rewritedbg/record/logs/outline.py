"""What a log says, as a tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rewritedbg.trace import events as ev

UNNAMED = "(cut off)"
"""The name of an op whose first lines the log lacks."""


@dataclass(slots=True, eq=False)
class LoggedOp:
    name: str
    printed: str = ""
    """On one line, in generic form or its own. Empty if the log never prints it."""
    location: str = ""
    regions: int = 0
    """As far as a dump shows them."""


@dataclass(slots=True, eq=False)
class DumpedOp:
    op: LoggedOp
    lines: list[str]
    """One line, and one more after each region."""
    regions: list[list[DumpedOp | str]] = field(default_factory=list)
    """Ops, and the labels of blocks."""


@dataclass(slots=True, eq=False)
class Dump:
    """The IR as `--mlir-print-ir-before` or `-after` printed it."""

    title: str
    top: DumpedOp
    is_before: bool


@dataclass(slots=True, eq=False)
class Entry:
    """A step."""

    kind: ev.StepKind
    op: LoggedOp | None = None
    outcome: ev.StepOutcome = "unknown"
    detail: str = ""
    """A pass's name, or a pattern's full one."""
    reason: str = ""
    items: list[Item] = field(default_factory=list)
    made: tuple[LoggedOp, ...] | list[LoggedOp] = ()
    replaced: tuple[LoggedOp, ...] | list[LoggedOp] = ()
    heir: LoggedOp | None = None
    """The new op that was given blocks."""
    is_exhausted: bool = False
    """For a verdict: whether the driver was seen to run out of patterns."""
    takes_any_op: bool = False

    def attempts(self) -> list[Entry]:
        return [each for each in self.items if isinstance(each, Entry) and each.kind == "pattern"]

    @property
    def is_undone(self) -> bool:
        return self.outcome in ev.UNDOING

    @property
    def legalized(self) -> bool:
        """For a verdict: whether the op was legal, or a fold or a pattern dealt with it."""
        outcomes = {each.outcome for each in (self, *self.items) if isinstance(each, Entry)}
        return not outcomes.isdisjoint(("legal", "ignored", "applied", "folded"))


@dataclass(slots=True, eq=False)
class Run:
    """A run of the driver."""

    items: list[Item] = field(default_factory=list)
    succeeded: bool | None = None
    committed: bool = False
    follows_dump: bool = False
    """Whether it works on the IR of the dump before it."""

    def listed(self) -> list[LoggedOp]:
        """The ops that had a turn of their own, in order."""
        turns = (each.op for each in self.items if isinstance(each, Entry) and each.op)
        return list(dict.fromkeys(turns))


Item = Entry | Run | Dump | ev.Diagnostic | ev.Process


def steps_in(items: Sequence[Item], with_undone: bool = False) -> Iterator[Entry]:
    """At any depth, in no order."""
    pending = list(items)
    while pending:
        if isinstance(item := pending.pop(), Entry) and (with_undone or not item.is_undone):
            yield item
            pending += item.items


@dataclass
class Outline:
    items: list[Item] = field(default_factory=list)
    has_error: bool = False
    is_cut: bool = False
    """Whether it ends in the middle of something."""
    last_words: list[str] = field(default_factory=list)
    """What the tool printed as it died."""
    notes: list[str] = field(default_factory=list)

    @property
    def has_steps(self) -> bool:
        return any(isinstance(each, Entry | Run) for each in self.items)
