"""One attempt of a pattern: what it was given, what it asked, and what it did."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from rewritedbg.trace import Step, Trace
from rewritedbg.trace import events as ev

_TURNS = ("verdict", "visit")
"""The steps at which a driver comes to an op."""


class Candidate(NamedTuple):
    """A fold, or a pattern that could take the op."""

    name: str
    benefit: int | None
    step: Step | None
    """`None` if it was not tried."""


@dataclass
class Work:
    """A step's own events, sorted by kind."""

    remapped: tuple[ev.Ids, ...] | None = None
    types: list[ev.ConvertType] = field(default_factory=list)
    signatures: list[ev.Signature] = field(default_factory=list)
    created: list[int] = field(default_factory=list)
    replaced: list[ev.Replace] = field(default_factory=list)
    modified: dict[int, None] = field(default_factory=dict)
    erased: list[int] = field(default_factory=list)
    moves: int = 0
    unreported: int = 0
    unread: int = 0
    """How many events were past the limit."""


def work_of(step: Step, limit: int | None = None) -> Work:
    work = Work(unread=0 if limit is None else max(step.event_count - limit, 0))
    for event in islice(step.all_events(), limit):
        match event:
            case ev.Create() | ev.Block():
                work.created.append(event.id)
            case ev.Modify() | ev.Arguments():
                work.modified[event.id] = None
            case ev.Erase():
                work.erased.append(event.id)
            case ev.Replace():
                work.replaced.append(event)
            case ev.ConvertType():
                work.types.append(event)
            case ev.Remap() if work.remapped is None:
                work.remapped = event.operands
            case ev.Signature():
                work.signatures.append(event)
            case ev.Move():
                work.moves += 1
            case ev.Unreported():
                work.unreported += event.count
    return work


def candidates(step: Step) -> Iterator[Candidate]:
    """For a verdict, a visit or an attempt: all that was tried on its op, then what was not."""
    trace, parent = step.trace, step.parent
    turn = step if step.kind in _TURNS else parent if parent and parent.kind in _TURNS else None
    tried = set()
    for each in turn.children() if turn else [step]:
        if each.kind in ("fold", "pattern"):
            pattern = each.pattern
            name, benefit = (pattern.name, pattern.benefit) if pattern else ("fold", None)
            tried.add(name)
            yield Candidate(name, benefit, each)
    run, roots = trace.conversion_at(step.number), (step.op_name, "")
    for number in run.event.patterns if run and not (turn and turn.kind == "visit") else ():
        pattern = trace.patterns[number]
        if pattern.root in roots and pattern.name not in tried:
            yield Candidate(pattern.name, pattern.benefit, None)


def like_candidates(step: Step) -> Iterator[tuple[Candidate, int]]:
    """The candidates but the step itself. Those that fared alike are the first, and their count."""
    alike: dict[object, list[Candidate]] = {}
    for each in candidates(step):
        tried = each.step
        if not tried or tried.number != step.number:
            end = tried and (tried.outcome, tried.reason)
            alike.setdefault((each.name, each.benefit, end), []).append(each)
    return ((each[0], len(each)) for each in alike.values())


def driver_of(trace: Trace, attempt: int) -> str | None:
    """`conversion`, `greedy` or `walk`; `None` if the trace shows no driver at work."""
    step = trace.parent_of(attempt)
    if trace.form(step).kind != "visit":
        return "conversion" if trace.conversion_at(attempt) else None
    while step and (form := trace.form(step)).kind != "driver":
        step = trace.parent_of(step)
    return trace.texts[form.detail] if step else None


def nearest_attempt(step: Step | None) -> Step | None:
    """The attempt that a step is; for an op's turn, its last one; else the one it lies in."""
    if step and step.kind in _TURNS and (own := [each for each in step.children() if each.pattern]):
        return own[-1]
    while step and not step.pattern:
        step = step.parent
    return step
