"""What a `lesson.toml` holds."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from rewritedbg.trace import events as ev

Words = Annotated[str, Meta(pattern=r"\S")]
Look = Literal["steps", "pattern", "mapping", "casts"]


class _Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Facts(_Table, frozen=True, kw_only=True):
    """What is true of a step. All that is given must hold; `*` in a name stands for any text."""

    kind: ev.StepKind | None = None
    op: str | None = None
    pattern: str | None = None
    outcome: ev.StepOutcome | None = None
    within: str | None = field(default=None, name="pass")
    operands: str | None = None
    """The types that a pattern was given, as in `i32, f32`."""
    signature: str | None = None
    """The argument types of a block that the step converted."""
    creates: str | None = None
    cast: Literal["source", "target", "none"] | None = None
    """The kind of a cast that the driver made in this step."""
    casts: Annotated[int, Meta(ge=0)] | None = None
    """How many it made."""
    ir: tuple[str, ...] = ()
    """Each is part of some line of the IR."""
    no_ir: tuple[str, ...] = ()


class Anchor(Facts, frozen=True, kw_only=True):
    """Finds a step by what happens in it."""

    nth: Annotated[int, Meta(ge=1)] = 1


class Option(_Table, frozen=True, kw_only=True):
    """It is the right answer if its facts hold at the step that the question reveals."""

    say: Words
    facts: Facts = field(name="if")
    why_not: str = ""
    """For a learner who chose it wrongly."""


class Question(_Table, frozen=True, kw_only=True):
    ask: Words
    see: Anchor
    """The step to reveal, looked for after the page's own."""
    options: Annotated[tuple[Option, ...], Meta(min_length=2, max_length=9)]


class Page(_Table, frozen=True, kw_only=True):
    at: Anchor
    text: Words
    """With a question, this is shown once it is answered."""
    look: Look = "steps"
    question: Question | None = None


class Setup(_Table, frozen=True, kw_only=True):
    """A SOURCE. The files lie in the lesson's folder."""

    input: Words
    patterns: str = ""
    passes: tuple[str, ...] = ()
    twin: str = ""
    """The patterns file in C++. It is only shown."""

    def __post_init__(self) -> None:
        if self.twin and not self.patterns:
            raise ValueError("a `twin` needs `patterns`, the file that it is the twin of")


class Goal(_Table, frozen=True, kw_only=True):
    say: Words
    end: Facts | None = None
    """Holds at the last step."""
    somewhere: Facts | None = None
    nowhere: Facts | None = None

    def __post_init__(self) -> None:
        if not (self.end or self.somewhere or self.nowhere):
            raise ValueError("a goal needs `end`, `somewhere` or `nowhere`")


class Edit(_Table, frozen=True, kw_only=True):
    old: Words
    new: str


class Exercise(_Table, frozen=True, kw_only=True):
    run: Setup
    text: Words
    hint: Words
    done: Words
    goals: Annotated[tuple[Goal, ...], Meta(min_length=1)]
    solution: Annotated[tuple[Edit, ...], Meta(min_length=1)]
    twin_solution: tuple[Edit, ...] = ()
    at: Anchor | None = None
    """Where it opens. Without this it opens on its input, with the run hidden."""

    def __post_init__(self) -> None:
        if not self.run.patterns:
            raise ValueError("its `run` needs `patterns`, the file that the learner mends")
        if bool(self.run.twin) != bool(self.twin_solution):
            raise ValueError("`twin_solution` and a `twin` in its `run` need each other")


class Script(_Table, frozen=True, kw_only=True):
    title: Words
    summary: Words
    run: Setup
    pages: Annotated[tuple[Page, ...], Meta(min_length=1)] = field(name="page")
    exercise: Exercise | None = None
