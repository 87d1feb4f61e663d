"""The changes of pipeline that might mend a finding, likeliest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.pass_options import Setting, settings
from rewritedbg.report.why.known import CLEANUP, RECONCILE
from rewritedbg.report.why.wording import listed
from rewritedbg.rerun.advice.ailment import Ailment
from rewritedbg.rerun.advice.guesses import likely_passes, likely_switches
from rewritedbg.rerun.advice.known_passes import ends_in_llvm, passes_for, takes_dialect
from rewritedbg.rerun.pass_list import PassList
from rewritedbg.trace import Snapshot, Step

_LOWERING = ("no-pass", "no-pattern", "declined", "accepted", "type", "unvisited")
"""The causes that another pass may remove."""


class Remedy(NamedTuple):
    change: str
    """In words."""
    passes: PassList
    nested: PassList | None = None
    """The same with an added pass on the op's function, should the tool refuse it on the module."""


def remedies(ailment: Ailment) -> Iterator[Remedy]:
    """Those that the cause itself points to."""
    finding, passes = ailment.finding, ailment.passes
    cause = finding.cause
    if cause.what == "too-early":
        yield from _delay(passes, cause.subject, finding.passes[1:])
    elif cause.what == "disagreement":
        yield from _agree(passes, finding.passes)
        yield from _drop_options(ailment, finding.passes)
    elif cause.subject == CAST and cause.what == "no-pass":
        yield reconciling_last(passes)
    elif cause.what in _LOWERING:
        # A dialect is known by its first op, for which there may be a pass of its own.
        is_dialect = cause.what != "type" and "." not in cause.subject
        subjects = finding.ops[:1] if is_dialect else [cause.subject, *finding.ops[:1]]
        for name in dict.fromkeys(each for subject in subjects for each in passes_for(subject)):
            yield from _widen(passes, name)
            if not (
                ailment.is_others_job and cause.what != "type" and takes_dialect(name, finding.op)
            ):
                yield from _run(ailment, name)
        yield from _drop_options(ailment, ailment.at_fault)


def guessed_remedies(ailment: Ailment) -> Iterator[Remedy]:
    """Those that the tool's list of passes and the IR suggest. None is worth a hint untried."""
    finding, passes = ailment.finding, ailment.passes
    is_open = finding.cause.what in (*_LOWERING, "error")
    if not (is_open and finding.op and ailment.listed):
        return
    for name in ailment.at_fault:
        for _, holder in ailment.holding(name)[-1:] if finding.kind == "error" else ():
            for earlier in finding.passes[1:]:
                yield from islice(_delay(passes, earlier, [holder]), 1)
        yield from _widen(passes, name)
        yield from _nest(ailment, name)
        for key in likely_switches(ailment, name) if passes.positions(name) else ():
            changed = passes.with_settings(name, [*passes.settings(name), Setting(key, "", key)])
            yield Remedy(f"give {key} to {name}", changed)
    likely = likely_passes(ailment)
    known = [each for kind in (finding.op, *ailment.type_kinds) for each in passes_for(kind)]
    for new in (*likely[:1], CLEANUP, *known[:3], *likely[1:]):
        if new.partition("=")[0] in ailment.listed:
            yield from islice(_add(ailment, new), 1)


def reconciling_last(passes: PassList) -> Remedy:
    return Remedy(f"add {RECONCILE} last", passes.inserted(len(passes.items), [RECONCILE]))


def _delay(passes: PassList, name: str, makers: Sequence[str]) -> Iterator[Remedy]:
    own = passes.positions(name)
    later = [position for maker in makers for position in passes.positions(maker)]
    if own and name == RECONCILE:
        yield Remedy(f"run {name} last", passes.moved(own[-1], len(passes.items)))
    elif own and later:
        yield Remedy(f"run {name} after {makers[0]}", passes.moved(own[-1], later[-1] + 1))
        yield Remedy(f"run {name} again after {makers[0]}", passes.inserted(later[-1] + 1, [name]))


def _agree(passes: PassList, names: Sequence[str]) -> Iterator[Remedy]:
    for setting in dict.fromkeys(each for name in names for each in passes.settings(name)):
        others, changed = [name for name in names if setting not in passes.settings(name)], passes
        for name in others:
            kept = [each for each in passes.settings(name) if each.key != setting.key]
            changed = changed.with_settings(name, [*kept, setting])
        if others:
            yield Remedy(f"also give {setting.spelling} to {listed(others)}", changed)


def _drop_options(ailment: Ailment, names: Sequence[str]) -> Iterator[Remedy]:
    """A plugin's options are its author's own switches."""
    passes = ailment.passes
    for name in filter(ailment.is_stock, names):
        given = passes.settings(name)
        for setting in given:
            changed = passes.with_settings(name, [each for each in given if each != setting])
            yield Remedy(f"run {name} without {setting.spelling}", changed)


def _widen(passes: PassList, name: str) -> Iterator[Remedy]:
    """A pass that is nested on one kind of op does not see into the others."""
    for position in passes.positions(name)[-1:]:
        if anchor := passes.anchor(position):
            wide = passes.inserted(position + 1, [passes.as_given(name)])
            yield Remedy(f"run {name} on the whole module too, and not only on {anchor}", wide)
            if passes.holds_one(position):  # It may fail where it is nested.
                change = f"run {name} on the whole module, and not on {anchor}"
                yield Remedy(change, wide.without(position))


def _nest(ailment: Ailment, name: str) -> Iterator[Remedy]:
    """A pass reads the attributes of the op that it runs on, and not those of one inside it."""
    trace, step = ailment.trace, Step(ailment.trace, ailment.finding.step)
    at, path = Snapshot(trace, step.number), ailment.nesting(step)[:-1]
    within = step.enclosing_pass
    if not (within and ailment.passes.positions(name)):
        return
    for depth in range(len(ailment.nesting(within)), len(path)):
        state = at.op(path[depth])
        is_symbol = "sym_name" in state.properties | state.attributes
        if is_symbol and any("." in key for key in state.attributes):
            inner = [trace.op_name(each) for each in path[: depth + 1]]
            moved = dict.fromkeys(ailment.passes.positions(name), inner)
            yield Remedy(
                f"run {name} on the {state.name}", ailment.passes.nested(ailment.anchors | moved)
            )


def _run(ailment: Ailment, new: str) -> Iterator[Remedy]:
    """Add a pass, give it the options that it lacks, or move it up if it runs too late."""
    (name, _, options), passes = new.partition("="), ailment.passes
    given = passes.settings(name)
    lacking = [e for e in settings(options) if e.key not in {each.key for each in given}]
    if not (own := passes.positions(name)):
        yield from _add(ailment, new)
    elif lacking:
        change = f"give {listed(each.spelling for each in lacking)} to {name}"
        yield Remedy(change, passes.with_settings(name, [*given, *lacking]))
    elif name not in ailment.at_fault:
        for other in ailment.at_fault:
            if (theirs := passes.positions(other)) and theirs[0] < own[0]:
                yield Remedy(f"run {name} before {other}", passes.moved(own[0], theirs[0]))


def _add(ailment: Ailment, new: str) -> Iterator[Remedy]:
    name, at_fault = new.partition("=")[0], ailment.at_fault
    if name in at_fault:
        return
    if ends_in_llvm(name) and not any(map(ends_in_llvm, at_fault or ailment.ran)):
        return  # That would be clean, but the user wants SPIR-V, EmitC or a dialect of their own.
    # What it makes must be lowered in turn, so it goes early; but after the op's own maker.
    makers = ailment.finding.passes[len(at_fault) :]
    made = max((at for each in makers for at in ailment.passes.positions(each)), default=-1)
    places = [each for each in ailment.places if each[0] > made]
    failing = [place for each in at_fault for place in ailment.holding(each) if place[0] > made]
    closing = [each for each in places if each[1] == RECONCILE][-1:]
    lowering = [each for each in places if ends_in_llvm(each[1])][:1]
    if ends_in_llvm(name):
        choices = failing[:1] + closing
    else:
        choices = sorted(lowering + failing[:1] + closing)[:1] + places[:1]
    for position, before in dict.fromkeys(choices):
        passes = ailment.passes.inserted(position, [new])
        anchors = {at + (at >= position): ops for at, ops in ailment.anchors.items()}
        function = ailment.function
        nested = passes.nested(anchors | {position: function}) if function else None
        yield Remedy(f"add {new} before {before}", passes, nested)
