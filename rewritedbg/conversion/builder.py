"""Makes ops at an insertion point."""

from __future__ import annotations

from collections.abc import Sequence

from rewritedbg.conversion.editor import Editor
from rewritedbg.conversion.errors import Misuse
from rewritedbg.ir import Attributes, Block, Op, Region, Type, Value
from rewritedbg.ir.cloning import clone
from rewritedbg.ir.graph import NO_ATTRIBUTES, UNKNOWN_LOCATION
from rewritedbg.ir.registry import DEFINITIONS

InsertionPoint = tuple[Block | None, Op | None]
"""A block, and the op to insert before; with none, its end."""


class Builder:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.point: InsertionPoint = (None, None)
        """Where new ops go. Save it and assign it back to return there."""
        self.location = UNKNOWN_LOCATION
        """The location that new ops get: at first, that of the op being rewritten."""
        self.created: list[Op] = []

    def allow_many_edits(self) -> None:
        """For a loop with a bound of its own: this attempt is not taken for an endless one."""
        self._editor.lift_limit()

    def insert_before(self, op: Op) -> None:
        self.point = (op.block, op)

    def insert_after(self, op: Op) -> None:
        self.point = (op.block, op.next)

    def insert_at_start(self, block: Block) -> None:
        self.point = (block, block.first)

    def insert_at_end(self, block: Block) -> None:
        self.point = (block, None)

    def create(
        self,
        name: str,
        operands: Sequence[Value] = (),
        result_types: Sequence[Type] = (),
        properties: Attributes = NO_ATTRIBUTES,
        *,
        attributes: Attributes = NO_ATTRIBUTES,
        successors: Sequence[Block] = (),
        regions: int = 0,
    ) -> Op:
        """A new op with empty regions. Properties that are left out get their declared defaults."""
        definition = DEFINITIONS[name]
        if definition and (defaults := definition.defaults):
            properties = {**defaults, **properties} if properties else defaults
        for type in result_types:
            if not isinstance(type, Type):
                raise Misuse(f"'{name}' was given {type!r} for a result type")
        for operand in operands:
            if not isinstance(operand, Value):
                raise Misuse(f"'{name}' was given {operand!r} for an operand, which is no value")
        block, before = self._checked_point()
        held = [Region() for _ in range(regions)] if regions else ()
        op = Op(
            name, operands, result_types, properties, attributes, successors, held, self.location
        )
        self._editor.insert_op(op, block, before)
        self.created.append(op)
        return op

    def value(
        self,
        name: str,
        operands: Sequence[Value],
        type: Type,
        properties: Attributes = NO_ATTRIBUTES,
    ) -> Value:
        """The result of a new op that has just one."""
        return self.create(name, operands, (type,), properties).results[0]

    def clone(self, op: Op, values: dict[Value, Value] | None = None) -> Op:
        """A copy that uses `values` in place of the originals, and adds its own results to them."""
        point, copy = self._checked_point(), clone(op, values)
        self._editor.insert_op(copy, *point)
        self.created += copy.walk()
        return copy

    def create_block(
        self, region: Region, argument_types: Sequence[Type] = (), before: Block | None = None
    ) -> Block:
        """A new block, by default at the region's end. New ops then go into it."""
        block = Block(argument_types)
        self._editor.insert_block(block, region, before)
        self.point = (block, None)
        return block

    def find_symbol(self, table: Op, name: str, *op_names: str) -> Op | None:
        """The newest op with this symbol name directly in `table`, if need be of certain kinds."""
        found = self._editor.symbols_named(table, name)
        return next((op for op in found if not op_names or op.name in op_names), None)

    def _checked_point(self) -> tuple[Block, Op | None]:
        block, before = self.point
        if before:  # It follows the op, should that have moved.
            block = before.block
        if block is None or block.region is None:
            raise Misuse("the insertion point is not in the IR: its op or block was erased")
        return block, before
