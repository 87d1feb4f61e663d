"""Patterns whose answer belies what they did: failure after a change, and success without one."""

from __future__ import annotations

from itertools import islice

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.misuse.deeds import Deed, doer, frame_of_edit
from rewritedbg.report.why.misuse.drivers import driver_around, driver_name, rolls_back
from rewritedbg.report.why.misuse.edits import before_and_after, changed_parts, lasting_edits
from rewritedbg.report.why.wording import listed
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev
from rewritedbg.views.sites import actor_frame

_MOST_EDITS = 8


def failure_after_change(facts: Facts, attempt: Step) -> Deed | None:
    if attempt.outcome not in ev.UNDOING or not driver_name(attempt):
        return None
    edits = list(islice(lasting_edits(facts, attempt), _MOST_EDITS))
    if not edits or _is_an_inner_attempts(facts, attempt, edits[0].node):
        return None
    did = listed((each.text for each in edits), 3)
    tried = "" if edits[0].node == attempt.op else f", tried on {facts.title(attempt.op)},"
    ending = "declined" if attempt.outcome == "declined" else "was rolled back"
    if rolls_back(attempt):
        harm = "the rewriter was not told of that, so the rollback did not undo it"
        remedy = "Make every change through the rewriter"
    else:
        harm = f"{driver_name(attempt)} undoes nothing, so the change stayed"
        remedy = "Finish matching before the first change"
    node = edits[0].node
    return Deed(
        attempt,
        attempt.op,
        frame_of_edit(attempt, [node], replacing=False),
        f"{doer(attempt)}{tried} {did} and then {ending}",
        [harm, remedy],
        before_and_after(facts, node, attempt),
    )


def _is_an_inner_attempts(facts: Facts, attempt: Step, node: int) -> bool:
    """Whether an edit is that of an attempt inside this one, which failed by itself."""
    inner = (facts.step(each) for each in facts.trace.suspects_in(attempt.span[1:]))
    failed = (each for each in inner if each.outcome in ev.UNDOING)
    return any(edit.node == node for each in failed for edit in lasting_edits(facts, each))


def success_without_change(facts: Facts, attempt: Step) -> Deed | None:
    if attempt.outcome != "applied" or not driver_name(attempt):
        return None
    subject = facts.title(attempt.op)
    if facts.trace.is_converting(attempt.number):
        if not leaves_its_op(facts, attempt):
            return None
        did = f"reported success, but neither replaced, erased nor changed {subject}"
        harm = "the driver takes a pattern's word, so the op stayed, and nothing else was tried"
    elif (driver := driver_around(attempt)) and _is_idle(facts, attempt, driver):
        did = f"reported success on {subject}, and changed nothing"
        harm = "the driver takes a pattern's word, so nothing else was tried on the op"
        if driver.outcome == "gave-up":
            harm = "Each success has the greedy driver go round again, and it gave up unconverged"
    else:
        return None
    return Deed(
        attempt,
        attempt.op,
        actor_frame(attempt),
        f"{doer(attempt)} {did}",
        [harm, "a pattern that leaves its op as it is must decline"],
        [Evidence(facts.line(attempt.op, facts.at(attempt)), attempt.number)],
    )


def leaves_its_op(facts: Facts, attempt: Step) -> bool:
    """Whether a conversion's pattern did nothing to its op, nor to what is in it or around it."""
    op, before = attempt.op, facts.before(attempt)
    after = Snapshot(facts.trace, attempt.last_nested)
    is_judged_again = any(each.op == op for each in attempt.children())
    if is_judged_again or after.is_doomed(op) or not after.exists(op):
        return False
    reshapes = ev.Signature, ev.Move, ev.Modify, ev.Map
    own = (each for each in attempt.all_events() if isinstance(each, reshapes))
    casts = {value for each in attempt.events(ev.Cast) for value in after.op(each.op).results}
    if any(not (isinstance(each, ev.Map) and casts.issuperset(each.new)) for each in own):
        return False
    # An attribute that was changed without notice may show only when the driver is done.
    run = facts.trace.conversion_at(attempt.number)
    late = {*facts.trace.steps_with(ev.Unreported, run.steps)} if run else set()
    return not (changed_parts(op, before, after) or late & {*facts.trace.changing_steps(op)})


def _is_idle(facts: Facts, attempt: Step, driver: Step) -> bool:
    """A change that the rewriter was not told of may show only later, so that is ruled out too."""
    trace = facts.trace
    if trace.changes_ir(attempt.span) or next(attempt.events(ev.Replace), None):
        return False
    if driver.detail == "greedy":  # It comes back to the op, where a real change would not recur.
        tried = facts.steps_on(attempt.op, "pattern")
        same = (each for each in tried if each.detail_number == attempt.detail_number)
        return sum(e.outcome == "applied" and not trace.changes_ir(e.span) for e in same) > 1
    within = attempt.enclosing_pass or driver
    later = range(attempt.number, within.last_nested + 1)
    return not any(trace.count(ev.Modify, range(n, n + 1)) for n in trace.find("change", later))
