"""Findings for the lowering of LLVM IR's calls to SPIR-V: what llc refuses."""

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation, Finding
from rewritedbg.report.why.wording import pass_name
from rewritedbg.trace import events as ev

NO_REFUSAL = (
    "No findings: every function's interface and every call lowers. "
    "The rest of the bodies is not checked."
)


def refusals(facts: Facts) -> list[Finding]:
    """A step that refuses has llc's error, then a note on the cause and one on what to do."""
    said: dict[int, list[str]] = {}
    for number, diagnostic in facts.all(ev.Diagnostic):
        said.setdefault(number, []).append(diagnostic.message)
    return [_refusal(facts, number, *messages) for number, messages in said.items() if number]


def _refusal(facts: Facts, number: int, error: str, *notes: str) -> Finding:
    step = facts.step(number)
    sentences = [": ".join([f'This is refused with "{error.rstrip(".")}"', *notes[:1]]), *notes[1:]]
    evidence = [Evidence(f"{step.detail} declined", number, [facts.shown(step.op, number)])]
    if (parent := step.parent) and parent.detail == "Declaration":
        evidence.append(Evidence(parent.reason or "", parent.number))
    cause = Cause("declined", step.op_name, step.reason or error)
    explanation = Explanation(cause, sentences, evidence, number, [pass_name(step)])
    return facts.finding("declined", step.op, explanation)
