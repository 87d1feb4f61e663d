"""A live cast in a log, which holds no casts. The types in the error point to its two ends."""

from __future__ import annotations

import re

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.wording import actor, brief, listed, type_list
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev

_CAST = re.compile(r"materialization from (.*?) to (.*) that remained live")
_USER = re.compile(r'see existing live user here: ((?:%[^=]* = )?"?([\w.]+).*)')


def ends_of_cast(facts: Facts, step: int, error: ev.Diagnostic) -> list[Evidence]:
    """What the trace shows of the cast that `error` is about. Each text is a sentence."""
    notes = (each for at, each in facts.trace.all(ev.Diagnostic) if at == step)
    user = next(filter(None, (_USER.match(each.message) for each in notes)), None)
    found = [Evidence(f"the op that still needs it is {brief(user[1], 120)}")] if user else []
    cast, run = _CAST.search(error.message), facts.trace.conversion_at(step)
    if not (cast and run):
        return found
    inputs, results = (tuple(re.findall(r"'([^']*)'", each)) for each in cast.groups())
    steps = [facts.step(number) for number in range(run.first, step + 1)]
    standing = [each for each in steps if each.op and facts.trace.stands(each.number, step)]
    rewrites = [each for each in standing if each.outcome in ("applied", "folded")]
    if changers := [each for each in rewrites if _changes(facts, each, results, inputs)]:
        names = listed(f"{actor(each)} on {facts.title(each.op)}" for each in changers)
        text = f"Going by the types, {names} turned {type_list(results)} into {type_list(inputs)}"
        return [Evidence(text, changers[0].number), *found]
    rewritten = {each.op for each in rewrites}
    turns = (each for each in standing if each.kind == "verdict" and facts.is_listed(each.number))
    if left := [e for e in turns if e.op not in rewritten and _yields(facts, e.op, inputs)]:
        why = ", since the target calls it legal" * all(each.outcome == "legal" for each in left)
        names = listed(facts.title(each.op) for each in left)
        text = f"Going by the types, its input comes from {names}, which was not converted{why}"
        found.insert(0, Evidence(text, left[0].number))
    if user and (makers := [each for each in rewrites if _makes(facts, each, user[2])]):
        text = f"That op came of rewriting {listed(each.op_name for each in makers)}"
        found.append(Evidence(text, makers[0].number))
    return found


def _yields(facts: Facts, op: int, types: tuple[str, ...]) -> bool:
    return bool(types) and set(types) <= set(facts.end.op(op).result_types)


def _changes(facts: Facts, rewrite: Step, old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    made = (each.id for each in rewrite.events(ev.Create))
    return _yields(facts, rewrite.op, old) and any(_yields(facts, op, new[:1]) for op in made)


def _makes(facts: Facts, rewrite: Step, name: str) -> bool:
    return any(facts.trace.op_name(each.id) == name for each in rewrite.events(ev.Create))
