"""A live cast in a log, which holds no casts. The types in the error point to its two ends."""

from __future__ import annotations

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence, Finding
from rewritedbg.report.why.other_errors import from_error
from rewritedbg.report.why.wording import actor, brief, listed, type_list
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import (
    LiveUser,
    live_cast_types,
    live_user,
    parse_location,
    replaced_op,
)


def logged_cast(facts: Facts, step: int, error: ev.Diagnostic) -> Finding:
    notes = (each for at, each in facts.all(ev.Diagnostic) if at == step)
    user = next(filter(None, (live_user(each.message) for each in notes)), None)
    ends = _ends(facts, step, error, user)
    sentences = [
        f'the conversion ended with a cast that nothing built: "{brief(error.message)}"',
        *(each.text for each in ends),
        "This trace does not hold the cast's history",
    ]
    explanation = from_error(facts, step, error, sentences)
    explanation.evidence += (each for each in ends if each.step)
    finding = facts.finding(
        "live-cast", error.op, explanation, location=parse_location(error.location)
    )
    finding.op = finding.op or (user.name if user else replaced_op(error.message))
    return finding


def _ends(facts: Facts, step: int, error: ev.Diagnostic, user: LiveUser | None) -> list[Evidence]:
    """Each text is a sentence."""
    found = [Evidence(f"It is kept alive by {brief(user.printed)}")] if user else []
    run = facts.trace.conversion_at(step)
    if not run:
        return found
    steps = [facts.step(number) for number in range(run.first, step + 1)]
    standing = [each for each in steps if each.op and facts.trace.stands(each.number, step)]
    rewrites = [each for each in standing if each.outcome in ("applied", "folded")]
    if replaced := replaced_op(error.message):
        return [*_replacers([each for each in rewrites if each.op_name == replaced]), *found]
    cast = live_cast_types(error.message)
    if not cast:
        return found
    inputs, results = cast
    if changers := [each for each in rewrites if _changes(facts, each, results, inputs)]:
        names = listed(f"{actor(each)} on {facts.title(each.op)}" for each in changers)
        old, new = type_list(results), type_list(inputs)
        text = f"Going by the types, it may be {names} that turned {old} into {new}"
        return [Evidence(text, changers[0].number), *found]
    rewritten = {each.op for each in rewrites}
    turns = (each for each in standing if each.kind == "verdict" and facts.is_listed(each.number))
    if left := [e for e in turns if e.op not in rewritten and _yields(facts, e.op, inputs)]:
        why = ", since the target calls it legal" * all(each.outcome == "legal" for each in left)
        names = listed(facts.title(each.op) for each in left)
        text = f"Going by the types, its input may come from {names}, which was left{why}"
        found.insert(0, Evidence(text, left[0].number))
    if user and (makers := [each for each in rewrites if _makes(facts, each, user.name)]):
        text = f"Such an op was made in rewriting {listed(each.op_name for each in makers)}"
        found.append(Evidence(text, makers[0].number))
    return found


def _replacers(rewrites: list[Step]) -> list[Evidence]:
    if not rewrites:
        return []
    text = f"{listed(map(actor, rewrites))} rewrote {rewrites[0].op_name}"
    return [Evidence(text, rewrites[0].number)]


def _yields(facts: Facts, op: int, types: tuple[str, ...]) -> bool:
    return bool(types) and set(types) <= set(facts.end.op(op).result_types)


def _changes(facts: Facts, rewrite: Step, old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    made = (each.id for each in rewrite.events(ev.Create))
    return _yields(facts, rewrite.op, old) and any(_yields(facts, op, new[:1]) for op in made)


def _makes(facts: Facts, rewrite: Step, name: str) -> bool:
    return any(facts.trace.op_name(each.id) == name for each in rewrite.events(ev.Create))
