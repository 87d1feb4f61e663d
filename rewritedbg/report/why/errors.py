"""Findings for a run that ended with an error."""

from __future__ import annotations

import re

from rewritedbg.report.why.blocked import Blockage, Turn
from rewritedbg.report.why.facts import CAST, Facts, dialect_of
from rewritedbg.report.why.finding import Cause, Evidence, Explanation, Finding
from rewritedbg.report.why.live_casts import live_cast
from rewritedbg.report.why.untouched import explain_untouched
from rewritedbg.report.why.wording import actor, brief, gist, pass_label, pass_name
from rewritedbg.trace import events as ev
from rewritedbg.trace.history import ConversionRun
from rewritedbg.trace.snapshot import Location

_ILLEGAL = re.compile(r"failed to legalize operation '([^']+)'")
_LIVE_CAST = re.compile(r"unresolved .*materialization|remained live after conversion")
_PLACE = re.compile(r"(.*):(\d+):(\d+)")


def failures(facts: Facts) -> list[Finding]:
    """One for each error that the driver gave; failing those, one for any other error."""
    errors = [(step, each) for step, each in facts.all(ev.Diagnostic) if each.severity == "error"]
    found = [each for step, error in errors if (each := _driver_error(facts, step, error))]
    if not found:
        failed = [run for run in facts.conversions if run.succeeded is False]
        # A pass may shrug off a failed conversion, and fail later for another reason.
        fatal = [run for run in failed if _ended_its_pass(facts, run)]
        found = [each for run in fatal if (each := _failed_conversion(facts, run))]
    if not found and errors:
        found = [_other_error(facts, *errors[0])]
    return found


def _ended_its_pass(facts: Facts, run: ConversionRun) -> bool:
    enclosing = facts.step(run.last).enclosing_pass if run.last else None
    return enclosing is None or enclosing.outcome != "succeeded"


def _failed_conversion(facts: Facts, run: ConversionRun) -> Finding | None:
    for number in range(run.last, run.first - 1, -1):
        step = facts.step(number)
        if step.kind == "cast" and step.outcome == "failed":
            return live_cast(facts, step.op, step)
        if step.kind == "verdict" and facts.is_listed(number):
            return None if step.legalized else _blocked(facts, Turn.of(step))
    return None


def _blocked(facts: Facts, turn: Turn) -> Finding:
    blockage = Blockage(facts, turn)
    return facts.finding(blockage.kind, turn.step.op, blockage.explain())


def _driver_error(facts: Facts, step: int, error: ev.Diagnostic) -> Finding | None:
    if illegal := _ILLEGAL.match(error.message):
        turn = _last_turn(facts, step, illegal[1], error)
        return _blocked(facts, turn) if turn else _unseen(facts, step, illegal[1], error)
    if not _LIVE_CAST.search(error.message):
        return None
    if step and (last := facts.step(step)).kind == "cast" and last.outcome == "failed":
        return live_cast(facts, last.op, last)
    if step and error.op and facts.trace.op_name(error.op) == CAST:
        return live_cast(facts, error.op, facts.step(step))
    sentences = [
        f'a cast between an old and a converted type was still needed: "{brief(error.message)}"',
        "An op on one side of it was not converted, and the type converter has no materialization "
        "to bridge the two; this trace does not hold the cast's history",
    ]
    explanation = _from_error(facts, step, error, sentences)
    return facts.finding("live-cast", error.op, explanation, location=_location(error))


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
    if not step or "verdicts" not in facts.trace.header.missing:
        return _other_error(facts, step, error)
    sentences = [
        f"{pass_label(facts.step(step))} had to legalize {name}, and tried no pattern on it, so "
        "it has none for that op"
    ]
    explanation = _from_error(facts, step, error, sentences)
    explanation.cause = Cause("no-pattern", name)
    finding = facts.finding("no-pattern", error.op, explanation, [name], _location(error))
    finding.op = name
    return finding


def _other_error(facts: Facts, step: int, error: ev.Diagnostic) -> Finding:
    said = f'"{brief(error.message)}"'
    last = facts.step(step) if step else None
    within = last and last.enclosing_pass
    if last is None:
        sentences = [f"the run failed before any pass began: {said}"]
    elif within and within.outcome == "succeeded":
        what = "the IR does not verify" if error.op else "the run failed"
        sentences = [f"{what} after {pass_label(last)} had succeeded: {said}"]
    else:
        sentences = [f"{pass_label(last)} failed: {said}"]
    explanation = _from_error(facts, step, error, sentences)
    if error.op and (left := _left_behind(facts, error.op)):
        sentences += ["the op around it was converted, and it was not", *left.sentences]
        explanation.evidence += left.evidence
        explanation.step = left.step
    elif error.op and (blame := _last_change(facts, error.op)):
        sentences.append(blame.text)
        explanation.evidence.append(blame)
        explanation.step = blame.step or step
    return facts.finding("error", error.op, explanation, location=_location(error))


def _left_behind(facts: Facts, op: int) -> Explanation | None:
    """Why an op was not converted, if it now stands in an op that is newer than itself."""
    trace, parent = facts.trace, facts.end.parent(op)
    if not parent or facts.birth(parent) <= facts.birth(op):
        return None
    if dialect_of(trace.op_name(parent)) == dialect_of(trace.op_name(op)):
        return None
    turns = [Turn.of(each) for each in facts.steps_on(op, "verdict") if not each.legalized]
    if tried := [each for each in turns if each.telling]:
        return Blockage(facts, tried[-1]).explain(with_rule=False)
    return explain_untouched(facts, op)


def _last_change(facts: Facts, op: int) -> Evidence | None:
    """The rewrite that made an op or last changed it, which is likely what made it invalid."""
    trace, name = facts.trace, facts.trace.op_name(op)
    moments = [(facts.birth(op), "built")]
    moments += ((trace.step_at(each), "changed") for each in trace.changes.get(op, ()))
    for number, did in reversed(moments):
        if number not in trace.undone and (rewrite := facts.rewrite_around(number)):
            text = f"{actor(rewrite)} of {pass_label(rewrite)} {did} that {name}"
            return Evidence(f"{text} while rewriting {rewrite.op_name}", rewrite.number)
    newest = max(facts.end.walk(op), key=facts.birth)
    if facts.birth(newest) > facts.birth(op) and (
        rewrite := facts.rewrite_around(facts.birth(newest))
    ):
        text = f"{actor(rewrite)} of {pass_label(rewrite)} rewrote {rewrite.op_name} inside that"
        return Evidence(f"{text} {name}, and left {trace.op_name(newest)} there", rewrite.number)
    return facts.origin(op)


def _from_error(facts: Facts, step: int, error: ev.Diagnostic, sentences: list[str]) -> Explanation:
    line = Evidence(f"error: {brief(error.message)}", step or None)
    if error.op:
        line.children = [facts.shown(error.op, step)]
    passes = [pass_name(facts.step(step))] if step else []
    return Explanation(Cause("error", gist(error.message)), sentences, [line], step, passes)


def _location(error: ev.Diagnostic) -> Location | None:
    place = _PLACE.fullmatch(error.location)
    return Location(place[1], int(place[2]), int(place[3])) if place else None


def unexplained(facts: Facts, end: ev.End) -> Finding:
    """The run failed, and the trace holds no error."""
    failed = [each for each in map(facts.step, facts.passes) if each.outcome == "failed"]
    last = failed[-1] if failed else facts.step(facts.last) if facts.last else None
    if failed:
        text = f"{pass_label(failed[-1])} failed without giving an error"
    elif last:
        text = (
            f"the run ended with status {end.exit_code} after {pass_label(last)}, though no pass "
            "failed and MLIR gave no error"
        )
    else:
        text = f"the run ended with status {end.exit_code} before any pass began"
    sentences = [text, "Run the command by itself to see what it prints"]
    number = last.number if last else 0
    cause = Cause("error", pass_name(last) if last else "")
    evidence = [Evidence(text, number or None)]
    return facts.finding("error", 0, Explanation(cause, sentences, evidence, number))
