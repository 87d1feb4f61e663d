"""A run in which the producer died, or a pattern raised."""

from __future__ import annotations

import re

from rewritedbg.report.why.blocked import Blockage, Turn
from rewritedbg.report.why.bodies import spoken_of
from rewritedbg.report.why.contrast import particulars
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation, Finding
from rewritedbg.report.why.held import tell_held, tell_held_inside
from rewritedbg.report.why.origins import origin_of, retyping
from rewritedbg.report.why.subjects import printed_notes
from rewritedbg.report.why.types import answers, type_failure
from rewritedbg.report.why.wording import actor, brief, ends, gist, pass_label, pass_name
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import parse_location
from rewritedbg.trace.messages import reports_crash
from rewritedbg.views.sites import frame_at

_FRAMES = 8


def deaths(stages: list[Facts]) -> dict[Facts, tuple[int, ev.Crash]]:
    """The inputs on which a tool died, each with its last step and its crash."""
    found = {facts: crashes[0] for facts in stages if (crashes := facts.all(ev.Crash))}
    last, end = stages[-1], stages[-1].trace.end
    if not found and end and end.status == "crashed":
        found[last] = last.last, ev.Crash("it gave no message")
    # A death is written when the command ends, and the rest of a pipe may have run since.
    unfinished = [each for each in stages if each.unfinished_pass and each not in found]
    if last in found and unfinished and not last.unfinished_pass:
        found[unfinished[-1]] = unfinished[-1].last, found.pop(last)[1]
    return found


def crash(facts: Facts, last: int, event: ev.Crash) -> Finding:
    """The op, the pattern and the type that were in hand at the step `last`."""
    stack = in_hand(facts, last)
    step = stack[-1] if stack else None
    number = step.number if step else last
    ending = Evidence(brief(event.message), number or None, frames(event, number))
    if event.is_ours:
        return _our_fault(facts, event, ending, number)
    rewrite = innermost_rewrite(stack)
    ended = "was killed from outside" if event.was_killed else "crashed"
    doing = f", while {_doing(facts, rewrite)}" if rewrite else ""
    sentences = [f"the run {ended} {_where(facts, step)}{doing}: {brief(event.message)}"]
    evidence = [Evidence(frame_line(facts, each), each.number) for each in stack[-6:]]
    notes = printed_notes(facts)
    sentences += (f'it printed "{ends(each)}"' for each in notes)
    if error := None if event.was_killed else _last_error(facts, step):
        sentences.append(f'Before that, it gave the error "{ends(error.message)}"')
    own = frame_at(facts.trace, event.site)
    sentences += _pointer(event, own)
    cause = Cause("crash", rewrite.detail if rewrite else "", gist(event.message))
    explanation = Explanation(cause, sentences, evidence, number, [pass_name(step) if step else ""])
    op = rewrite.op if rewrite else 0
    if rewrite and not event.was_killed:
        evidence[-1].children = answers(facts, rewrite)
        _add_circumstances(facts, rewrite, explanation)
        tell_held_inside(facts, rewrite, Snapshot(facts.trace, last), explanation)
    elif not event.was_killed:
        explanation.location = parse_location(error.location) if error else None
        op = tell_held(facts, Snapshot(facts.trace, last), event.frames, explanation)
        if not op and (fit := spoken_of(facts, facts.end.root, last, " ".join(notes))):
            fit.add_to(explanation)
            explanation.location = fit.location
    explanation.culprit = 0 if event.was_killed else number
    evidence.append(ending)
    explanation.frame = explanation.frame or own
    return facts.finding("crash", op, explanation)


def _pointer(event: ev.Crash, own: ev.Frame | None) -> list[str]:
    is_printed = event.own_frame is not None and not event.was_killed
    printed = "".join(event.frames[event.own_frame :][:1]) if is_printed else ""
    if own and not printed.startswith(f"{own}:"):  # Python's own line also quotes the code.
        text = f"the stack points to {own.function}" + f", at {own}" * bool(own.file)
    elif printed:
        text = f"the stack points to {ends(printed)}"
    else:
        return []
    innermost = re.match(r"[\w:]+::\w+(?=\()", "".join(event.frames[:1]))
    if innermost and innermost[0] not in text:
        text += f", and ends in {innermost[0]}"
    return [text]


def innermost_rewrite(stack: list[Step]) -> Step | None:
    return next((each for each in reversed(stack) if each.kind != "pass"), None)


def _last_error(facts: Facts, step: Step | None) -> ev.Diagnostic | None:
    """Code may say what it cannot do, and then end the tool."""
    said = facts.trace.each(ev.Diagnostic, step.span) if step else ()
    errors = (each for each in said if each.severity == "error" and each.origin == "compiler")
    return next((each for each in errors if not reports_crash(each.message)), None)


def _our_fault(facts: Facts, event: ev.Crash, ending: Evidence, number: int) -> Finding:
    sentences = [
        f"This fault is rewritedbg's, not the compiler's or a pattern's: {brief(event.message)}",
        "the trace may lack what followed. Run the command by itself to see how it ends, and "
        "please report this with the trace",
    ]
    cause = Cause("crash", "rewritedbg", gist(event.message))
    return facts.finding("crash", 0, Explanation(cause, sentences, [ending], number))


def _add_circumstances(facts: Facts, rewrite: Step, explanation: Explanation) -> None:
    sentences, evidence = explanation.sentences, explanation.evidence
    if product := _stuck_product(facts, rewrite):  # Without rollback, that is fatal.
        blocked = Blockage(facts, product).explain(with_rule=False)
        sentences += blocked.sentences
        evidence += blocked.evidence
        explanation.frame = blocked.frame
    elif failure := type_failure(facts, rewrite):
        inside = f", inside {brief(failure.outer)}" * (failure.outer not in ("", failure.inner))
        sentences.append(
            f"Earlier in this step, the type converter found no conversion for "
            f"{brief(failure.inner)}{inside}; see whether the code checks that answer"
        )
    elif typed := particulars(facts, rewrite, with_attributes=False):
        sentences.append(typed)
    if origin := origin_of(facts, rewrite.op, rewrite) or retyping(facts, rewrite):
        sentences.append(origin.text)
        evidence.append(origin)


def _stuck_product(facts: Facts, rewrite: Step) -> Turn | None:
    """The turn of the last op that a rewrite made, unless that went well or was cut short."""
    products = [each for each in rewrite.children() if each.kind == "verdict"]
    if not products or products[-1].legalized:
        return None
    turn, run = Turn.of(products[-1]), facts.trace.conversion_at(rewrite.number)
    roots = [facts.trace.patterns[each].root for each in (run.event.patterns if run else ())]
    return turn if len(turn.attempts) >= roots.count(turn.step.op_name) else None


def frames(event: ev.Crash, number: int) -> list[Evidence]:
    """A few, among which is the user's own."""
    stop = max(_FRAMES, (event.own_frame or 0) + 1)
    return [Evidence(ends(each), number or None) for each in event.frames[stop - _FRAMES : stop]]


def in_hand(facts: Facts, last: int, also: tuple[ev.StepKind, ...] = ()) -> list[Step]:
    """The passes, attempts, folds and casts that never ended, outermost first."""
    kinds = ["pass", "pattern", "fold", "cast", *also]
    run = facts.trace.conversion_at(last)
    if run and run.event.mode != "unknown":  # Or else a verdict may just not be stated.
        kinds.append("verdict")
    stack = []
    step = facts.step(last) if last else None
    while step:
        if step.outcome == "unknown" and step.kind in kinds:
            stack.append(step)
        step = step.parent
    return stack[::-1]


def _where(facts: Facts, step: Step | None) -> str:
    if step:
        return f"in {pass_label(step)}"
    if facts.all(ev.Held):  # The probe hears of no other death between pipelines.
        return "in the translation to LLVM IR, after the last pass"
    return "outside any pass" + " that was recorded" * bool(facts.trace.header.missing)


def _doing(facts: Facts, step: Step) -> str:
    if step.kind == "cast":
        return "a materialization was building a cast"
    if step.kind == "verdict":
        return f"a legality callback was judging {facts.title(step.op)}"
    return f"{actor(step)} was rewriting {facts.title(step.op)}"


def frame_line(facts: Facts, step: Step) -> str:
    if step.kind == "pass":
        return f"in the pass {step.detail}"
    others = {"cast": "the materialization of", "verdict": "the legality callback on"}
    what = others.get(step.kind) or f"{actor(step)} on"
    return f"in {what} {facts.line(step.op, facts.before(step))}"
