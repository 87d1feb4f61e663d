"""A run that did not end by itself, and a greedy driver that did not come to rest."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from rewritedbg.report.why.crashes import frame_line, frames, in_hand
from rewritedbg.report.why.cycles import (
    MAX_LINEAGE,
    Cycle,
    cycle_at_end,
    is_idle,
    last_rewrites,
    likeness,
)
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation, Finding
from rewritedbg.report.why.wording import actor, ends, first_few, listed, pass_label, pass_name
from rewritedbg.text import counted
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev

_STALLED_SECONDS = 2
"""A step is taken to hang after this long, or half the run if that is less."""
_SURE_TURNS = 100
"""So many turns are reported even though each leaves other IR, if the run had to be stopped."""
_MOST_DRIVERS = 200
"""Of those that gave up in passes that succeeded, only so many are searched for a cycle."""


def how_it_stopped(end: ev.End | None) -> str:
    if end is None:
        return "the trace was cut"
    after = f" after {end.seconds:.1f} s" * bool(end.seconds)
    if end.status != "cancelled":
        return "the run ended"
    return (
        f"the time limit stopped the run{after}"
        if end.timed_out
        else f"the run was interrupted{after}"
    )


def hang(facts: Facts, crash: ev.Crash | None = None) -> Finding | None:
    """For steps that were still in hand when the run was stopped, or died."""
    end, stack = facts.trace.end, in_hand(facts, facts.last, ("driver",))
    if not stack:
        return None
    is_endless = bool(crash and crash.is_endless)
    ending = how_it_stopped(end)
    if crash:
        ending = f"{'the engine stopped the run' if is_endless else 'it ended so'}: {crash.message}"
    steps = range(stack[0].number, facts.last + 1)
    last = range(facts.last, facts.last + 1)
    is_repeating = stack[-1].kind == "driver" and bool(facts.trace.count(ev.Repeating, last))
    stalled = 0.0 if is_repeating or not end else end.stalled_seconds
    is_stalled = bool(end and stalled and stalled >= min(_STALLED_SECONDS, end.seconds / 2))
    cycle = None if is_stalled else cycle_at_end(facts, steps)
    if cycle and (cycle.turns >= _SURE_TURNS or (cycle.is_exact and not crash and cycle.turns > 2)):
        return _loop(facts, cycle, [ending, *_unstored(facts, last)])
    if is_repeating:
        return _restless(facts, stack[-1], [ending, *_unstored(facts, last)])
    if is_stalled or is_endless:
        how_long = [f"no step had begun in the last {stalled:.1f} s"] * is_stalled
        return _stall(facts, stack, [ending, *how_long], crash)
    return None


def drivers_that_gave_up(facts: Facts) -> Iterator[Step]:
    return map(facts.step, facts.trace.find("driver", facts.span, outcome="gave-up"))


def failure_to_converge(facts: Facts, is_mute: bool) -> Finding | None:
    """For a pass that failed just after its driver gave up. `is_mute` if it gave no error."""
    for failed in reversed(facts.failed_passes):
        drivers = list(facts.trace.find("driver", failed.span))
        driver = next((d for d in map(facts.step, reversed(drivers)) if _is_last(d, failed)), None)
        if driver and driver.outcome == "gave-up":
            ending = [f"{_giving_up(driver)}, and the pass failed"]
            if cycle := _proven_cycle(facts, driver):
                return _loop(facts, cycle, ending)
            if is_mute:
                return _restless(facts, driver, ending)
    return None


def silent_loops(facts: Facts) -> Iterator[Finding]:
    """Loops that only a driver's limit ended. One that merely needed longer is none."""
    for driver in islice(drivers_that_gave_up(facts), _MOST_DRIVERS):
        if cycle := _proven_cycle(facts, driver):
            yield _loop(facts, cycle, [_giving_up(driver), *_unstored(facts, driver.span)])


def _is_last(driver: Step, within: Step) -> bool:
    """Whether only the IR that the pass left comes after it, and no driver lies around it."""
    parent = driver.parent
    after = range(driver.last_nested + 1, within.last_nested + 1)
    is_own = parent is not None and parent.kind in ("pass", "rewrite")
    return is_own and all(Step(driver.trace, each).kind == "change" for each in after)


def _proven_cycle(facts: Facts, driver: Step) -> Cycle | None:
    cycle = cycle_at_end(facts, driver.span)
    return cycle if cycle and (cycle.is_exact or cycle.is_idle) else None


def _giving_up(driver: Step) -> str:
    iterations = sum(each.kind == "iteration" for each in driver.children())
    after = f" after {counted(iterations, 'iteration')}" * bool(iterations)
    return f"the greedy driver gave up{after} without converging"


def _unstored(facts: Facts, steps: range) -> list[str]:
    return [
        f"the driver's steps were not stored after {each.rewrites:,} rewrites in a row"
        for each in islice(facts.trace.each(ev.Repeating, steps), 1)
    ]


def _named(kind: str, pattern: str, op: str) -> str:
    return f"pattern {pattern} on {op}" if kind == "pattern" else f"the fold of {op}"


def _loop(facts: Facts, cycle: Cycle, endings: list[str]) -> Finding:
    turn, first = cycle.turn, cycle.turn[0]
    members = list(dict.fromkeys(map(likeness, turn)))
    who = listed((_named(*each) for each in members), 12)
    is_cut = cycle.turns * len(turn) > MAX_LINEAGE - len(turn)
    times = f"{'at least ' * is_cut}{cycle.turns:,} times"
    if cycle.is_idle:
        what = f"reported success {times}, and the trace shows no change to the IR"
    elif len(members) == 1:
        what = f"rewrote its own result {times}"
    else:
        what = f"{'undid' if cycle.is_exact else 'rewrote'} each other's work {times}"
    sentences = [f"In {pass_label(first)}, {who} {what}"]
    if cycle.is_exact and not cycle.is_idle:
        sentences.append("each turn leaves the op as it found it")
    if led := [f"{_named(*key)} ({counted(n, 'time')})" for key, n in cycle.lead_in.items()]:
        sentences.append(f"the op came to this through {listed(led)}")
    if any(_uses_itself(facts.before(each), each.op) for each in turn):
        sentences.append("the op uses its own result")
    lines = first_few((_rewrite(facts, each) for each in turn), len(turn))
    evidence = [
        Evidence("the first turn begins", cycle.start.number),
        Evidence("one turn", first.number, lines),
    ]
    cause = Cause("loop", " ".join(sorted(f"{name}:{op}" for _, name, op in members)))
    said = [each[0].upper() + each[1:] for each in sentences + endings]
    explanation = Explanation(cause, said, evidence, cycle.start.number, [pass_name(first)])
    explanation.culprit = next((each.number for each in turn if each.pattern), 0)
    return facts.finding("hang", first.op, explanation, [each.op_name for each in turn])


def _uses_itself(at: Snapshot, op: int) -> bool:
    state = at.op(op)
    return not set(state.results).isdisjoint(state.operands)


def _rewrite(facts: Facts, step: Step) -> Evidence:
    """With the op that it found, and the ops that it made or changed."""
    after = facts.at(step)
    ops = {each.id: "made" for each in step.events(ev.Create)}
    ops |= {each.id: "changed" for each in step.events(ev.Modify) if each.id not in ops}
    left = list(filter(after.exists, ops))
    shown = (Evidence(f"{ops[each]} {facts.line(each, after)}", step.number) for each in left)
    lines = first_few(shown, len(left))
    lines += [Evidence("changed nothing", step.number)] * is_idle(step)
    return Evidence(
        f"{actor(step)} on {facts.line(step.op, facts.before(step))}", step.number, lines
    )


def _restless(facts: Facts, driver: Step, endings: list[str]) -> Finding:
    """No cycle shows, so its last rewrites are all there is to name."""
    last = list(islice(last_rewrites(facts, driver.span), 8))[::-1]
    sentences = [f"In {pass_label(driver)}, {endings[0]}", *endings[1:]]
    if last:
        who = listed((_named(*likeness(each)) for each in reversed(last)), 8)
        sentences.append(f"no cycle shows; the last rewrites were by {who}")
    if idle := [_named(*likeness(each)) for each in last if is_idle(each)]:
        sentences.append(f"{listed(idle)} reported success, and the trace shows no change by it")
    evidence = [Evidence("the driver", driver.number, [_rewrite(facts, each) for each in last])]
    name, step = pass_name(driver), last[-1] if last else driver
    explanation = Explanation(Cause("unconverged", name), sentences, evidence, step.number, [name])
    return facts.finding("hang", step.op if last else 0, explanation)


def _stall(facts: Facts, stack: list[Step], endings: list[str], crash: ev.Crash | None) -> Finding:
    step = next((each for each in reversed(stack) if each.kind != "driver"), stack[-1])
    if step.kind in ("pass", "driver"):
        op, what = 0, f"{pass_label(step)} had not returned, and no pattern or fold was in hand"
    else:
        others = {"cast": "a materialization", "verdict": "a legality callback"}
        op, who = step.op, others.get(step.kind) or actor(step)
        what = f"In {pass_label(step)}, {who} had not returned from {facts.title(op)}"
    sentences = [f"{what} when {endings[0]}", *endings[1:]]
    shown = [each for each in stack if each.kind != "driver"][-6:]
    evidence = [Evidence(frame_line(facts, each), each.number) for each in shown]
    if crash and evidence:
        evidence[-1].children = frames(crash, step.number)
        sentences += (f"the stack points to {ends(each)}" for each in crash.frames[-1:])
    cause = Cause("stall", step.detail if step.kind != "pass" else pass_name(step), step.op_name)
    explanation = Explanation(cause, sentences, evidence, step.number, [pass_name(step)])
    explanation.culprit = step.number
    return facts.finding("hang", op, explanation)
