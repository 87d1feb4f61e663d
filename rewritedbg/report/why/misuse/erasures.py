"""Ops that were erased while their results were still used."""

from __future__ import annotations

from collections.abc import Iterator

from rewritedbg.report.why.casts import Casts
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.misuse.deeds import Deed, doer, frame_of_edit
from rewritedbg.report.why.wording import first_few, listed
from rewritedbg.trace import ConversionRun, Snapshot, Step
from rewritedbg.trace import events as ev


def erased_in_use(facts: Facts, step: Step, op: int) -> Deed:
    """Where an erasure takes effect at once, the producer has seen the uses."""
    for at in (facts.at(step), facts.before(step)):  # The users may have gone right after it.
        if users := [user for value in at.op(op).results for user in at.users(value)]:
            break
    return _erasure(facts, step, op, users, at.step)


def dropped_in_use(facts: Facts, attempt: Step) -> Deed | None:
    """A conversion lets a pattern erase a used op, so long as all its users go too."""
    run = facts.trace.conversion_at(attempt.number)
    if not run or attempt.outcome != "applied" or _is_rolled_back(attempt):
        return None
    last = _last_of_legalizing(facts, run)
    at, to_nothing = Snapshot(facts.trace, last), _types_that_vanish(facts, run)
    for replace in attempt.events(ev.Replace):
        results = zip(at.op(replace.op).results, replace.values, strict=False)
        dropped = [old for old, new in results if not new and at.type_of(old) not in to_nothing]
        users = [user for value in dropped for user in _users(facts, value, at)]
        if users := [user for user in users if _stays(facts, user, at, run)]:
            deed = _erasure(facts, attempt, replace.op, users, last)
            casts = (e.op for v in dropped for _, e in facts.trace.about(ev.Cast, "original", v))
            # The driver builds its casts in no fixed order, so any of these may fail first.
            chains = (each for cast in casts for each in Casts(facts).chain(cast, at))
            deed.sequels = [each for cast in chains for each in facts.trace.steps_on(cast)]
            return deed
    return None


def _erasure(facts: Facts, step: Step, op: int, users: list[int], seen_at: int) -> Deed:
    users = list(dict.fromkeys(users))
    names = listed(map(facts.placed, users), 3) or "another op"
    return Deed(
        step,
        op,
        frame_of_edit(step, [op]),
        f"{doer(step)} erased {facts.placed(op)}, whose result {names} still used",
        ["Replace such an op with values for its results, or erase its users too"],
        first_few((facts.shown(each, seen_at) for each in users), len(users)),
    )


def _is_rolled_back(attempt: Step) -> bool:
    """With an attempt around it. The failure of a whole conversion does not count."""
    step = attempt.parent
    while step and step.outcome not in ev.UNDOING:
        step = step.parent
    return step is not None


def _last_of_legalizing(facts: Facts, run: ConversionRun) -> int:
    """The step before the commit, the casts or the final rollback."""
    trace, steps = facts.trace, run.steps
    depth = trace.form(steps.start).depth
    kinds: tuple[ev.StepKind, ...] = "commit", "cast", "rollback"
    own = ((n for n in trace.find(kind, steps) if trace.form(n).depth == depth) for kind in kinds)
    return min(next(each, steps.stop) for each in own) - 1


def _types_that_vanish(facts: Facts, run: ConversionRun) -> set[str]:
    return {facts.trace.texts[each.type] for each in run.answers if each.to == ()}


def _users(facts: Facts, value: int, at: Snapshot) -> Iterator[int]:
    """Also those that the driver has given a cast in its place."""
    trace = facts.trace
    if not _is_remapped(value, at):
        yield from (each for each in at.users(value) if not trace.cast_event(each))
        for _, cast in trace.about(ev.Cast, "original", value):
            yield from Casts(facts).users(cast.op, at)


def _is_remapped(value: int, at: Snapshot) -> bool:
    """Whether its uses were given another value, apart from the op's own replacement."""
    trace = at.trace
    maps = (each for step, each in trace.about(ev.Map, "old", value) if trace.stands(step, at.step))
    return any(each.new and not trace.cast_event(trace.owner(each.new[0])) for each in maps)


def _stays(facts: Facts, user: int, at: Snapshot, run: ConversionRun) -> bool:
    """If the conversion ended early, a user that it had not accepted might still have gone."""
    if at.is_doomed(user):
        return False
    if run.succeeded or facts.trace.form(min(at.step + 1, facts.last)).kind in ("commit", "cast"):
        return True
    turns = [each for each in facts.steps_on(user, "verdict") if each.number in run.steps]
    return bool(turns) and turns[-1].outcome == "legal"
