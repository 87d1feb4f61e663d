"""The vocabulary of a trace. docs/trace-format.md describes how the events fit together.

Ops, blocks and regions are *nodes* and share one space of ids; values have their own. Both count
from 1, and 0 means none. Texts, shapes and patterns are tables: the n-th such event has number n.
A field called `site` holds the id of a `Site`: the place in the user's code that did the thing.
"""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rewritedbg.text import near_path

FORMAT = "rewritedbg-trace"
VERSION = 2
MAX_REGIONS = 1 << 16

Natural = Annotated[int, Meta(ge=0)]
Ids = tuple[Natural, ...]
Packed = tuple[Natural | Ids, ...]
"""Groups of values. Nearly all hold one value, which then stands bare."""
Capability = Literal["ir", "verdicts", "outcomes", "reasons", "types", "mapping", "casts"]
StepKind = Literal[
    "pass",
    "verdict",
    "fold",
    "pattern",
    "rollback",
    "commit",
    "cast",
    "change",
    "driver",
    "iteration",
    "visit",
    "rewrite",
]
CastKind = Literal["source", "target", "explicit", "unknown"]
# fmt: off
StepOutcome = Literal[
    "unknown",                                         # any step that was not seen to end
    "succeeded", "failed",                             # pass
    "legal", "illegal", "no-rule", "ignored",          # verdict
    "folded", "unchanged",                             # fold (or "rolled-back")
    "applied", "declined", "rolled-back",              # pattern
    "cancelled", "unused", "materialized", "stayed",   # cast (or "failed")
    "converged", "gave-up",                            # driver (or "done")
    "erased", "changed",                               # visit (or "unchanged")
    "done",                                            # rollback, commit, change
]
Ground = Literal[
    "own",           # the pattern's own words, or none
    "recursion",     # it is at work further up, so the driver skipped it
    "operand-type",  # the driver could not convert an operand's type for it
    "type",          # the rewriter could not convert another type for it
    "one-to-many",   # it takes one value for each operand, and one has several or none
    "made",          # an op that it made could not be legalized
    "changed",       # nor could one that it changed
]
# fmt: on
UNDOING = ("declined", "rolled-back")
"""The outcomes that undo a step's work."""


def _unpacked(groups: Packed) -> tuple[Ids, ...]:
    return tuple([(each,) if isinstance(each, int) else each for each in groups])


class RunLine(Struct):
    """One command of a lit test."""

    file: str
    line: Natural
    text: str
    """As the test has it. It is shown, and never run."""
    outcome: Literal["passed", "failed", "not-run"] = "not-run"
    processes: list[int] = []
    """The numbers of those that it started, in rising order."""
    error_line: Natural = 0
    """The line of the test that its first error names, as FileCheck's does."""


class Header(Struct, kw_only=True):
    """The first line of a trace file."""

    format: str = FORMAT
    version: int = VERSION
    producer: str
    """`engine`, `probe`, `debug-log`, `action-log` or `calls`."""
    producer_version: str
    command: list[str]
    """The SOURCE that was run. It is shown, and never run on the trace's say-so."""
    sources: Mapping[str, str] = {}
    """The text of each input file by name, the main one first."""
    missing: dict[Capability, str] = {}
    """What this producer could not capture, each with a sentence on how to get it."""
    notes: list[str] = []
    """What the user should know about this run, such as which lowering was chosen."""
    disabled: list[str] | None = None
    """The patterns that the run was told to do without; `None` if only `command` says."""
    verifies_diagnostics: bool = False
    """A tool ran with `--verify-diagnostics`, though `command` may not show it."""
    run_lines: list[RunLine] = []
    """If the command was lit, those of its tests."""

    @property
    def is_respelled(self) -> bool:
        """Whether attributes are spelled by rewritedbg's printer, which may differ from MLIR's."""
        return self.producer == "engine"

    @property
    def lowers_calls(self) -> bool:
        """Whether this is SPIR-V call lowering, which has LLVM IR for input and no driver.

        Its conversions only say how long the mapping lasts.
        """
        return self.producer == "calls"


class _Event(Struct, array_like=True, gc=False, tag_field="event"):
    pass


class _Repeated(Struct, array_like=True, gc=False, tag_field="event", frozen=True):
    """An event that occurs many times over, so that equal ones are worth holding once."""


# Tables


class Text(_Event, tag="text"):
    """A type, an attribute, a file name, a rule or a reason."""

    text: str


class Shape(_Event, tag="shape"):
    """All that like ops have in common. Types and attribute values are text numbers."""

    name: str
    result_types: Ids = ()
    properties: dict[str, Natural] = {}
    attributes: dict[str, Natural] = {}
    regions: Annotated[int, Meta(ge=0, le=MAX_REGIONS)] = 0
    text: Natural = 0
    """How a log printed the op: a line, and one more after each region. It is shown as it is."""


class Syntax(_Event, tag="syntax"):
    """How the tool prints the ops of a shape that are as the other fields say, at whatever step."""

    shape: Natural
    operand_types: Ids = ()
    form: str = ""
    """From the op's name on, with holes: see docs/trace-format.md. Empty for the generic form."""
    texts: Ids = ()
    """The types and attributes that fill the holes, in order."""
    successors: Natural = 0
    entries: tuple[Ids | None, ...] = ()
    """The types of each region's arguments; `None` for a region with no block."""
    repeats: Ids = ()
    """If one comes twice: for each operand and successor, the position of the first equal one."""
    body: Ids = ()
    """The shapes of the ops in the regions that the form leaves out."""
    wiring: Ids = ()
    """Which of those regions' values each of their operands is, from 1; 0 for one from outside."""


class Aliases(_Event, tag="aliases"):
    """The definitions that the tool would print above one type or attribute, a line each."""

    definitions: str


class Pattern(_Event, tag="pattern"):
    name: str
    root: str = ""
    """The op that it is rooted on; empty if it takes any op."""
    benefit: int | None = None
    full_name: str = ""
    file: str = ""
    line: Natural = 0
    code: str = ""
    """The pattern's source text from `line` on, where the producer has it."""
    site: Natural = 0
    """Where its C++ begins."""


class Frame(Struct, array_like=True, frozen=True, gc=False):
    """A place in a compiler's code. Without debug information there is only the function."""

    function: str
    file: str = ""
    line: Natural = 0

    @property
    def place(self) -> str | None:
        return f"{self.file}:{self.line}" if self.file else None

    def __str__(self) -> str:
        return near_path(self.place) if self.place else self.function


class Site(_Event, tag="site"):
    """May come after the events that refer to it, or never, as in a trace that was cut."""

    id: Natural
    frames: tuple[Frame, ...]
    """Those outside MLIR's plumbing, innermost first, up to the pattern or the pass."""


class Callback(_Event, tag="callback"):
    """Where the code is that answers for a subject, from this step on."""

    kind: Literal["fold", "legality", "pass"]
    subject: Natural
    """A text: the name of the op that folds, the verdict's rule, or the pass's detail."""
    site: Natural


class Names(_Event, tag="names"):
    """What values and blocks were called in the source, without `%` and `^`."""

    values: dict[Natural, str]
    blocks: dict[Natural, str] = {}


class Definitions(_Event, tag="definitions"):
    """Alias definitions and the resource section that the module's text relies on."""

    aliases: str = ""
    resources: str = ""


# The IR. A region is one flat list of block labels and ops: a block runs to the next label.


class Root(_Event, tag="root"):
    """From here on, this op is the module in view."""

    op: Natural


class Create(_Event, tag="op"):
    """A new op, placed after a node. Its regions have the ids `id + 1`, `id + 2`, and so on."""

    id: Natural
    after: Natural
    """An op or a block label; 0 leaves it detached."""
    shape: Annotated[int, Meta(ge=1)]
    results: Ids = ()
    operands: Ids = ()
    successors: Ids = ()
    file: Natural = 0
    line: Natural = 0
    column: Natural = 0
    original: Natural = 0
    """The op that it is a clone of."""
    site: Natural = 0


class Block(_Event, tag="block"):
    """A new label after a node or at a region's start. Ops that follow become its own."""

    id: Natural
    after: Natural
    arguments: Ids = ()
    types: Ids = ()


class Move(_Event, tag="move"):
    """Move the nodes from `first` to `last`. A single erased node may be put back this way."""

    first: Natural
    last: Natural
    after: Natural
    site: Natural = 0


class Erase(_Event, tag="erase"):
    """Take out an op with all it holds, or just the label of a block."""

    id: Natural
    site: Natural = 0


class Modify(_Event, tag="modify"):
    """An op changed in place. This is its new state."""

    id: Natural
    shape: Natural
    operands: Ids = ()
    successors: Ids = ()
    site: Natural = 0
    """None if the rewriter was not told."""


class Locate(_Event, tag="locate"):
    """An op lost its place in a file, or gained one, while it stood."""

    id: Natural
    file: Natural = 0
    line: Natural = 0
    column: Natural = 0


class Arguments(_Event, tag="arguments"):
    """A block's arguments changed in place. This is its new state."""

    id: Natural
    arguments: Ids = ()
    types: Ids = ()


# Steps


class Step(_Event, tag="step"):
    """Begins a step, inside the latest one of lesser depth. The events that follow are its own."""

    kind: StepKind
    depth: Natural
    op: Natural = 0
    outcome: StepOutcome = "unknown"
    detail: Natural = 0
    """A pattern's number; else a text: a pass's name and options, a verdict's rule, a remark."""


class Outcome(_Repeated, tag="outcome", frozen=True):
    """Ends the latest step at `depth`. To decline or roll back undoes its mapping entries."""

    depth: Natural
    outcome: StepOutcome
    reason: Natural = 0
    line: Natural = 0
    """The line of the pattern's file that declined."""
    ground: Ground | None = None
    """The kind of an attempt's reason; `None` if only its words say."""
    sites: Ids = ()
    """Where each of its reasons was given."""


class Measure(_Event, tag="measure"):
    """Of the latest pass at `depth`, before its outcome. Counts include the op that it ran on."""

    depth: Natural
    ops_before: Natural
    ops_after: Natural
    microseconds: Natural
    """With the verifier's time and the recorder's."""


class Repeating(_Event, tag="repeating"):
    """The driver in hand is in a loop, so the rest of its steps are not stored."""

    rewrites: Natural
    """How many in a row have each rewritten what the one before left."""


# The driver's own state


class Conversion(_Event, tag="conversion"):
    """A run of the driver begins with the next step."""

    mode: Literal["partial", "full", "analysis", "unknown"]
    root: Natural = 0
    rollback: bool = True
    patterns: Ids = ()
    """Those of one root are in the order in which they are tried."""
    rules: tuple[str, ...] = ()
    """The target's rules, in words."""


class ConversionEnd(_Event, tag="conversion-end"):
    succeeded: bool


class Remap(_Event, tag="remap"):
    """What a pattern was given for each operand."""

    packed: Packed

    @property
    def operands(self) -> tuple[Ids, ...]:
        return _unpacked(self.packed)


class ConvertType(_Repeated, tag="type", frozen=True):
    """The type converter's answer; `None` is failure. Inner types come before outer ones."""

    type: Natural
    to: Ids | None
    reason: Natural = 0
    site: Natural = 0
    """The conversion that answered."""


class Replace(_Event, tag="replace"):
    """An op waits for the commit. Each result maps to its new values; with none, it is dropped."""

    op: Natural
    packed: Packed = ()
    site: Natural = 0

    @property
    def values(self) -> tuple[Ids, ...]:
        return _unpacked(self.packed)


class Map(_Event, tag="map"):
    """A mapping entry that no `Replace` implies: a block argument's, or a cast's."""

    old: Ids
    new: Ids


class Cast(_Event, tag="cast"):
    """The op just created is one of the driver's casts, made on behalf of the value `original`."""

    op: Natural
    kind: CastKind
    original: Natural = 0


class Signature(_Event, tag="signature"):
    """A block's signature was converted: what stands for each old argument."""

    old: Natural
    new: Natural
    arguments: tuple[Ids, ...]


class Unreported(_Event, tag="unreported"):
    """The events that follow mend `count` differences that the compiler made without notice."""

    count: Natural


class Hazard(_Event, tag="hazard"):
    """An edit that a driver cannot allow for. The edit has its own event too."""

    kind: Literal["erased-in-use", "erased-untold", "changed-untold"]
    """What is `untold` was done by a pattern without its rewriter."""
    op: Natural


# The run as a whole


class Process(_Event, tag="process"):
    """The steps that follow ran in this process. They count from 1, in the order of starting."""

    number: int
    program: str
    """Its file's name, without the folder."""


class Revised(_Event, tag="header"):
    """Takes the header's place, since some of that is known only once the run is over."""

    header: Header


class Diagnostic(_Event, tag="diagnostic"):
    severity: Literal["error", "warning", "note", "remark"]
    message: str
    op: Natural = 0
    location: str = ""
    origin: Literal["compiler", "verifier", "stderr", "mismatch"] = "compiler"
    """`verifier` is known to be the IR's verifier. `stderr` is the last that a failed command
    printed, about whatever. `mismatch` is a complaint of `--verify-diagnostics`."""
    site: Natural = 0


class Crash(_Event, tag="crash"):
    """The producer died, or a pattern raised. The steps that never ended were in hand."""

    message: str
    frames: tuple[str, ...] = ()
    is_ours: bool = False
    """The fault was in rewritedbg's own code, so the steps in hand are not to blame."""
    own_frame: int | None = None
    """Which of `frames` is the innermost outside the driver and the libraries, if that is known."""
    was_killed: bool = False
    """By a signal from outside, which may come at any step."""
    is_endless: bool = False
    """The engine ended the run itself, at a limit past which patterns are taken to loop."""
    site: Natural = 0


class Held(_Event, tag="held"):
    """The ops whose addresses dying code had in its registers and frames, innermost first."""

    ops: Ids
    in_registers: Ids = ()
    """Those that were surely in use. A frame may still have what an earlier call left there."""


class End(_Event, tag="end"):
    """The last event of a trace that was not cut."""

    status: Literal["succeeded", "failed", "crashed", "cancelled"]
    exit_code: int = 0
    output_closed: bool = False
    """The tool was stopped because what read its output had gone, as after `| head`."""
    timed_out: bool = False
    """A cancelled run had reached its time limit."""
    seconds: float = 0
    """How long a cancelled run had taken; 0 if that is not known."""
    stalled_seconds: float = 0
    """For how many of those, at the end, no new step had begun."""


Event = (
    Text | Shape | Syntax | Aliases | Pattern | Site | Callback | Names | Definitions
    | Root | Create | Block | Move | Erase | Modify | Locate | Arguments
    | Step | Outcome | Measure | Repeating
    | Conversion | ConversionEnd | Remap | ConvertType | Replace | Map | Cast | Signature
    | Unreported | Hazard | Process | Revised | Diagnostic | Crash | Held | End
)  # fmt: skip
