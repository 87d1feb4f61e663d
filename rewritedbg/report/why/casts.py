"""What a trace knows of an unrealized cast: its purpose, and what stands at its two ends."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.wording import type_list
from rewritedbg.trace import Snapshot


def behind_casts(value: int, at: Snapshot) -> int:
    """The value that a chain of casts begins with. In a graph region they may form a cycle."""
    trace, seen = at.trace, set[int]()
    while trace.is_cast(owner := trace.owner(value)) and owner not in seen:
        seen.add(owner)
        value = next(filter(None, at.operands(owner)), value)
    return value


def users_of(op: int, at: Snapshot) -> list[int]:
    """Those of all its results."""
    return [user for result in at.op(op).results for user in at.users(result)]


class Casts:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._trace = facts, facts.trace
        self._branches: dict[int, dict[int, int]] = {}

    def first_form(self, cast: int) -> int:
        """The driver's cast that a materialization built this one for; else the cast as made."""
        made_in = self._facts.step(self._facts.birth(cast))
        return made_in.op if made_in.kind == "cast" and made_in.op else self._facts.first_self(cast)

    def original(self, cast: int) -> int:
        """The value on whose behalf the driver made a cast; 0 if that is not known."""
        event = self._trace.cast_event(self.first_form(cast))
        return event.original if event else 0

    def told_direction(self, cast: int) -> str:
        """`source` or `target`, if the driver made the cast and said which; else empty."""
        kind = self._trace.cast_kind(self.first_form(cast))
        return kind if kind in ("source", "target") else ""

    def direction(self, cast: int) -> str:
        """`source` leads back to an old type, `target` on to a new one; empty for the input's.

        It may be inferred, so it chooses where to look, and is not to be stated.
        """
        born = self._facts.birth(cast)
        if (told := self.told_direction(cast)) or not born:
            return told
        # What a source cast takes is as new as the cast itself.
        run = self._trace.conversion_at(born)
        inputs = Snapshot(self._trace, born).operands(self._facts.first_self(cast))
        is_new = all(run and self._facts.birth(self._trace.owner(v)) >= run.first for v in inputs)
        return "source" if is_new else "target"

    def types(self, cast: int, at: Snapshot) -> tuple[str, str]:
        """What it casts from, and to."""
        op = at.op(cast)
        return type_list([at.type_of(each) for each in op.operands]), type_list(op.result_types)

    def is_cast(self, node: int) -> bool:
        return self._trace.op_name(node) == CAST

    def users(self, cast: int, at: Snapshot) -> list[int]:
        """The ops that use a cast, directly or through other casts."""
        return [each for each in self._reach(cast, at) if not self.is_cast(each)]

    def chain(self, cast: int, at: Snapshot) -> list[int]:
        """A cast, and those that lie between it and its users."""
        return list(filter(self.is_cast, self._reach(cast, at)))

    def _reach(self, cast: int, at: Snapshot) -> Iterable[int]:
        found, pending = {cast: None}, [cast]
        while pending:
            fresh = [user for user in users_of(pending.pop(), at) if user not in found]
            found |= dict.fromkeys(fresh)
            pending += filter(self.is_cast, fresh)
        return found

    def supplier(self, value: int, at: Snapshot) -> int:
        """The op whose conversion would change a value's type.

        For a block argument that is a branch to the block, or else the op that holds the block.
        """
        owner = self._trace.owner(value)
        if not at.is_block(owner):
            return owner
        region = at.region_of(owner)
        if region not in self._branches:
            ops = [node for node in at.contents(region) if not at.is_block(node)]
            self._branches[region] = {
                to: op for op in reversed(ops) for to in at.state(op).successors
            }
        return self._branches[region].get(owner) or at.parent(owner)

    def describe(self, value: int, at: Snapshot, spell: Callable[[int], str] | None = None) -> str:
        """A value as a reader would point it out. `spell` is for the op that gives it."""
        owner, name = self._trace.owner(value), self._facts.value_name(value)
        if not at.is_block(owner):
            role = f"the result of {(spell or self._facts.placed)(owner)}"
        elif at.next(at.region_of(owner)) == owner:
            role = f"an argument of {self._facts.placed(at.parent(owner))}"
        else:
            role = f"an argument of the block {self._trace.block_name(owner)}"
        return f"{name}, {role}" if name else role
