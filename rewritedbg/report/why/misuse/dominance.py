"""Whether a value is defined before a use of it, as the IR stood at some step."""

from __future__ import annotations

from rewritedbg.trace import Snapshot


def dominates(value: int, user: int, at: Snapshot) -> bool:
    owner = at.trace.owner(value)
    region = at.region_of(owner)
    anchor = next((e for e in (user, *at.ancestors(user)) if at.region_of(e) == region), 0)
    if not anchor or anchor == owner:
        return False
    blocks: dict[int, list[int]] = {}
    own: list[int] = []
    for node in at.contents(region):
        own = blocks.setdefault(node, []) if at.is_block(node) else own
        own.append(node)
    defining, using = (next((b for b in blocks if e in blocks[b]), 0) for e in (owner, anchor))
    if defining == using:
        return bool(using) and blocks[using].index(owner) < blocks[using].index(anchor)
    reached, pending = {defining}, [next(iter(blocks))]
    while pending:
        if (block := pending.pop()) not in reached and block in blocks:
            reached.add(block)
            pending += (to for op in blocks[block][1:] for to in at.state(op).successors)
    return using not in reached
