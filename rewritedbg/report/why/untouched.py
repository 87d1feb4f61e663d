"""Why no pass of a pipeline converted an op, though none of a conversion's patterns declined it."""

from __future__ import annotations

from rewritedbg.report.why.blocked import verdict_line
from rewritedbg.report.why.facts import Facts, Lowerer
from rewritedbg.report.why.finding import Cause, Evidence, Explanation
from rewritedbg.report.why.greedy import is_telling, tell_greedy_declines
from rewritedbg.report.why.known import dialect_of
from rewritedbg.report.why.origins import origin_of
from rewritedbg.report.why.wording import first_few, listed, pass_label, pass_name
from rewritedbg.trace import ConversionRun, Snapshot, Step
from rewritedbg.views.sites import pattern_name


def explain_untouched(facts: Facts, op: int) -> Explanation:
    name, born = facts.trace.op_name(op), facts.birth(op)
    able = [each for each in facts.lowerers if name in each.roots]
    in_time = [each for each in able if each.last >= born]
    verdicts = facts.steps_on(op, "verdict")
    if in_time:
        explanation = _passed_over(facts, op, in_time[-1])
    elif able:
        early = able[-1].first
        text = f"{able[-1].label} has a pattern for {name}, but ran before this one existed"
        text += f": {pass_label(facts.step(born))} made it anew" * (not origin_of(facts, op))
        cause = Cause("too-early", pass_name(early))
        explanation = Explanation(cause, [text], [Evidence(text, early.number)], born)
        explanation.passes = [pass_name(early)]
    else:
        explanation = _without_pattern(facts, op, verdicts[-1].number if verdicts else born)
    tell_greedy_declines(facts, op, explanation)
    history = (Evidence(verdict_line(each), each.number) for each in verdicts)
    line = facts.shown(op, facts.last)
    line.step, line.children = explanation.step or None, first_few(history, len(verdicts))
    explanation.evidence.insert(0, line)
    if origin := origin_of(facts, op):
        explanation.sentences.insert(0, origin.text)
        line.children.insert(0, origin)
    if born:
        explanation.passes.append(pass_name(facts.step(born)))
    return explanation


def _passed_over(facts: Facts, op: int, lowerer: Lowerer) -> Explanation:
    name, label = facts.trace.op_name(op), lowerer.label
    has = f"{label} has a pattern for {name}"
    verdicts, tried = (
        [each for each in facts.steps_on(op, kind) if pass_label(each) == label]
        for kind in ("verdict", "pattern")
    )
    cause, step = Cause("declined", name), (tried or verdicts or [lowerer.first])[-1].number
    if verdicts and verdicts[-1].outcome == "legal":
        rule = f" ({verdicts[-1].detail})" if verdicts[-1].detail else ""
        text = f"{has}, but its target accepts this one as it is{rule}"
        cause, step = Cause("accepted", name), verdicts[-1].number
    elif tried:
        text = f"{label} tried {listed(map(pattern_name, tried))} on it, and it stayed"
    elif verdicts or {"outcomes", "verdicts"} & facts.trace.header.missing.keys():
        text = f"{has}, but the trace shows no attempt on this one"
    else:
        text = f"{has}, but never looked at this one{why_unvisited(facts, op, lowerer.runs)}"
        cause = Cause("unvisited", dialect_of(name))
    return Explanation(cause, [text], [], step, [pass_name(lowerer.first)])


def why_unvisited(facts: Facts, op: int, runs: list[ConversionRun]) -> str:
    """A clause to end a sentence with; empty if the trace does not show why."""
    runs = [each for each in runs if each.first > facts.birth(op)]
    if not runs or "ir" in facts.trace.header.missing:
        return ""
    at, op = Snapshot(facts.trace, runs[0].first - 1), facts.self_at(op, runs[0].first)
    for node in (op, *at.ancestors(op)):
        block, region = at.block_of(node), at.region_of(node)
        if region and block and block not in _reachable(at, region):
            label = facts.trace.block_name(block)
            return f": its block {label} cannot be reached, and the driver skips such blocks"
    return ""


def _reachable(at: Snapshot, region: int) -> set[int]:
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


def _without_pattern(facts: Facts, op: int, step: int) -> Explanation:
    name = facts.trace.op_name(op)
    dialect = dialect_of(name)
    general = _general_patterns(facts.steps_on(op, "pattern"))
    near = [each for each in facts.lowerers if dialect in each.dialects]
    # A log lists no patterns, and shows only those that were tried.
    is_known = "verdicts" not in facts.trace.header.missing and all(
        each.lists_patterns for each in near or facts.lowerers
    )
    has = "has" if is_known else "shows"
    if not (main := main_lowerer(facts, dialect)):
        text = f"no conversion in the run {has} a pattern for the {dialect} dialect{general}"
        return Explanation(Cause("no-pass", dialect), [text], [], step)
    first, fact = main.first, f"{has} no pattern for {name}"
    text = f"the conversion in {main.label} takes other {dialect} ops, but {fact}"
    evidence = [Evidence(text, first.number)]
    met = [each for each in facts.steps_on(op, "verdict") if pass_label(each) == main.label]
    cause, step = Cause("no-pattern", name), met[-1].number if met else step
    # The pass may have one outside its conversion, which is then told with its reason.
    attempts = facts.steps_on(op, "pattern")
    has_other = any(pass_label(e) == main.label and is_telling(e) for e in attempts)
    return Explanation(
        cause, [text + general] * (not has_other), evidence, step, [pass_name(first)]
    )


def main_lowerer(facts: Facts, dialect: str) -> Lowerer | None:
    """The pass that has patterns for the most of a dialect's ops."""
    near = (each for each in reversed(facts.lowerers) if dialect in each.dialects)
    return max(
        near, key=lambda each: sum(dialect_of(e) == dialect for e in each.roots), default=None
    )


def _general_patterns(attempts: list[Step]) -> str:
    """Those of conversions."""
    own = (each for each in attempts if not (each.parent and each.parent.kind == "visit"))
    names = listed(map(pattern_name, own))
    return f" in particular; it was offered to {names}" if names else ""
