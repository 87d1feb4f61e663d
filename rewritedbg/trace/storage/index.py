"""What the index of a trace holds. A *position* is an event's place among all events, from 0."""

from __future__ import annotations

from array import array
from typing import NamedTuple, get_args

from msgspec import Struct, field

from rewritedbg.trace import events as ev
from rewritedbg.trace.storage.columns import (
    NEVER,
    Blobs,
    Bytes,
    Chains,
    Lifetimes,
    Numbers,
    flags,
    numbers,
)

STEP_KINDS: dict[ev.StepKind, int] = {kind: n for n, kind in enumerate(get_args(ev.StepKind), 1)}
OP, BLOCK, REGION = 1, 2, 3
"""What a node is; 0 if it is not defined."""

KEYS: dict[type, tuple[str, ...]] = {
    ev.Modify: ("id",),
    ev.Locate: ("id",),
    ev.Arguments: ("id",),
    ev.Replace: ("op",),
    ev.Map: ("old", "new"),
    ev.Cast: ("op", "original"),
    ev.Signature: ("old", "new"),
    ev.Site: ("id",),
    ev.Syntax: ("shape",),
    ev.Callback: ("subject",),
}
"""The fields by which events are looked up. A tuple of ids goes by its first."""
UNCOPIED = (ev.Block, ev.Modify, ev.Replace, ev.Map, ev.Names, ev.Revised)
"""These are too many or too large to hold twice."""


class Form(NamedTuple):
    """All that a step says but its op. Steps repeat themselves, so each form is held once."""

    kind: ev.StepKind
    depth: int
    outcome: ev.StepOutcome
    detail: int
    """The number of a pattern, or else of a text."""
    reason: int = 0
    line: int = 0
    ground: ev.Ground | None = None
    sites: ev.Ids = ()


class Steps(Struct):
    """By step number. Row 0 stands for the input."""

    starts: Numbers = numbers(0)
    """The position of each `Step` event."""
    parents: Numbers = numbers(0)
    ops: Numbers = numbers(0)
    forms: Numbers = numbers(0)
    kinds: Bytes = flags(0)
    undone: Numbers = numbers(0)
    """The step by which its work was undone, or 0."""
    by_op: Chains = field(default_factory=Chains)


class Conversions(Struct):
    """By the row of their `Conversion` event."""

    lasts: Numbers = numbers(NEVER)
    outers: Numbers = numbers(0)
    succeeded: Bytes = flags(0)
    answers: Chains = field(default_factory=Chains)
    """The rows of its `ConvertType` events, which are listed once for each conversion."""


class Nodes(Struct):
    """By id. Node 0 is the region in which detached nodes are kept."""

    kinds: Bytes = flags(REGION)
    positions: Numbers = numbers(0)
    """Of the event that made it."""
    shapes: Numbers = numbers(0)
    lines: Numbers = numbers(0)
    eventful: Bytes = flags(0)
    """Whether it is ever changed in place, replaced, or said to be a cast. Most ops are not."""
    slots: Numbers = numbers(1)
    """Its latest. A region's is the anchor of its ring, and holds its op."""


class Slots(Struct):
    """Each stay of a node in one place. Slot 0 means none."""

    nodes: Numbers = numbers(0, 0)
    regions: Numbers = numbers(0, 0)
    born: Numbers = numbers(0, 0)
    died: Numbers = numbers(NEVER, NEVER)
    moved: Bytes = flags(0, 0)
    """Whether it died by moving elsewhere, and not by erasure."""
    before: Numbers = numbers(0, 1)
    after: Numbers = numbers(0, 1)
    earlier: Numbers = numbers(0, 0)
    """The node's stay before this one."""


class Values(Struct):
    """By id."""

    owners: Numbers = numbers(0)
    types: Numbers = numbers(0)
    """0 if the type is not the same at all steps."""


class Links(Struct):
    """For each key, a list of numbers."""

    keys: Chains = field(default_factory=Chains)
    items: Numbers = numbers(0)

    def of(self, key: int) -> list[int]:
        return list(map(self.items.__getitem__, self.keys.rows(key)))


class Names(Struct):
    spellings: Blobs = field(default_factory=Blobs)
    rows: Numbers = numbers()
    """By id: the row of its spelling; 0 if it has none."""
    prefix: str = ""
    """What goes before a number, to make up a name."""

    def row(self, key: int) -> int:
        return self.rows[key] if key < len(self.rows) else 0


class Listing(Struct):
    """The events of one kind. Rows count from 1."""

    steps: Numbers = numbers(0)
    positions: Numbers = numbers(0)
    keys: dict[str, Chains] = {}
    copies: Blobs = field(default_factory=Blobs)
    """Rare events lie far apart, so they are read from here and not from their chunks."""


class Chunks(Struct):
    """Where the events are: in frames of the trace's file, or else in frames of the index's own."""

    firsts: Numbers = numbers(0)
    """The position at which each begins, and then the number of events."""
    offsets: Numbers = field(default_factory=lambda: array("Q"))
    sizes: Numbers = field(default_factory=lambda: array("Q"))
    is_own: Bytes = flags()
    own: Bytes = flags()


class CensusColumns(Struct):
    """The ops of a module at one step. A *place* is a row of `ops`."""

    ops: Numbers
    """In printed order."""
    by_id: Numbers
    """The places, in the order of their ops' ids."""
    by_name: dict[str, Numbers]
    tried: Numbers
    """The ops on which a conversion tries a pattern."""


class Summary(Struct):
    """What is known only once the whole run has been seen."""

    sorts: Bytes
    casts: Lifetimes
    retyped: Lifetimes
    """Values mapped to another type, for as long as they may still be wanted."""
    census: CensusColumns
    """At the last step."""
    suspects: Numbers
    """The attempts whose edits may not agree with their outcome."""


class Index(Struct):
    header: ev.Header
    """Without its sources."""
    sources: dict[str, Blobs] = {}
    """The lines of each, with their ends."""
    chunks: Chunks = field(default_factory=Chunks)
    texts: Blobs = field(default_factory=Blobs)
    op_names: list[str] = []
    forms: Blobs = field(default_factory=Blobs)
    steps: Steps = field(default_factory=Steps)
    conversions: Conversions = field(default_factory=Conversions)
    nodes: Nodes = field(default_factory=Nodes)
    slots: Slots = field(default_factory=Slots)
    values: Values = field(default_factory=Values)
    value_names: Names = field(default_factory=Names)
    block_names: Names = field(default_factory=Names)
    listings: dict[str, Listing] = {}
    """By the name of the events' class."""
    users: Links = field(default_factory=Links)
    """For each value, the ops that have it as an operand at some step."""
    stand_ins: Links = field(default_factory=Links)
    """For each value, the steps that mapped another to it."""
    mapped: tuple[Numbers, Numbers, Numbers] = field(
        default_factory=lambda: (array("I"), array("I"), array("I"))
    )
    """For each entry of a single value: its step, that value, and the new one if there is one."""
    retyped_nodes: Numbers = numbers()
    """The ops and blocks whose values do not keep one type."""
    changing_steps: Numbers = numbers()
    """Those that change the IR."""
    new_shapes: Numbers = numbers(0)
    """By the row of each `Modify`."""
    modified: Numbers = numbers(0)
    """Likewise, its op."""
    summary: Summary | None = None
