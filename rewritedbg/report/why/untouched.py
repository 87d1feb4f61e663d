"""Why no pass of a pipeline converted an op, though no pattern declined it."""

from __future__ import annotations

from rewritedbg.report.why.blocked import verdict_line
from rewritedbg.report.why.facts import Facts, Lowerer, dialect_of
from rewritedbg.report.why.finding import Cause, Evidence, Explanation
from rewritedbg.report.why.wording import first_few, listed, pass_label, pass_name


def explain_untouched(facts: Facts, op: int) -> Explanation:
    name, born = facts.trace.op_name(op), facts.birth(op)
    able = [each for each in facts.lowerers if name in each.roots]
    in_time = [each for each in able if each.last >= born]
    verdicts = facts.steps_on(op, "verdict")
    if in_time:
        explanation = _passed_over(facts, op, in_time[-1])
    elif able:
        early = able[-1].first
        text = f"{pass_label(early)} has a pattern for {name}, but ran before this one existed"
        cause = Cause("too-early", pass_name(early))
        explanation = Explanation(cause, [text], [Evidence(text, early.number)], born)
        explanation.passes = [pass_name(early)]
    else:
        explanation = _without_pattern(facts, name, verdicts[-1].number if verdicts else born)
    history = (Evidence(verdict_line(each), each.number) for each in verdicts)
    line = facts.shown(op, facts.last)
    line.step, line.children = explanation.step or None, first_few(history, len(verdicts))
    explanation.evidence.insert(0, line)
    if origin := facts.origin(op):
        explanation.sentences.insert(0, origin.text)
        line.children.insert(0, origin)
        explanation.passes.append(pass_name(facts.step(born)))
    return explanation


def _passed_over(facts: Facts, op: int, lowerer: Lowerer) -> Explanation:
    name, label = facts.trace.op_name(op), pass_label(lowerer.first)
    has = f"{label} has a pattern for {name}"
    verdicts = [each for each in facts.steps_on(op, "verdict") if pass_label(each) == label]
    if verdicts:
        rule = f" ({verdicts[-1].detail})" if verdicts[-1].detail else ""
        text = f"{has}, but its target accepts this one as it is{rule}"
        cause, step = Cause("accepted", name), verdicts[-1].number
    elif "outcomes" in facts.trace.header.missing:
        tried = [each for each in facts.steps_on(op, "pattern") if pass_label(each) == label]
        text = f"{has}, but tried none on this one"
        if tried:
            names = listed(each.detail for each in tried)
            text = f"{label} tried {names} on it in vain; this trace does not say why"
        cause, step = Cause("declined", name), (tried or [lowerer.first])[-1].number
    else:
        text = f"{has}, but never looked at this one: {why_unvisited(facts, op)}"
        cause, step = Cause("unvisited", dialect_of(name)), lowerer.first.number
    return Explanation(cause, [text], [], step, [pass_name(lowerer.first)])


def why_unvisited(facts: Facts, op: int) -> str:
    at = facts.end
    for node in (op, *at.ancestors(op)):
        block, region = at.block_of(node), at.region_of(node)
        if region and block and block not in _reachable(facts, region):
            label = facts.trace.block_name(block)
            return f"no branch leads to its block {label}, and the driver skips such blocks"
    return "it lies outside the op that the pass ran on, or inside one that is recursively legal"


def _reachable(facts: Facts, region: int) -> set[int]:
    at = facts.end
    successors: dict[int, list[int]] = {}
    targets: list[int] = []
    for node in at.contents(region):
        if at.is_block(node):
            targets = successors[node] = []
        else:
            targets += at.op(node).successors
    found, pending = set(), list(successors)[:1]
    while pending:
        if (block := pending.pop()) not in found:
            found.add(block)
            pending += successors.get(block, ())
    return found


def _without_pattern(facts: Facts, name: str, step: int) -> Explanation:
    dialect = dialect_of(name)
    near = [each.first for each in facts.lowerers if dialect in map(dialect_of, each.roots)]
    if not near:
        text = f"no pass in the pipeline lowers the {dialect} dialect"
        return Explanation(Cause("no-pass", dialect), [text], [], step)
    text = f"{pass_label(near[-1])} lowers other {dialect} ops, but has no pattern for {name}"
    evidence = [Evidence(text, near[-1].number)]
    return Explanation(Cause("no-pattern", name), [text], evidence, step, [pass_name(near[-1])])
