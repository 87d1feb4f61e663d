"""The attribute that a rejected op's legality may hang on, which can be far from the op."""

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.known import ENVIRONMENTS, dialect_of
from rewritedbg.report.why.wording import brief
from rewritedbg.trace import Step


def environment(facts: Facts, verdict: Step) -> list[str]:
    """Sentences on where the attribute is. No trace shows which one a pass has read."""
    dialect = dialect_of(verdict.op_name)
    if not (known := ENVIRONMENTS.get(dialect)) or not facts.end.root:
        return []
    name, at = known.attribute, facts.at(verdict)
    around = list(at.ancestors(verdict.op))
    values = {op: value for op in around if (value := facts.entries(op, at).get(name))}
    rule = (
        f"MLIR's own passes accept a {dialect} op only if their {name} has {known.must_have}; they "
        "look for it on and around the op that a conversion starts from"
    )
    run = facts.trace.conversion_at(verdict.number)
    root = run.event.root if run else 0
    if root not in around:
        nearest = [
            f"the trace does not show where this one started; the nearest around the op is {each}"
            for each in map(brief, values.values())
        ]
        return [rule, *nearest[:1]]
    if seen := next((op for op in around[around.index(root) :] if op in values), 0):
        return [rule, f"From {facts.title(root)}, the nearest is {brief(values[seen])}"]
    inner = "".join(f"; the one on {facts.title(op)} lies inside it" for op in list(values)[:1])
    return [rule, f"That is {facts.title(root)}, which has none on or around it{inner}"]
