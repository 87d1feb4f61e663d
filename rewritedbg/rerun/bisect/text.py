"""What `bisect` prints."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import unified_diff
from itertools import islice, takewhile
from operator import eq
from typing import Any

from rewritedbg.report.ir_text import label_text, op_line, op_text
from rewritedbg.report.why.text import wrapped
from rewritedbg.report.why.wording import actor, brief, pass_label, pass_name
from rewritedbg.rerun.bisect.search import Answer
from rewritedbg.trace import Snapshot, Step
from rewritedbg.views.sites import frame_of, source_of
from rewritedbg.views.tree import function_around

_CONTEXT = 3
_MOST_SUSPECTS = 20


def as_json(answer: Answer) -> dict[str, Any]:
    """With several suspects, only what they all share is given, and they are listed."""
    every = list(map(_fields, answer.suspects))
    shared = {k: v if all(e[k] == v for e in every) else None for k, v in every[0].items()}
    return shared | ({"candidates": every} if len(every) > 1 else {})


def _fields(step: Step) -> dict[str, Any]:
    return {
        "step": step.number,
        "pass": pass_name(step) or None,
        "pattern": step.detail if step.pattern else None,
        "op": step.op_name,
        "source": source_of(step),
    }


def answer_lines(answer: Answer) -> Iterator[str]:
    suspects = answer.suspects
    if len(suspects) > 1:
        yield from wrapped(
            f"One of these {len(suspects):,} rewrites turns the run bad. No run that stops between "
            "them could be judged."
        )
        yield ""
        for each in suspects[:_MOST_SUSPECTS]:
            line = brief(op_line(Snapshot(each.trace, each.number - 1), each.op))
            yield f"  step {each.number}  {actor(each)} in {pass_label(each)}, on {line}"
        yield from [f"  … and {len(suspects) - _MOST_SUSPECTS:,} more"] * (
            len(suspects) > _MOST_SUSPECTS
        )
        return
    [step] = suspects
    location = Snapshot(step.trace, step.number - 1).op(step.op).location
    yield f"{f'{location}: ' if location else ''}first bad rewrite: {step.op_name}"
    source = f" ({frame})" if (frame := frame_of(step)) else ""
    text = (
        f"The run is good until step {step.number}, where {actor(step)}{source} rewrites "
        f"{step.op_name} in {pass_label(step)}, and bad from then on."
    )
    if answer.is_partial:
        text += (
            " Other rewrites had to be let through, so this one may only set off a fault in one "
            "of those."
        )
    yield from wrapped(text)
    yield ""
    yield from _difference(_ir(step, step.number - 1), _ir(step, step.last_nested))


def _ir(step: Step, at: int) -> list[str]:
    """The function around a rewrite, as the debugger shows it."""
    snapshot, before = Snapshot(step.trace, at), Snapshot(step.trace, step.number - 1)
    function = function_around(before, step.op)
    if not snapshot.exists(function) or snapshot.is_doomed(function):
        function = before.parent(function) or snapshot.root
    return list(_standing(snapshot, function))


def _standing(at: Snapshot, op: int, indent: str = "") -> Iterator[str]:
    """Without the ops that a conversion has replaced, and will erase."""
    text = op_text(at, op)
    yield indent + text.pieces[0]
    for region, piece in zip(text.regions, text.pieces[1:], strict=False):
        for node in at.contents(region):
            if not at.is_block(node):
                yield from _standing(at, node, indent + "  ") if not at.replaced_at(node) else ()
            elif node not in text.unlabelled:
                yield indent + label_text(at, node)
        yield indent + piece


def _alike(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _difference(before: list[str], after: list[str]) -> Iterator[str]:
    """What both begin and end with is cut first, since `difflib` is slow on a long function."""
    start = max(_alike(before, after) - _CONTEXT, 0)
    end = max(_alike(before[start:][::-1], after[start:][::-1]) - 2 * _CONTEXT, 0)
    sides = [each[start : len(each) - end] for each in (before, after)]
    lines = list(islice(unified_diff(sides[0], sides[1], n=_CONTEXT, lineterm=""), 3, None))
    yield from ["--- before", "+++ after"] if lines else ["The trace shows no change to the IR."]
    yield from ("…" if each.startswith("@@") else each for each in lines)
