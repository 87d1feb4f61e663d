"""The part of a `Trace` that is about the whole life of an op, a block or a value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cached_property, lru_cache
from heapq import merge
from itertools import compress, count
from typing import Any

from rewritedbg.trace import events as ev
from rewritedbg.trace.course import Course
from rewritedbg.trace.errors import TraceError
from rewritedbg.trace.storage.columns import NEVER, Memo, Numbers, Parts, in_parts, windows
from rewritedbg.trace.storage.index import BLOCK, OP, Listing
from rewritedbg.trace.storage.layout import regions_of

CAST = "builtin.unrealized_conversion_cast"
Mapped = tuple[int, ev.Replace | ev.Map]
"""An event that adds to the value mapping, with its step."""
_NOWHERE = ev.Create(0, 0, 0)


def _rows_among(column: Numbers, wanted: Set[int]) -> Parts[list[int]]:
    def rows(part: slice) -> list[int]:
        return list(compress(count(part.start), map(wanted.__contains__, column[part])))

    return in_parts(len(column) if wanted else 0, rows)


class Biographies(Course):
    # Nodes

    def node(self, node: int) -> ev.Create | ev.Block:
        """The event that made an op or a block."""
        if node >= len(self._nodes.kinds) or not self._nodes.kinds[node]:
            raise TraceError(f"the trace is damaged: it never defines node {node}")
        return self.events.at(self._nodes.positions[node]) if node else _NOWHERE

    def root_at(self, step: int) -> int:
        """The module in view; 0 if the trace has no IR yet."""
        root = self.latest(ev.Root, step)
        return root.op if root else 0

    def is_block(self, node: int) -> bool:
        return self._nodes.kinds[node] == BLOCK

    def is_eventful(self, node: int) -> bool:
        """Whether a node is ever changed in place, replaced, or said to be a cast."""
        return self._nodes.eventful[node] != 0

    def shape_of(self, op: int) -> int:
        """The number of the shape that an op was made with; 0 for a block."""
        return self._nodes.shapes[op]

    def op_name(self, op: int) -> str:
        """Empty for a block."""
        return self.shapes.at(self._nodes.shapes[op]).name

    def block_name(self, block: int) -> str:
        names = self._index.block_names
        return "^" + (names.spellings.text(names.row(block)) or "?")

    def node_name(self, node: int) -> str:
        """An op's or a block's. What holds the ops of a log has none of its own."""
        return self.block_name(node) if self.is_block(node) else self.op_name(node) or "the module"

    def birth(self, node: int) -> int:
        """The step that made an op or a block."""
        slots, slot = self._slots, self._nodes.slots[node]
        while earlier := slots.earlier[slot]:
            slot = earlier
        return slots.born[slot]

    def death(self, node: int) -> int | None:
        """The step that erased this very node for good, if any did."""
        died = self._slots.died[self._nodes.slots[node]]
        return None if died == NEVER else died

    def erased_by(self, node: int) -> int:
        """The step that erases a node, alone or with an op around it; else `NEVER`."""
        slots, latest, known, around = self._slots, self._nodes.slots, self._erasures, []
        own = slots.died[slot := latest[node]]
        while (node := slots.nodes[latest[slots.regions[slot]]]) not in known:
            around.append((node, slots.died[slot := latest[node]]))
        death = known[node]
        for each, died in reversed(around):
            death = known[each] = min(death, died)
        return min(own, death)

    @cached_property
    def _erasures(self) -> dict[int, int]:
        """`erased_by` for ops that hold others, which may nest deeply."""
        return {0: NEVER}

    def gone_by(self, op: int) -> int:
        """The step that replaces or erases an op for good; else `NEVER`."""
        lasting = (step for step in self.replacing_steps(op) if not self.undone_at(step))
        return next(lasting, None) or self.erased_by(op)

    def stays_inside(self, op: int) -> Iterator[tuple[int, range]]:
        """Each stay of an op or a block within an op, from the step it comes to the one it goes."""
        slots, pending = self._slots, [(op, range(NEVER))]
        while pending:
            holder, during = pending.pop()
            for region in regions_of(self._index, holder):
                slot = anchor = self._nodes.slots[region]
                while (slot := slots.after[slot]) != anchor:
                    born, died = slots.born[slot], slots.died[slot]
                    if steps := range(max(born, during.start), min(died + 1, during.stop)):
                        pending.append(stay := (slots.nodes[slot], steps))
                        yield stay

    def _changes(self, node: int) -> Listing:
        return self._listings[ev.Arguments if self.is_block(node) else ev.Modify]

    def changing_steps(self, node: int) -> list[int]:
        """The step of each change in place to an op or to a block's arguments."""
        changes = self._changes(node)
        return list(map(changes.steps.__getitem__, changes.keys["id"].rows(node)))

    def states(self, node: int) -> list[Any]:
        """The events that give an op or a block a state, oldest first."""
        kind = ev.Arguments if self.is_block(node) else ev.Modify
        return [self.node(node), *(event for _, event in self.about(kind, "id", node))]

    def replacing_steps(self, op: int) -> list[int]:
        """The steps that replaced an op, those that were undone included."""
        replaces = self._listings[ev.Replace]
        return list(map(replaces.steps.__getitem__, replaces.keys["op"].rows(op)))

    def cast_event(self, op: int) -> ev.Cast | None:
        """What the driver said of an op, if it is one of its own casts."""
        casts = self._listings[ev.Cast]
        return self._listed(casts, row) if (row := casts.keys["op"].last(op)) else None

    def cast_kind(self, op: int) -> ev.CastKind:
        """One that a materialization built has the kind of the driver's cast that it stands for."""
        born = self.birth(op)
        built_for = self.op_at(born) if self.form(born).kind == "cast" else 0
        if event := self.cast_event(op) or self.cast_event(built_for):
            return event.kind
        return "unknown" if born and "casts" in self.header.missing else "explicit"

    def is_cast(self, node: int) -> bool:
        is_drivers = self._nodes.eventful[node] and self._listings[ev.Cast].keys["op"].last(node)
        return bool(is_drivers) or self.shapes.at(self._nodes.shapes[node]).name == CAST

    def ops_of_shapes(self, shapes: Set[int]) -> Parts[list[int]]:
        """The ops that have one of these shapes at some step. One may come more than once."""
        index, shapes = self._index, shapes - {0}
        yield from _rows_among(index.nodes.shapes, shapes)
        for _, rows in _rows_among(index.new_shapes, shapes):
            yield 1, [index.modified[row] for row in rows]

    def ops_from_line(self, line: int) -> Parts[list[int]]:
        """Those located on a line of that number, in any file."""
        return _rows_among(self._nodes.lines, {line} - {0})

    # Values

    def has_value(self, value: int) -> bool:
        owners = self._index.values.owners
        return value < len(owners) and owners[value] != 0

    def owner(self, value: int) -> int:
        """The op or block that defines a value."""
        owners = self._index.values.owners
        if value < len(owners) and (owner := owners[value]):
            return owner
        raise TraceError(f"the trace is damaged: it never defines value {value}")

    def value_name(self, value: int) -> str:
        """The one name that a value has from its birth to the end."""
        names = self._index.value_names
        if value < len(names.rows) and (row := names.rows[value]):
            return self._spellings[row]
        return f"%{names.prefix}{value}"

    @cached_property
    def _spellings(self) -> Memo[int, str]:
        spellings = self._index.value_names.spellings
        return Memo(lambda row: "%" + spellings.text(row))

    def is_named(self, value: int) -> bool:
        """Whether a value's name is the source's own."""
        return bool(self._index.value_names.row(value))

    def values_called(self, name: str) -> Parts[list[int]]:
        """Those that the source calls so, without the `%`. Each function may have one."""
        names = self._index.value_names
        for part in windows(range(1, len(names.spellings))):
            yield 0, []
            rows = range(part.start, part.stop)
            if row := next((each for each in rows if names.spellings.text(each) == name), 0):
                yield from _rows_among(names.rows, {row})
                return

    def values_of_types(self, texts: Set[int]) -> Parts[list[int]]:
        """The values that have one of these types at some step."""
        yield from _rows_among(self._index.values.types, texts - {0})
        for node in self._index.retyped_nodes:
            for state in (states := self.states(node)):
                if self.is_block(node):
                    values, types = state.arguments, state.types
                else:
                    values, types = states[0].results, self.shapes[state.shape].result_types
                yield 1, list(compress(values, map(texts.__contains__, types)))

    def ever_used_by(self, value: int) -> Sequence[int]:
        """The ops that have the value as an operand at some step, oldest first."""
        return self._users(value)

    @cached_property
    def _users(self) -> Callable[[int], Sequence[int]]:
        users = self._index.users
        return lru_cache(1 << 8)(lambda value: sorted(set(users.of(value))))

    def possible_users(self, value: int, step: int) -> Iterator[int]:
        """`ever_used_by`, newest first, less most of those that are gone or yet to come."""
        index, end = self._index, self._positions(range(step + 1)).stop
        positions, latest, died = index.nodes.positions, index.nodes.slots, index.slots.died
        replaces, undone = self._listings[ev.Replace], index.steps.undone
        last_row = replaces.keys["op"].last
        for op in reversed(self._users(value)):
            if positions[op] < end and died[latest[op]] > step:
                replaced = replaces.steps[last_row(op)]
                if not 0 < replaced <= step or undone[replaced]:
                    yield op

    # The value mapping

    def _mapped(self, kind: type, rows: Iterable[int]) -> Iterator[tuple[int, int]]:
        listing = self._listings[kind]
        return ((listing.positions[row], listing.steps[row]) for row in rows)

    def _in_order(self, replaces: Iterable[int], maps: Iterable[int]) -> Iterator[Mapped]:
        """Takes rows, and gives events, both newest first."""
        both = self._mapped(ev.Replace, replaces), self._mapped(ev.Map, maps)
        return ((step, self.events.at(at)) for at, step in merge(*both, reverse=True))

    def mapped_in(self, steps: range, nodes: Iterable[int] | None = None) -> Iterator[Mapped]:
        """Newest first. With `nodes`, only what maps from or to the values that these define."""
        replaces, maps = self._rows(ev.Replace, steps), self._rows(ev.Map, steps)
        if nodes is None:
            return self._in_order(reversed(replaces), reversed(maps))
        by_op, by_value = self._listings[ev.Replace].keys["op"], self._listings[ev.Map].keys
        own_replaces, own_maps = set[int](), set[int]()
        for node in nodes if replaces or maps else ():
            own_replaces.update(by_op.rows(node))
            is_op, states = self._nodes.kinds[node] == OP, self.states(node)
            values = states[0].results if is_op else {v for s in states for v in s.arguments}
            for value in values:
                own_maps.update(by_value["old"].rows(value), by_value["new"].rows(value))
        return self._in_order(
            sorted(filter(replaces.__contains__, own_replaces), reverse=True),
            sorted(filter(maps.__contains__, own_maps), reverse=True),
        )

    def mapped_from(self, value: int) -> Iterator[Mapped]:
        """Newest first: what replaces a value's op, or maps a tuple that begins with the value."""
        replaces = self._listings[ev.Replace].keys["op"].rows(self.owner(value))
        maps = self._listings[ev.Map].keys["old"].rows(value)
        return self._in_order(reversed(replaces), reversed(maps)) if replaces or maps else iter(())

    def first_stand_in(self, value: int, steps: range) -> int:
        """The first of these steps to map another value to this one; else `NEVER`."""
        return min(filter(steps.__contains__, self._index.stand_ins.of(value)), default=NEVER)
