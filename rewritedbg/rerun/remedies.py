"""The changes of pipeline that might mend a finding, likeliest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rewritedbg.report.why import Finding
from rewritedbg.report.why.known import RECONCILE
from rewritedbg.report.why.wording import listed
from rewritedbg.rerun.known_passes import ends_in_llvm, passes_for
from rewritedbg.rerun.pass_list import PassList


class Remedy(NamedTuple):
    change: str
    """In words."""
    passes: PassList


def remedies(finding: Finding, passes: PassList, ran: Sequence[str]) -> Iterator[Remedy]:
    """`ran` names the passes of the run, in order."""
    cause = finding.cause
    if cause.what == "too-early":
        yield from _delay(passes, cause.subject, finding.passes[1:])
    elif cause.what == "disagreement":
        yield from _agree(passes, finding.passes)
    elif cause.what in ("no-pass", "no-pattern", "declined", "accepted", "type"):
        # A dialect is known by its first op, for which there may be a pass of its own.
        is_dialect = cause.what != "type" and "." not in cause.subject
        subjects = finding.ops[:1] if is_dialect else [cause.subject, *finding.ops[:1]]
        for name in dict.fromkeys(each for subject in subjects for each in passes_for(subject)):
            yield from _run(passes, name, finding, ran)
        if cause.what != "no-pass":
            yield from _drop_options(passes, finding.passes[:1])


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
    yield from _drop_options(passes, names)


def _drop_options(passes: PassList, names: Sequence[str]) -> Iterator[Remedy]:
    for name in names:
        settings = passes.settings(name)
        for setting in settings:
            changed = passes.with_settings(name, [each for each in settings if each != setting])
            yield Remedy(f"run {name} without {setting.spelling}", changed)


def _run(passes: PassList, new: str, finding: Finding, ran: Sequence[str]) -> Iterator[Remedy]:
    """Add a pass, or move it up if it runs too late."""
    name = new.partition("=")[0]
    is_untouched = finding.cause.what == "no-pass"
    at_fault = [] if is_untouched else finding.passes[:1]
    if name in at_fault:
        return
    if ends_in_llvm(name) and not any(map(ends_in_llvm, at_fault or ran)):
        return  # That would be clean, but the user wants SPIR-V, EmitC or a dialect of their own.
    if own := passes.positions(name):
        for other in at_fault:
            if (theirs := passes.positions(other)) and theirs[0] < own[0]:
                yield Remedy(f"run {name} before {other}", passes.moved(own[0], theirs[0]))
        return
    # What it makes must be lowered in turn, so it goes early; but after the op's own maker.
    makers = [
        position for each in finding.passes[len(at_fault) :] for position in passes.positions(each)
    ]
    places = [(position, each) for each in ran for position in passes.positions(each)]
    places = sorted(each for each in places if each[0] > max(makers, default=-1))
    failing = [each for each in places if each[1] in at_fault][:1]
    closing = [each for each in places if each[1] == RECONCILE][-1:]
    lowering = [each for each in places if ends_in_llvm(each[1])][:1]
    if ends_in_llvm(name):
        choices = failing + closing
    else:
        choices = sorted(lowering + failing + closing)[:1] + places[:1]
    for position, before in dict.fromkeys(choices):
        yield Remedy(f"add {new} before {before}", passes.inserted(position, [new]))
