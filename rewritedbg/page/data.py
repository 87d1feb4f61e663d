"""What a page holds. `assets/` reads these fields by name, or for the arrays in their order."""

from __future__ import annotations

from typing import NewType

from msgspec import Struct

LineId = NewType("LineId", int)
"""A place in `Page.lines`."""
TextId = NewType("TextId", int)
"""A place in `Page.texts`."""


class Span(Struct, array_like=True, frozen=True):
    text: str
    role: str
    link: str
    """Such as `step:12`, `value:3` or `action:why`; empty if it leads nowhere."""
    meaning: str
    """The definitions of the aliases in it."""


class Line(Struct, array_like=True, frozen=True):
    spans: tuple[int, ...]
    link: str
    tone: str
    hang: int | None
    note: str


class Shown(Struct, array_like=True, frozen=True):
    """What a pane shows at a step."""

    text: TextId
    focus: int = 0
    """The row to bring into view."""
    detail: str = ""
    """Follows the pane's title."""


class Dialog(Struct):
    title: str
    text: TextId


class Frame(Struct):
    """The screen at a step."""

    step: int
    title: LineId
    status: LineId
    finding: TextId
    panes: dict[str, Shown]
    """By name; another view of the op tree, by its action. One with nothing to say is left out."""
    dialogs: dict[str, Dialog] = {}


class Move(Struct, array_like=True, frozen=True):
    """What a key does at a step."""

    step: int
    said: LineId
    is_jump: bool


class Place(Struct, array_like=True):
    """A step in the list of steps, and the keys at it."""

    row: LineId
    current_row: LineId
    gap: LineId
    """Goes above the row, where steps were left out."""
    is_listed: bool
    unfolds: tuple[int, ...]
    """The unlisted steps that are listed while this is the current one."""
    moves: list[Move]
    """In the order of `Page.moving`."""


class Filter(Struct):
    """One setting of the key that folds idle steps away."""

    detail: str
    places: list[Place]
    """In the order of the frames."""


class Column(Struct, array_like=True):
    """Of the timeline."""

    first: int
    target: int
    height: float
    """From 0 to 1."""
    trouble: LineId
    pass_name: str


class Run(Struct):
    start: int
    notice: TextId
    """What was left out."""
    frames: list[Frame]
    filters: list[Filter]
    """The one to start with comes first."""
    charted: str
    """What the heights of the timeline count."""
    timeline: list[Column]
    dialogs: dict[str, Dialog]
    """By the action that opens each."""


class Veil(Struct):
    """Stands in for what would give away the answer to a question."""

    status: LineId
    pattern: Shown


class Scene(Struct):
    """A page of a lesson, before or after an answer."""

    address: str
    name: str
    run: int
    step: int
    guide: TextId
    look: str
    """The pane that the guide speaks of."""
    veil: Veil | None
    leads: dict[str, int]
    """The scene that each action turns to."""
    dialogs: dict[str, Dialog]


class Key(Struct):
    action: str
    keys: list[str]
    """As a browser names them."""
    label: str
    title: str
    word: str
    """For its button; empty if it has none."""


class Page(Struct):
    spans: list[Span]
    lines: list[Line]
    texts: list[tuple[LineId, ...]]
    titles: dict[str, str]
    """Of the panes, by name."""
    keys: list[Key]
    moving: list[str]
    """The actions that `Place.moves` answers."""
    views: list[str]
    """The actions that show another view of the op tree."""
    runs: list[Run]
    scenes: list[Scene]
