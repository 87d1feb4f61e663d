"""An op's history in words."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from rewritedbg.pass_options import name_and_options
from rewritedbg.text import counted
from rewritedbg.trace import NEVER, Snapshot, Step
from rewritedbg.views.history.hops import Hop, Loss, Relation, hops_back, hops_on, survivors
from rewritedbg.views.index import Index
from rewritedbg.views.lines import (
    Line,
    Link,
    Span,
    joined,
    line,
    muted,
    op_link,
    place_link,
    remark,
    step_link,
)
from rewritedbg.views.outline import label
from rewritedbg.views.syntax import mlir_spans

_NAMES_LISTED = 12
_LONGEST_VALUE, _LONGEST_OP = 80, 140
_WORDS: dict[Relation, tuple[str, str, str]] = {
    "copy": ("cloned", "from", ""),
    "replacement": ("replaced", "from", ""),
    "rewrite": ("rewritten", "from", ""),
    "cast": ("cast", "for", ""),
    "namesake": ("made", "like", "linked only by their name and location"),
    "location": ("made", "like", "linked only by their location"),
    "step": ("made", "with", "linked only by the step, which may have made other things too"),
    "change": ("changed", "", ""),
    "merge": ("replaced", "", "it was there already"),
    "users": ("erased", "", "its users were given this instead"),
    "erasure": ("erased", "", ""),
    "rollback": ("rolled back", "", ""),
}
"""What happens to the old op, the word that leads back to it, and a caution."""


def origin_lines(index: Index, node: int) -> Iterator[Line]:
    trace = index.trace
    for hop in hops_back(index.lineage, node):
        node = hop.old
        yield _hop_line(index, "changed" if hop.old == hop.new else "made", hop)
        if hop.old != hop.new:
            yield node_line(index, node, hop.step - 1, f"    {_WORDS[hop.relation][1]} ")
        yield from _remarks(hop)
    birth, is_input = trace.birth(node), index.lineage.is_input(node)
    if not is_input:
        yield step_line(index, "made", birth)
        yield remark("    the trace shows no op that it came from")
    snapshot = Snapshot(trace, birth)
    op = snapshot.parent(node) if trace.is_block(node) else node
    where = f"in the module that comes in after step {birth}" if birth else "in the input"
    if op and (at := snapshot.op(op).location):
        place = place_link(at.file, at.line)
        yield line(muted(f"  {where if is_input else 'located'} at "), place, link=place.link)
        for text in index.source_lines(at.file)[at.line - 1 : at.line]:
            yield line("    ", mlir_spans(text.strip()), link=place.link, hang=6)
    elif is_input:
        yield remark(f"  {where}")


def fate_lines(index: Index, node: int, most: int | None = None) -> Iterator[Line]:
    """What is left at the end is told if the op leads to at `most` so many."""
    last = node
    for hop in hops_on(index.lineage, node):
        last = hop.new
        yield _hop_line(index, _WORDS[hop.relation][0], hop)
        if hop.new and hop.new != hop.old:
            yield node_line(index, hop.new, hop.step, "    now ")
        yield from _remarks(hop)
        if hop.others:
            yield line(muted("    and also "), _tally(index, hop.others), hang=8)
    if last and index.trace.gone_by(last) == NEVER:
        yield remark(f"  {'nothing: it' if last == node else 'that'} stays to the end")
    left = survivors(index.lineage, node, most)
    if left is None:
        yield remark("  `rewritedbg history` also lists all that is left of it at the end")
    elif left and left != [last]:
        yield line(muted("  left of it at the end: "), _tally(index, left, None), hang=4)


def _tally(index: Index, ops: Iterable[int], most: int | None = _NAMES_LISTED) -> list[Span]:
    """As in `2 arith.addi, cf.br`. Each name leads to the first of its ops."""
    by_name = defaultdict(list)
    for op in ops:
        by_name[index.trace.op_name(op)].append(op)
    groups = [
        [Span(f"{len(each)} " * (len(each) > 1)), op_link(index.trace, each[0])]
        for each in by_name.values()
    ]
    if most and len(groups) > most:
        groups[most - 1 :] = [[muted(counted(len(groups) - most + 1, "other kind"))]]
    return joined(groups)


def node_line(index: Index, node: int, step: int, lead: str = "  ") -> Line:
    spans = index.wording.line(Snapshot(index.trace, step), node)
    ends = list(accumulate(len(each.text) for each in spans))
    if ends and ends[-1] > _LONGEST_OP:
        spans = [*spans[: max(bisect_right(ends, _LONGEST_OP), 1)], muted(" …")]
    return line(muted(lead), spans, link=Link("node", node), hang=len(lead) + 4)


def step_line(index: Index, verb: str, number: int, indent: str = "  ") -> Line:
    within = Step(index.trace, number).enclosing_pass
    is_nested = within and within.number != number
    return line(
        muted(f"{indent}{verb} at "),
        step_link(number),
        "  ",
        label(index.outline.summary(number)._replace(reason=None)),
        muted(f"  in {name_and_options(within.detail)[0]}" if within and is_nested else ""),
        link=Link("step", number),
        hang=len(indent) + 4,
    )


def _hop_line(index: Index, verb: str, hop: Hop) -> Line:
    if hop.new and index.trace.birth(hop.new) == hop.step and index.lineage.is_input(hop.new):
        at = step_link(hop.step)
        return line(muted("  comes in with a new module after "), at, link=at.link)
    return step_line(index, verb, hop.step)


def _remarks(hop: Hop) -> Iterator[Line]:
    if caution := _WORDS[hop.relation][2]:
        yield line(muted(f"    ({caution})"), hang=5)
    for loss in hop.losses:
        yield line(Span(f"    ! {_worded(loss)}", "warning"), link=Link("step", hop.step), hang=6)


def _worded(loss: Loss) -> str:
    if loss.kind == "location":
        return f"dropped the location {loss.value}"
    value = loss.value[:_LONGEST_VALUE] + "…" * (len(loss.value) > _LONGEST_VALUE)
    return f"dropped the attribute {loss.name}" + f" = {value}" * (value != "unit")
