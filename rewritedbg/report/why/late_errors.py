"""An error after the last pass: from a translation, the next tool of a pipe, or FileCheck."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.report.why.bodies import spoken_of
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation, Finding
from rewritedbg.report.why.known import RECONCILE
from rewritedbg.report.why.leftovers import leftovers
from rewritedbg.report.why.origins import origin_of
from rewritedbg.report.why.other_errors import (
    beside,
    explain_unconverted,
    from_error,
    telling_notes,
    unconverted_by,
)
from rewritedbg.report.why.past import past
from rewritedbg.report.why.subjects import notes_of, subject_of
from rewritedbg.report.why.wording import actor, brief, ends, listed, pass_label
from rewritedbg.trace import NEVER
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import parse_location
from rewritedbg.trace.messages import (
    Check,
    checked_text,
    failed_check,
    is_routine,
    op_names_in,
    quoted_in,
    refuses_dialect,
)
from rewritedbg.trace.snapshot import Location
from rewritedbg.views.history.hops import heirs


def late_error(facts: Facts, step: int, error: ev.Diagnostic) -> Finding:
    """`error` is what the command printed, though the trace holds no error of a pass."""
    notes, place = notes_of(facts, error), parse_location(error.location)
    said = ends(error.message)
    if facts.failed_passes:
        lead = f"{pass_label(facts.failed_passes[-1])} failed, and the command printed"
    elif facts.passes:
        lead = "After the last pass had ended, the command failed"
    else:
        lead = "the command failed before any pass was recorded"
    explanation = from_error(facts, step, error, [f'{lead}: "{said}"'])
    own = (brief(each.message) for each in notes if not is_routine(each.message))
    explanation.evidence[0].children += (Evidence(f"note: {each}") for each in own)
    if check := failed_check(error.message):
        op = _checked(facts, check, place, notes, explanation)
        return facts.finding("error", op, explanation, location=place)
    op = subject_of(facts, error, notes)
    if not op:
        explanation.sentences += telling_notes(facts, error, notes)
        own_notes = (each.message for each in notes if not is_routine(each.message))
        words = " ".join([*own_notes, *(f"'{each}'" for each in quoted_in(error.message))])
        if inside := spoken_of(facts, facts.end.root, facts.last, words):
            inside.add_to(explanation)
            place = _in_a_source(facts, place) or inside.location
        return facts.finding("error", 0, explanation, location=_in_a_source(facts, place))
    explanation.evidence[0].children.insert(0, facts.shown(op, facts.last))
    name = facts.survivors[op]
    is_refused = name == CAST or (refuses_dialect(error.message) and not beside(facts, op))
    if is_refused and (left := _left(facts, name)):
        summary = f"{facts.finding('error', op, explanation).summary} {left.summary}"
        evidence = explanation.evidence + left.evidence
        return replace(left, kind="error", summary=summary, evidence=evidence)
    explanation.sentences.append(f"That is about {facts.placed(op)}")
    if unconverted := unconverted_by(facts, op, error):
        op = unconverted[0]
        explanation.lead_to(unconverted[1])
    elif name == CAST:
        explanation.lead_to(_unreconciled(facts, op))
    else:
        explanation.sentences += telling_notes(facts, error, notes)
        explanation.tell(*past(facts, op, facts.last, error.message))
    return facts.finding("error", op, explanation, [name])


def _in_a_source(facts: Facts, place: Location | None) -> Location | None:
    """A place in a pipe's text tells the user nothing."""
    return place if place and place.file not in ("<stdin>", "-") else None


def _left(facts: Facts, name: str) -> Finding | None:
    """What the passes left behind, if that covers the op."""
    found = [] if facts.failed_passes else leftovers(facts)
    return next((each for each in found if name == CAST or name in each.ops), None)


def _unreconciled(facts: Facts, cast: int) -> Explanation:
    text = f"no pass has reconciled the casts since this one was made, as {RECONCILE} would"
    explanation = Explanation(Cause("no-pass", CAST), [], [], facts.birth(cast))
    explanation.tell(*filter(None, [origin_of(facts, cast)]), Evidence(text, facts.last))
    return explanation


def _checked(
    facts: Facts,
    check: Check,
    place: Location | None,
    notes: Sequence[ev.Diagnostic],
    explanation: Explanation,
) -> int:
    """Says what became of the op that a failed check names, and gives it."""
    wanted = checked_text(facts.source_line(place) if place else "", check)
    if wanted:
        verb = "forbids" if check.forbids else "looks for"
        explanation.sentences.append(f'the check {verb} "{brief(wanted)}"')
    nearest = next((each.message for each in notes if "match here: " in each.message), "")
    known = set(facts.trace.op_names)
    names = list(op_names_in(wanted))
    name = next(filter(known.__contains__, names), "")
    if standing := facts.survivors.named([name]):
        op = standing[0]
        other = "" if check.forbids else ", but not in that form or not in that place"
        explanation.sentences.append(f"the output has {facts.placed(op)}{other}")
        explanation.evidence.append(facts.shown(op, facts.last))
        if check.forbids and facts.steps_on(op, "verdict"):
            explanation.lead_to(explain_unconverted(facts, op))
        else:
            explanation.tell(*filter(None, [origin_of(facts, op)]))
        return op
    if name and (gone := _last_to_go(facts, name)):
        op, line = gone
        explanation.tell(line)
        explanation.step = explanation.culprit = line.step or explanation.step
        return op
    if names and "ir" not in facts.trace.header.missing:
        explanation.sentences.append(f"no op of this run was ever called {names[0]}")
    if nearest:
        explanation.sentences.append(f"FileCheck notes a {brief(nearest)}")
    stand_ins = facts.survivors.named(list(op_names_in(nearest))[:1])
    explanation.tell(*filter(None, map(partial(origin_of, facts), stand_ins[:1])))
    return stand_ins[0] if stand_ins else 0


def _last_to_go(facts: Facts, name: str) -> tuple[int, Evidence] | None:
    trace = facts.trace
    shapes = {number for number, each in enumerate(trace.shapes) if each.name == name}
    ops = {op for _, some in trace.ops_of_shapes(shapes) for op in some}
    if not (ops := {op for op in ops if trace.gone_by(op) < NEVER}):
        return None
    op = max(ops, key=trace.gone_by)
    step = facts.step(trace.gone_by(op))
    who, rewrite = pass_label(step), facts.rewrite_around(step.number)
    who = f"{actor(rewrite)} of {who}" if rewrite else who
    if trace.undone_at(trace.birth(op)):
        did = f"{pass_label(step)} made one and rolled it back"
    elif made := listed(trace.op_name(each) for each, _ in heirs(facts.lineage, op, 100)):
        did = f"{who} turned the last, {facts.placed(op)}, into {made}"
    else:
        did = f"{who} removed the last, {facts.placed(op)}"
    return op, Evidence(f"the output has no {name}: {did}", step.number)
