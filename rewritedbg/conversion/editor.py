"""Every edit of the IR: made, told to the observer, and journalled so that it can be undone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from rewritedbg.conversion.errors import Endless
from rewritedbg.conversion.hooks import Observer
from rewritedbg.ir import Attributes, Block, Op, Region, Type, Value
from rewritedbg.ir.symbols import symbol_name

MAX_EDITS = 250_000
"""How many one attempt may make before it is taken to loop, besides `EDITS_PER_OP`."""
EDITS_PER_OP = 8
"""For each op of the conversion, since a signature or a replacement may touch them all."""
_UNLIMITED = 1 << 62


class Editor:
    def __init__(self, observer: Observer | None, journalling: bool) -> None:
        self.observer, self.journalling = observer, journalling
        self.journal: list[Op | tuple[Any, ...]] = []
        """An op that was created, or a function that undoes a change, with its arguments."""
        self._symbols: dict[Op, dict[str, list[Op]]] = {}
        self.op_count = 0
        self._room = _UNLIMITED

    def limit(self) -> None:
        """Before a pattern or a callback runs, so that a loop in it cannot fill the memory."""
        self._room = MAX_EDITS + EDITS_PER_OP * self.op_count

    def lift_limit(self) -> None:
        self._room = _UNLIMITED

    def _spend(self) -> None:
        self._room -= 1
        if self._room < 0:
            raise Endless(f"one step has made over {MAX_EDITS:,} edits, so it is taken to loop")

    def on_undo(self, function: Callable[..., object], *arguments: object) -> None:
        self._spend()
        if self.journalling:
            self.journal.append((function, *arguments))

    def undo_to(self, mark: int) -> None:
        """Undo, newest first, until the journal is `mark` entries long."""
        journal, was_journalling, self.journalling = self.journal, self.journalling, False
        while len(journal) > mark:
            entry = journal.pop()
            if isinstance(entry, Op):
                self.erase_op(entry)
            else:
                entry[0](*entry[1:])
        self.journalling = was_journalling

    # Ops

    def insert_op(self, op: Op, block: Block, before: Op | None) -> None:
        self._spend()
        block.insert(op, before)
        if self.journalling:
            self.journal.append(op)
        if self._symbols:
            self._note_symbol(op)
        if self.observer:
            self.observer.op_created(op)

    def erase_op(self, op: Op) -> None:
        """For good: this is never journalled."""
        op.erase()
        if self.observer:
            self.observer.erased(op)

    def move_ops(self, ops: Sequence[Op], block: Block, before: Op | None) -> None:
        """Move a run of neighbours."""
        if not ops or before is ops[0]:
            return
        self.on_undo(self.move_ops, ops, ops[0].block, ops[-1].next)
        for op in ops:
            op.detach()
            block.insert(op, before)
            if self._symbols:
                self._note_symbol(op)
        if self.observer:
            self.observer.moved(ops[0], ops[-1])

    def modify(
        self,
        op: Op,
        operands: Sequence[Value] | None = None,
        properties: Attributes | None = None,
        attributes: Attributes | None = None,
        successors: Sequence[Block] | None = None,
    ) -> None:
        if self.journalling:
            self.on_undo(self.modify, op, op.operands, op.properties, op.attributes, op.successors)
        else:
            self._spend()
        if operands is not None:
            op.set_operands(operands)
        if successors is not None:
            op.set_successors(successors)
        if properties is not None or attributes is not None:
            op.properties = op.properties if properties is None else properties
            op.attributes = op.attributes if attributes is None else attributes
            self._note_symbol(op)
        if self.observer:
            self.observer.modified(op)

    def redirect(self, old: Value, new: Value, users: Sequence[Op]) -> None:
        for user in users:
            self.modify(user, [new if each is old else each for each in user.operands])

    # Blocks

    def insert_block(self, block: Block, region: Region, before: Block | None) -> None:
        """Add an empty block."""
        region.insert(block, before)
        self.on_undo(self._join_to_previous, block)
        if self.observer:
            self.observer.block_created(block)

    def split(self, block: Block, first: Op | None, tail: Block) -> None:
        """Put the empty `tail` after a block, and give it the ops from `first` on."""
        if first:
            tail.take_tail(block, first)
        assert block.region
        self.insert_block(tail, block.region, block.next)

    def _join_to_previous(self, block: Block) -> None:
        if block.prev:
            block.prev.take_all(block)
        block.detach()
        if self.observer:
            self.observer.erased(block)

    def unlink_block(self, block: Block) -> None:
        """Take a block out of its region. Its arguments and ops keep their uses."""
        self.on_undo(self._relink_block, block, block.region, block.next)
        block.detach()
        if self.observer:
            for node in (*block, block):
                self.observer.erased(node)

    def _relink_block(self, block: Block, region: Region, before: Block | None) -> None:
        region.insert(block, before)
        if self.observer:
            for node in (block, *block):
                self.observer.moved(node, node)

    def move_blocks(self, blocks: Sequence[Block], region: Region, before: Block | None) -> None:
        """Move a run of neighbours."""
        if not blocks or before is blocks[0]:
            return
        self.on_undo(self.move_blocks, blocks, blocks[0].region, blocks[-1].next)
        for block in blocks:
            block.detach()
            region.insert(block, before)
        self._symbols.pop(region.op, None)  # type: ignore[arg-type]
        if self.observer:
            self.observer.moved(blocks[0], blocks[-1].last or blocks[-1])

    def add_arguments(self, block: Block, types: Sequence[Type]) -> tuple[Value, ...]:
        added = tuple(Value(each, block) for each in types)
        self._set_arguments(block, block.arguments + added)
        return added

    def _set_arguments(self, block: Block, arguments: tuple[Value, ...]) -> None:
        self.on_undo(self._set_arguments, block, block.arguments)
        block.arguments = arguments
        if self.observer:
            self.observer.modified(block)

    # Symbols

    def symbols_named(self, table: Op, name: str) -> list[Op]:
        """The ops of this name directly in a table, newest first. The table is scanned once."""
        if table not in self._symbols:
            self._symbols[table] = {}
            for op in table.children():
                self._note_symbol(op)
        listed = reversed(self._symbols[table].get(name, []))
        return [op for op in listed if op.parent is table and symbol_name(op) == name]

    def _note_symbol(self, op: Op) -> None:
        name, table = symbol_name(op), op.parent
        if name is not None and table in self._symbols:
            self._symbols[table].setdefault(name, []).append(op)
