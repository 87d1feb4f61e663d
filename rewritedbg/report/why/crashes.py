"""A run in which the producer died, or a pattern raised."""

from __future__ import annotations

from rewritedbg.report.why.blocked import Blockage, Turn
from rewritedbg.report.why.contrast import type_of
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation, Finding
from rewritedbg.report.why.types import answers, type_failure
from rewritedbg.report.why.wording import actor, brief, gist, pass_label, pass_name
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev

_FRAMES = 8


def crash(facts: Facts) -> Finding:
    """The op, the pattern and the type that were in hand."""
    trace = facts.trace
    event = next((each for _, each in trace.all(ev.Crash)), ev.Crash("it gave no message"))
    stack = _in_hand(facts)
    rewrite = next((each for each in reversed(stack) if each.kind != "pass"), None)
    step = rewrite or (stack[-1] if stack else None)
    where = f" in {pass_label(step)}" if step else " outside any pass"
    doing = f", while {_doing(facts, rewrite)}" if rewrite else ""
    sentences = [f"the run crashed{where}{doing}: {brief(event.message)}"]
    evidence = [Evidence(_frame_line(facts, each), each.number) for each in stack[-6:]]
    is_python = trace.header.producer == "engine"  # Its frames run from the outermost in.
    if event.frames and is_python:
        sentences.append(f"It was raised at {brief(event.frames[-1])}")
    if rewrite:
        evidence[-1].children = answers(facts, rewrite)
        products = [each for each in rewrite.children() if each.kind == "verdict"]
        if products and not products[-1].legalized:  # Without rollback, that is fatal.
            product = Blockage(facts, Turn.of(products[-1])).explain(with_rule=False)
            sentences += product.sentences
            evidence += product.evidence
        elif failure := type_failure(facts, rewrite):
            inside = f", inside {brief(failure.outer)}" * (failure.outer not in ("", failure.inner))
            sentences.append(
                f"Just before, the type converter found no conversion for {brief(failure.inner)}"
                f"{inside}, so the likely cause is code that went on without checking that answer"
            )
        elif type := type_of(facts, rewrite):
            sentences.append(f"the op has the type {type}")
        if origin := facts.origin(rewrite.op, rewrite):
            sentences.append(origin.text)
            evidence.append(origin)
    number = step.number if step else len(trace)
    innermost = event.frames[-_FRAMES:] if is_python else event.frames[:_FRAMES]
    frames = [Evidence(brief(each), number or None) for each in innermost]
    evidence.append(Evidence(brief(event.message), number or None, frames))
    cause = Cause("crash", rewrite.detail if rewrite else "", gist(event.message))
    explanation = Explanation(cause, sentences, evidence, number, [pass_name(step) if step else ""])
    return facts.finding("crash", rewrite.op if rewrite else 0, explanation)


def _in_hand(facts: Facts) -> list[Step]:
    """The passes, attempts, folds and casts that never ended, outermost first."""
    kinds = ["pass", "pattern", "fold", "cast"]
    if facts.trace.header.producer == "engine":  # In a log, a verdict may just not be stated.
        kinds.append("verdict")
    stack = []
    step = facts.step(len(facts.trace)) if len(facts.trace) else None
    while step:
        if step.outcome == "unknown" and step.kind in kinds:
            stack.append(step)
        step = step.parent
    return stack[::-1]


def _doing(facts: Facts, step: Step) -> str:
    if step.kind == "cast":
        return "a materialization was building a cast"
    if step.kind == "verdict":
        return f"a legality callback was judging {facts.title(step.op)}"
    return f"{actor(step)} was rewriting {facts.title(step.op)}"


def _frame_line(facts: Facts, step: Step) -> str:
    if step.kind == "pass":
        return f"in the pass {step.detail}"
    others = {"cast": "the materialization of", "verdict": "the legality callback on"}
    what = others.get(step.kind) or f"{actor(step)} on"
    return f"in {what} {facts.line(step.op, facts.before(step))}"
