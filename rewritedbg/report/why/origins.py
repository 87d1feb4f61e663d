"""Sentences on where an op comes from: the pass that made it, and the input's op behind it."""

from __future__ import annotations

from collections.abc import Collection

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence
from rewritedbg.report.why.known import is_terminator
from rewritedbg.report.why.wording import actor, first_few, pass_label, pass_name
from rewritedbg.trace import Step
from rewritedbg.views.history.lineage import Origin
from rewritedbg.views.sites import maker_frame


def origin_of(facts: Facts, op: int, asker: Step | None = None) -> Evidence | None:
    """Which pass made an op, unless it came with the input or `asker`'s own pass made it.

    One that passes only made anew, under its own name, came with the input.
    """
    name_of, links = facts.trace.op_name, list(facts.ancestry(op))
    name, first = name_of(op), links[-1][1].op if links else op
    if not facts.end.root or (name_of(first) == name and not facts.birth(first)):
        return None
    made = next((new for new, old in links if name_of(old.op) != name), first)
    step, rewrite = facts.step(born := facts.birth(made)), facts.rewrite_around(born)
    if "ir" in facts.trace.header.missing and step.kind not in ("pattern", "fold"):
        return None  # A log's op is born where the log first shows it.
    if not pass_name(step) or (asker and pass_label(asker) == pass_label(step)):
        return None
    text = f"{name} is not in the input: {pass_label(step)} made it"
    text += f" from {facts.kind_of(rewrite.op)}" if rewrite else ""
    told = {made, rewrite.op if rewrite else 0}
    is_told = rewrite and name_of(first) == rewrite.op_name
    if _is_written(facts, first) and not is_told:
        text += f", and it goes back to {facts.placed(first)}{_addition(facts, links, told)}"
    return Evidence(text, born, _renamings(facts, links))


def source_op(facts: Facts, op: int) -> Evidence | None:
    """The op of the input that one goes back to, if that is of another kind."""
    name_of, links = facts.trace.op_name, list(facts.ancestry(op))
    first = links[-1][1].op if links else op
    if not _is_written(facts, first) or name_of(first) == name_of(op):
        return None
    text = f"That {name_of(op)} goes back to {facts.placed(first)}{_addition(facts, links)}"
    return Evidence(text, facts.birth(op), _renamings(facts, links))


def retyping(facts: Facts, attempt: Step) -> Evidence | None:
    """For an op that keeps the input's name, the earlier pass that gave it its result types."""
    for new, old in facts.ancestry(attempt.op):
        step = facts.step(facts.birth(new))
        if facts.end.op(new).result_types != facts.end.op(old.op).result_types:
            text = f"It has had that result type since {pass_label(step)} made it anew"
            return Evidence(text, step.number) if pass_label(step) != pass_label(attempt) else None
    return None


def _addition(facts: Facts, links: list[tuple[int, Origin]], told: Collection[int] = ()) -> str:
    """The latest forebear that was no rewrite of another op, as a copy that a pass put in."""
    name_of = facts.trace.op_name
    added = (new for new, old in links if _is_guess(old) and name_of(new) != name_of(old.op))
    if not (op := next(added, 0)) or op in told or is_terminator(name_of(op)):
        return ""
    return f", by way of {name_of(op)}, which {pass_label(facts.step(facts.birth(op)))} made"


def _is_guess(origin: Origin) -> bool:
    return origin.basis in ("location", "step")


def _renamings(facts: Facts, links: list[tuple[int, Origin]]) -> list[Evidence]:
    """A lone one is in the sentence already."""
    name_of, lines = facts.trace.op_name, []
    for new, old in links:
        # A body's last op has the place of what is in the body, and so is mistaken for its heir.
        is_false = _is_guess(old) and any(map(is_terminator, map(name_of, (new, old.op))))
        if name_of(new) != name_of(old.op) and not is_false:
            step, rewrite = facts.step(born := facts.birth(new)), facts.rewrite_around(born)
            who = f"{actor(rewrite)} of {pass_label(step)}" if rewrite else pass_label(step)
            frame = maker_frame(facts.trace, new)
            how = " (linked only by location or step)" * _is_guess(old)
            text = f"{name_of(new)} from {name_of(old.op)}{how}, by {who}"
            lines.append(Evidence(f"{text}, at {frame}" if frame else text, born))
    return first_few(lines, len(lines)) if len(lines) > 1 else []


def pedigree(facts: Facts, op: int) -> str:
    """`placed`, with the kind of op that it was in the input, if that is another."""
    first, name_of = facts.earliest(op), facts.trace.op_name
    is_news = _is_written(facts, first) and name_of(first) != name_of(op)
    return facts.placed(op) + f" from {facts.kind_of(first)}" * is_news


def _is_written(facts: Facts, op: int) -> bool:
    """Whether it is one of the input's ops. What only has the module's place is from none."""
    return not facts.birth(op) and bool(facts.end.parent(op))
