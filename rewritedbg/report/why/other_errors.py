"""Errors that are not the conversion driver's: the verifier's, a pass's own, or none at all."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import filterfalse

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.report.why.blocked import Blockage, last_failed_turn
from rewritedbg.report.why.bodies import spoken_of
from rewritedbg.report.why.casts import Casts
from rewritedbg.report.why.code import code_lines
from rewritedbg.report.why.expected import Expectations
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation, Finding
from rewritedbg.report.why.greedy import tell_greedy_declines
from rewritedbg.report.why.known import dialect_of, is_bridge, is_final, translates
from rewritedbg.report.why.misuse import blame, slip_around
from rewritedbg.report.why.misuse.deeds import events_of
from rewritedbg.report.why.origins import origin_of
from rewritedbg.report.why.past import past, relays, splitter
from rewritedbg.report.why.subjects import (
    notes_of,
    op_written_at,
    printed_notes,
    subject_of,
)
from rewritedbg.report.why.untouched import explain_untouched
from rewritedbg.report.why.wording import actor, brief, gist, pass_label, pass_name
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import complaint_in, parse_location
from rewritedbg.trace.messages import is_routine, refuses_dialect
from rewritedbg.views.sites import frame_at

_RELAYS = 3


def other_error(facts: Facts, step: int, error: ev.Diagnostic) -> Finding:
    notes, within = notes_of(facts, error), facts.pass_ending(step)
    speaker, place = _speaker(facts, step, error), parse_location(error.location)
    op = error.op or (speaker.op if speaker else subject_of(facts, error, notes))
    printed = printed_notes(facts)
    sentences = [_lead(facts, op, within, error), *telling_notes(facts, error, notes)]
    sentences += (f'the command also printed "{brief(each)}"' for each in printed)
    explanation = from_error(facts, step, error, sentences)
    explanation.passes = [pass_name(within)] if within else []
    if speaker:
        text = f"{actor(speaker)} gave that error while rewriting {facts.placed(speaker.op)}"
        explanation.tell(Evidence(text, speaker.number, code_lines(speaker)))
        explanation.culprit = speaker.number
    if speaker and op == speaker.op:
        explanation.tell(*past(facts, op, speaker.number - 1, error.message))
    elif op and (left := unconverted_by(facts, op, error)):
        explanation.lead_to(left[1])
        return facts.finding("error", left[0], explanation, [facts.trace.op_name(op)])
    elif within and (inside := spoken_of(facts, within.op, step, " ".join(printed))):
        inside.add_to(explanation)
        explanation.location = inside.location
    elif op:
        _trace_back(facts, op, step, error, explanation)
    elif place and (written := op_written_at(facts, place)):
        explanation.sentences.append(f"Its place is that of {written} (line {place.line})")
    if error.origin == "compiler" and not speaker and (frame := frame_at(facts.trace, error.site)):
        explanation.evidence[0].children.append(Evidence(f"given at {frame}", step or None))
    return facts.finding("error", op, explanation, location=explanation.location or place)


def _lead(facts: Facts, op: int, within: Step | None, error: ev.Diagnostic) -> str:
    is_unnamed = op and facts.trace.op_name(op) not in error.message
    said = f'{f" at {facts.placed(op)}" if is_unnamed else ""}: "{brief(error.message)}"'
    if within is None:
        return f"There was an error outside any recorded pass{said}"
    if error.origin == "verifier":
        return f"the IR does not verify after {pass_label(within)}{said}"
    if within.outcome == "failed":
        return f"{pass_label(within)} failed{said}"
    return f"There was an error in or after {pass_label(within)}{said}"


def _speaker(facts: Facts, step: int, error: ev.Diagnostic) -> Step | None:
    """The attempt or fold that gave an error. What follows its outcome is not its own."""
    attempt = facts.rewrite_around(step) if error.origin == "compiler" else None
    is_known = "outcomes" not in facts.trace.header.missing
    return attempt if attempt and is_known and error in events_of(attempt) else None


def telling_notes(facts: Facts, error: ev.Diagnostic, notes: Sequence[ev.Diagnostic]) -> list[str]:
    sentences = []
    for note in [each for each in notes if not is_routine(each.message)][:2]:
        is_elsewhere = note.location not in ("", error.location)
        op = subject_of(facts, note, ()) if is_elsewhere else 0
        where = f" on {facts.placed(op)}" if op else ""
        sentences.append(f'a note{where} adds: "{brief(note.message)}"')
    return sentences


def unconverted_by(facts: Facts, op: int, error: ev.Diagnostic) -> tuple[int, Explanation] | None:
    """The op that no pass lowered, if that is why a cast is there or a translation stops."""
    name = facts.trace.op_name(op)
    if left := beside(facts, op):
        explanation = explain_unconverted(facts, left)
        what = "cast" if name == CAST else name
        text = f"That {what} is there since {facts.placed(left)} was not lowered"
        explanation.sentences.insert(0, text)
        return left, explanation
    is_left = name != CAST and refuses_dialect(error.message) and not translates(name)
    return (op, explain_unconverted(facts, op)) if is_left and facts.lowerers else None


def beside(facts: Facts, op: int) -> int:
    """The older, unlowered op for whose sake a cast or a like op is there; 0 if there is none."""
    trace = facts.trace

    def is_link(each: int) -> bool:
        return trace.op_name(each) == CAST or is_bridge(trace.op_name(each))

    if not is_link(op) or "ir" in trace.header.missing:
        return 0
    inputs = (trace.owner(each) for each in facts.end.operands(op) if each)
    ends = [*Casts(facts).users(op, facts.end), *filterfalse(trace.is_block, inputs)]
    older = (each for each in ends if facts.birth(each) < facts.birth(op) and not is_link(each))
    return next((each for each in older if not is_final(trace.op_name(each))), 0)


def _trace_back(
    facts: Facts, op: int, step: int, error: ev.Diagnostic, explanation: Explanation
) -> None:
    if not complaint_in(error.message).is_about_own_values and (found := _left_behind(facts, op)):
        explanation.sentences.append(found[1])
        explanation.lead_to(explain_unconverted(facts, found[0]))
        if slip := slip_around(facts, found[0], step, error.message):
            slip.add_to(explanation)
        return
    if error.origin == "verifier" and "ir" not in facts.trace.header.missing:
        if deed := blame(facts, op, step, error):
            deed.add_to(explanation)
        elif not facts.is_touched(op):
            around = facts.end.parent(op) * complaint_in(error.message).speaks_of_body
            where = f", in {facts.placed(around)}," if around else ""
            text = (
                f"That {facts.trace.op_name(op)}{where} came with the IR that the passes were given"
            )
            explanation.sentences.append(f"{text}, and no step changed it")
    elif maker := facts.rewrite_around(facts.birth(op)):
        text = f"{actor(maker)} of {pass_label(maker)} built that {facts.trace.op_name(op)}"
        text += f" while rewriting {maker.op_name}"
        explanation.tell(Evidence(text, maker.number, code_lines(maker)))
        explanation.step = explanation.culprit = maker.number
    explanation.tell(*past(facts, op, step, error.message, explanation.culprit))
    if error.origin == "verifier":
        return
    if "ir" not in facts.trace.header.missing:
        _tell_split(facts, op, step, error, explanation)
    if not origin_of(facts, op):  # Perhaps a pass should have taken it away.
        for each in relays(op, facts.end)[:_RELAYS] or [op]:
            tell_greedy_declines(facts, each, explanation)
    if inside := spoken_of(facts, op, step, error.message):
        inside.add_to(explanation)
        explanation.location = inside.location if facts.is_symbol(op) else None


def _tell_split(
    facts: Facts, op: int, step: int, error: ev.Diagnostic, explanation: Explanation
) -> None:
    if not (split := splitter(facts, op, step, error.message)):
        return
    rewrite = facts.rewrite_around(split.number)
    who = f"{actor(rewrite)} of {pass_label(split)}" if rewrite else pass_label(split)
    text = f"Earlier, {who} split the body of that {facts.trace.op_name(op)} into blocks"
    text += f", while rewriting {facts.placed(rewrite.op)}" if rewrite else ""
    explanation.tell(Evidence(text, split.number, code_lines(rewrite) if rewrite else []))
    explanation.step = split.number
    explanation.passes.append(pass_name(split))


def _left_behind(facts: Facts, op: int) -> tuple[int, str] | None:
    """An op that stayed while one that it must agree with was converted, and how they are tied."""

    def is_converted_past(new: int, old: int) -> bool:
        dialects = {dialect_of(facts.trace.op_name(each)) for each in (new, old)}
        born = facts.birth(new)
        is_converted = facts.rewrite_around(born) and facts.trace.conversion_at(born)
        return bool(is_converted) and born > facts.birth(old) and len(dialects) == 2

    if (parent := facts.end.parent(op)) and is_converted_past(parent, op):
        return op, "the op around it was converted, and it was not"
    named = {f'"{each[1:]}"' for each in facts.entries(op).values() if each.startswith("@")}
    shapes = facts.trace.shapes if named else ()
    symbols = {e.name for e in shapes if "sym_name" in e.properties or "sym_name" in e.attributes}
    for other in facts.survivors.named(symbols):
        if facts.entries(other).get("sym_name") in named and is_converted_past(op, other):
            return other, f"It was converted, and {facts.title(other)}, which it names, was not"
    return None


def explain_unconverted(facts: Facts, op: int) -> Explanation:
    if turn := last_failed_turn(facts, op):
        return Blockage(facts, turn).explain(with_rule=False)
    return explain_untouched(facts, op)


def from_error(facts: Facts, step: int, error: ev.Diagnostic, sentences: list[str]) -> Explanation:
    line = Evidence(f"error: {brief(error.message)}", step or None)
    if error.op:
        line.children = [facts.shown(error.op, step)]
    passes = [pass_name(facts.step(step))] if step else []
    return Explanation(Cause("error", gist(error.message)), sentences, [line], step, passes)


def mute_failure(facts: Facts, failed: Step) -> Finding:
    return _bare(facts, _failure_without_error(facts), failed)


def unexplained(facts: Facts, expectations: Expectations) -> Finding:
    """The command failed, and nothing in the trace says why."""
    text = _failure_without_error(facts)
    if expectations.are_checked:
        text = f"{_ending(facts)}, though the trace holds no error but those that the input expects"
    return _bare(facts, text, facts.step(facts.last) if facts.last else None)


def mismatch(facts: Facts, complaint: ev.Diagnostic) -> Finding:
    text = f'the diagnostics are not those that the input expects: "{brief(complaint.message)}"'
    explanation = from_error(facts, 0, complaint, [text])
    return facts.finding("error", 0, explanation, location=parse_location(complaint.location))


def _bare(facts: Facts, text: str, step: Step | None) -> Finding:
    sentences = [text, "Run the command by itself to see what it prints"]
    number, name = (step.number, pass_name(step)) if step else (0, "")
    evidence = [Evidence(text, number or None)]
    return facts.finding("error", 0, Explanation(Cause("error", name), sentences, evidence, number))


def _failure_without_error(facts: Facts) -> str:
    if facts.failed_passes:
        return f"{pass_label(facts.failed_passes[-1])} failed, and the trace holds no error from it"
    if not facts.passes:
        return f"{_ending(facts)} before any pass was recorded"
    last = pass_label(facts.step(facts.passes[-1]))
    return f"{_ending(facts)}, though no pass was seen to fail; the last was {last}"


def _ending(facts: Facts) -> str:
    end = facts.trace.end
    return f"the command ended with status {end.exit_code}" if end else "the command failed"
