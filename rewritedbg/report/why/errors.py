"""Findings for a run that ended with an error."""

from __future__ import annotations

from msgspec.structs import replace

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.report.why.blocked import Blockage, Turn, last_failed_turn, verdict_line
from rewritedbg.report.why.casts import Casts
from rewritedbg.report.why.expected import Expectations
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Finding
from rewritedbg.report.why.greedy import tell_greedy_declines
from rewritedbg.report.why.known import dialect_of
from rewritedbg.report.why.late_errors import late_error
from rewritedbg.report.why.live_casts import live_cast
from rewritedbg.report.why.logged_casts import logged_cast
from rewritedbg.report.why.other_errors import (
    explain_unconverted,
    from_error,
    mute_failure,
    other_error,
)
from rewritedbg.report.why.suppliers import keeper
from rewritedbg.report.why.untouched import main_lowerer
from rewritedbg.report.why.wording import brief, listed, pass_label, sentence
from rewritedbg.trace import ConversionRun, Step
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import illegal_op, is_live_cast, parse_location

_NO_ERROR_SEEN = (
    "the log ends here with no error, so it does not show whether the op was allowed to stay"
)


Errors = list[tuple[int, ev.Diagnostic]]


def real_errors(facts: Facts, expectations: Expectations) -> Errors:
    """With their steps. One that its pass survived counts only if there is no other."""
    errors = [
        (step, each)
        for step, each in facts.all(ev.Diagnostic)
        if each.severity == "error" and each.origin != "mismatch" and not expectations.expects(each)
    ]
    fatal = [(step, e) for step, e in errors if e.origin != "compiler" or not _went_on(facts, step)]
    return fatal or errors


def failures(facts: Facts, errors: Errors, is_last: bool) -> list[Finding]:
    """One for each error that the driver gave; failing those, one for any other failure."""
    found = driver_errors(facts, errors)
    if not found:
        failed = [run for run in facts.conversions if run.succeeded is False]
        # A pass may shrug off a failed conversion, and fail later for another reason.
        fatal = [run for run in failed if not _went_on(facts, run.last)]
        found = [each for run in fatal if (each := _failed_conversion(facts, run))]
    if found or not (facts.failed_passes or is_last):
        return [*(_after_survived_error(facts, each) for each in found[:1]), *found[1:]]
    if errors:
        # A log does not show which errors a pass survived. Those about the whole file mostly are.
        placed = (each for each in errors if each[1].op or not each[1].location.endswith(":0:0"))
        step, error = next(placed, errors[0])
        return [(late_error if error.origin == "stderr" else other_error)(facts, step, error)]
    return [mute_failure(facts, each) for each in facts.failed_passes if not each.depth][:1]


def _after_survived_error(facts: Facts, finding: Finding) -> Finding:
    """A pass may report an op and go on, and leave the IR so that a later one fails."""
    for step, error in facts.all(ev.Diagnostic):
        is_of_an_op = error.severity == "error" and error.op and facts.end.parent(error.op)
        is_of_an_op = is_of_an_op and not illegal_op(error.message)
        if is_of_an_op and step < finding.step and _went_on(facts, step):
            who = f"{pass_label(facts.step(step))} gave an error at {facts.placed(error.op)}"
            text = f'First, {who}, and went on: "{brief(error.message)}"'
            summary = f"{sentence(text)} {finding.summary}"
            evidence = [Evidence(text, step), *finding.evidence]
            return replace(finding, summary=summary, evidence=evidence)
    return finding


def driver_errors(facts: Facts, errors: Errors) -> list[Finding]:
    return [each for step, error in errors if (each := _driver_error(facts, step, error))]


def _went_on(facts: Facts, step: int) -> bool:
    """Whether the pass that a step lies in succeeded."""
    enclosing = facts.pass_ending(step)
    return enclosing is not None and enclosing.outcome == "succeeded"


def _failed_conversion(facts: Facts, run: ConversionRun) -> Finding | None:
    for number in range(run.last, run.first - 1, -1):
        step = facts.step(number)
        if step.kind == "cast" and step.outcome == "failed":
            return live_cast(facts, step.op, step)
        if step.kind == "verdict" and facts.is_listed(number):
            is_guess = run.event.mode == "unknown" and not facts.trace.end
            caveats = [_NO_ERROR_SEEN] * is_guess
            return None if step.legalized else _blocked(facts, Turn.of(step), *caveats)
    return None


def _blocked(facts: Facts, turn: Turn, *caveats: str) -> Finding:
    blockage, op = Blockage(facts, turn), turn.step.op
    if blockage.kind == "no-pattern" and (user := keeper(facts, turn.step)):
        return _kept_alive(facts, turn.step, user)
    explanation = blockage.explain()
    if turn.step.op_name == CAST:
        explanation.sentences.append(_ends_of(facts, turn.step))
    elif blockage.kind == "no-pattern" and (earlier := last_failed_turn(facts, op)):
        # The op was never meant to get this far.
        missed = Blockage(facts, earlier).explain(with_rule=False)
        own = [each for each in missed.sentences if each not in explanation.sentences]
        explanation.sentences += [
            "It had been tried before, and left",
            *own,
        ]
        missed.sentences, missed.evidence = (
            explanation.sentences,
            explanation.evidence + missed.evidence[:1],
        )
        explanation = missed
    if blockage.kind == "no-pattern":
        explanation.sentences += _earlier_conversions(facts, turn.step)
        tell_greedy_declines(facts, op, explanation)
    explanation.sentences += caveats
    return facts.finding(blockage.kind, op, explanation)


def _earlier_conversions(facts: Facts, verdict: Step) -> list[str]:
    """What they could do for the op's dialect. The one that failed may be only a closing check."""
    name, passes = verdict.op_name, facts.lowerers
    if len(passes) < 2 or not all(each.lists_patterns for each in passes):
        return []
    if not (main := main_lowerer(facts, dialect := dialect_of(name))):
        text = f"It came with the input, and no conversion so far could take any {dialect} op"
        return [] if facts.birth(verdict.op) else [text]
    if main.label == pass_label(verdict) or any(name in each.roots for each in passes):
        return []
    return [f"Before it, {main.label} took other {dialect} ops, but has no pattern for {name}"]


def _kept_alive(facts: Facts, verdict: Step, user: int) -> Finding:
    explanation = explain_unconverted(facts, user)
    text = (
        f"{pass_label(verdict)} stopped at {facts.placed(verdict.op)}, but that is not the "
        f"cause: it is kept alive by {facts.placed(user)}, which was never lowered"
    )
    stop = facts.shown(verdict.op, verdict.number)
    stop.children = [Evidence(verdict_line(verdict), verdict.number)]
    explanation.sentences.insert(0, text)
    explanation.evidence.insert(0, stop)
    return facts.finding("no-pattern", user, explanation, [verdict.op_name])


def _ends_of(facts: Facts, verdict: Step) -> str:
    casts, at = Casts(facts), facts.before(verdict)
    (old, new), inputs = casts.types(verdict.op, at), at.operands(verdict.op)
    start = casts.describe(inputs[0], at) if inputs else "nothing"
    users = listed(map(facts.placed, casts.users(verdict.op, at)), 3) or "no op"
    return f"It casts {start}, from {old} to {new} for {users}"


def _driver_error(facts: Facts, step: int, error: ev.Diagnostic) -> Finding | None:
    if name := illegal_op(error.message):
        turn = _last_turn(facts, step, name, error)
        return _blocked(facts, turn) if turn else _unseen(facts, step, name, error)
    if not is_live_cast(error.message):
        return None
    if step and (last := facts.step(step)).kind == "cast" and last.outcome == "failed":
        return live_cast(facts, last.op, last)
    if step and error.op and facts.trace.op_name(error.op) == CAST:
        return live_cast(facts, error.op, facts.step(step))
    return logged_cast(facts, step, error)


def _last_turn(facts: Facts, step: int, name: str, error: ev.Diagnostic) -> Turn | None:
    """The turn that an error is about. The driver stops at the first op that must not stay."""
    for number in range(step, 0, -1):
        last = facts.step(number)
        if last.kind == "pass":
            break
        if last.kind in ("verdict", "pattern") and facts.is_listed(number):
            place = facts.location(last.op)
            is_elsewhere = last.kind == "pattern" and place and str(place) != error.location
            if last.op_name != name or (is_elsewhere and error.location):
                break
            if last.kind == "verdict":
                return Turn.of(last)
            attempts = facts.steps_on(last.op, "pattern")
            attempts = [each for each in attempts if pass_label(each) == pass_label(last)]
            return Turn(attempts[0], attempts)
    return None


def _unseen(facts: Facts, step: int, name: str, error: ev.Diagnostic) -> Finding:
    """The op has no step: a log of patterns alone shows none for an op that has no pattern."""
    if not step or "outcomes" not in facts.trace.header.missing:
        return other_error(facts, step, error)
    label = pass_label(facts.step(step))
    if any(name in each.roots for each in facts.lowerers if each.label == label):
        return other_error(facts, step, error)
    sentences = [
        f"{label} had to legalize {name}, and the log shows no pattern tried on such an op"
    ]
    explanation = from_error(facts, step, error, sentences)
    explanation.cause = Cause("no-pattern", name)
    finding = facts.finding(
        "no-pattern", error.op, explanation, [name], parse_location(error.location)
    )
    finding.op = name
    return finding
