"""An attribute or a location that one of two like rewrites drops, and the other does not."""

from __future__ import annotations

from functools import cache, partial
from typing import NamedTuple

from rewritedbg.report.diff.decisions import Decision
from rewritedbg.report.diff.shapes import spelled
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.views.losses import dropped_attributes


class Drop(NamedTuple):
    words: str
    places: tuple[int, int]
    """Of the op that shows it, among those that each side built."""
    is_location: bool


class Drops:
    def __init__(self, a: Trace, b: Trace) -> None:
        self._traces = a, b
        self._dropped = [cache(partial(dropped_attributes, each)) for each in (a, b)]

    def one_sided(self, ours: Decision, theirs: Decision) -> Drop | None:
        """Both must have built the same ops, in any order."""
        both = ours, theirs
        lost = self._attributes(0, ours), self._attributes(1, theirs)
        if lost[0].keys() != lost[1].keys():
            key = min(lost[0].keys() ^ lost[1].keys())
            side = int(key in lost[1])
            value = "" if lost[side][key] == "unit" else f" = {lost[side][key]}"
            words = f"only {'AB'[side]} drops its attribute {key}{value}"
            return self._drop(words, both, 1 - side, self._holder(1 - side, both[1 - side], key))
        bare = [[each.is_located for each in one.built].count(False) for one in both]
        if bare[0] != bare[1] and all(map(_is_located, self._traces, both)):
            side = int(bare[1] > bare[0])
            pairs = enumerate(zip(both[side].built, both[1 - side].built, strict=True))
            at = next(at for at, (one, other) in pairs if other.is_located > one.is_located)
            drop = self._drop(f"only {'AB'[side]} drops its location", both, side, at)
            return drop._replace(is_location=True)
        return None

    def _attributes(self, side: int, decision: Decision) -> dict[str, str]:
        trace = self._traces[side]
        op, before = trace.op_at(decision.step), Snapshot(trace, decision.step - 1)
        shape = before.state(op).shape if before.version(op) else trace.shape_of(op)
        lost = self._dropped[side](shape, tuple([each.shape for each in decision.built]))
        is_rewritten = lost and (
            decision.step in (trace.erased_by(op), *trace.replacing_steps(op))
            or any(each.op == op for each in decision.built)
        )
        return lost if is_rewritten else {}

    def _holder(self, side: int, decision: Decision, key: str) -> int:
        """The op that has an attribute; else the last, which mostly is the replacement."""
        entries = (spelled(self._traces[side], each.shape)[2] for each in decision.built)
        return next((at for at, each in enumerate(entries) if key in each), len(decision.built) - 1)

    def _drop(self, words: str, both: tuple[Decision, Decision], side: int, at: int) -> Drop:
        """`at` is a place on one `side`. The other may have built in another order."""
        names = [
            [trace.op_name(each.op) for each in one.built]
            for trace, one in zip(self._traces, both, strict=True)
        ]
        name, others = names[side][at], names[1 - side]
        other = at if others[at] == name else others.index(name)
        return Drop(words, (other, at) if side else (at, other), False)


def _is_located(trace: Trace, decision: Decision) -> bool:
    op = trace.op_at(decision.step)
    return bool(trace.op_name(op) and Snapshot(trace, decision.step - 1).op(op).location)
