"""Ops, blocks, regions and values, and the plain edits on them.

During a conversion, edit through the rewriter: it keeps the journal and tells the hooks.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Protocol

from rewritedbg.ir.attributes import LocationAttr
from rewritedbg.ir.interning import Attribute, Type

Attributes = Mapping[str, Attribute]
"""Shared between ops, so never edited: give an op a new mapping."""

NO_ATTRIBUTES: Attributes = MappingProxyType({})


@dataclass(slots=True, eq=False)
class Location:
    """Where an op was read from, or the position in its `loc(...)` where it has one."""

    file: str = ""
    line: int = 0
    column: int = 0
    written: LocationAttr | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}" if self.line else "<unknown>"


UNKNOWN_LOCATION = Location()


class Value:
    __slots__ = ("name", "owner", "type", "users")

    def __init__(self, type: Type, owner: Op | Block, name: str = "") -> None:
        self.type = type
        self.owner = owner
        self.name = name
        """As in the source, with its `%`; empty for a value that a pattern made."""
        self.users: dict[Op, None] = {}
        """The ops that use it, oldest first."""

    def __repr__(self) -> str:
        maker = (
            f"a result of '{self.owner.name}'" if isinstance(self.owner, Op) else "a block argument"
        )
        return f"{self.name or maker} : {self.type}"

    @property
    def op(self) -> Op | None:
        """The defining op; `None` for a block argument."""
        return self.owner if isinstance(self.owner, Op) else None

    @property
    def index(self) -> int:
        owner = self.owner
        return (owner.results if isinstance(owner, Op) else owner.arguments).index(self)

    @property
    def block(self) -> Block | None:
        return self.owner.block if isinstance(self.owner, Op) else self.owner

    def defined_by(self, *names: str) -> Op | None:
        """The defining op, if it has one of these names."""
        owner = self.owner
        return owner if isinstance(owner, Op) and owner.name in names else None

    def replace_uses(self, new: Value) -> None:
        for user in list(self.users):
            user.set_operands([new if each is self else each for each in user.operands])


class _Membership:
    """What a block's ops point at. Handing it to another block moves them all at once."""

    __slots__ = ("block",)

    def __init__(self, block: Block | None) -> None:
        self.block = block


_DETACHED = _Membership(None)


class Op:
    __slots__ = (
        "_in",
        "attributes",
        "location",
        "name",
        "next",
        "operands",
        "prev",
        "properties",
        "regions",
        "results",
        "successors",
    )

    def __init__(
        self,
        name: str,
        operands: Sequence[Value] = (),
        result_types: Sequence[Type] = (),
        properties: Attributes = NO_ATTRIBUTES,
        attributes: Attributes = NO_ATTRIBUTES,
        successors: Sequence[Block] = (),
        regions: Sequence[Region] = (),
        location: Location = UNKNOWN_LOCATION,
    ) -> None:
        self.name = name
        self.properties = properties
        self.attributes = attributes
        self.location = location
        self._in = _DETACHED
        self.prev: Op | None = None
        self.next: Op | None = None
        self.operands = tuple(operands)
        for operand in operands:
            operand.users[self] = None
        self.results: tuple[Value, ...] = (
            (Value(result_types[0], self),)
            if len(result_types) == 1
            else tuple([Value(each, self) for each in result_types])
        )
        self.successors: tuple[Block, ...] = ()
        if successors:
            self.set_successors(successors)
        self.regions = tuple(regions)
        for region in regions:
            region.op = self

    def __repr__(self) -> str:
        return f"<{self.name} at {self.location}>"

    @property
    def dialect(self) -> str:
        return self.name.partition(".")[0]

    @property
    def result(self) -> Value:
        (result,) = self.results
        return result

    @property
    def operand_types(self) -> tuple[Type, ...]:
        return tuple([each.type for each in self.operands])

    @property
    def result_types(self) -> tuple[Type, ...]:
        return tuple([each.type for each in self.results])

    @property
    def block(self) -> Block | None:
        return self._in.block

    @property
    def parent(self) -> Op | None:
        block = self._in.block
        return block.parent if block else None

    def ancestors(self) -> Iterator[Op]:
        op: Op | None = self
        while op and (op := op.parent):
            yield op

    def blocks(self) -> Iterator[Block]:
        """The blocks of all its regions."""
        return (block for region in self.regions for block in region)

    def children(self) -> Iterator[Op]:
        """The ops directly inside it."""
        return (op for block in self.blocks() for op in block)

    def get(self, name: str) -> Attribute | None:
        """A property or an attribute."""
        return self.properties.get(name) or self.attributes.get(name)

    def walk(self) -> Iterator[Op]:
        """This op and all inside it, in printed order. Do not edit the IR meanwhile."""
        pending: list[Op] = [self]
        while pending:
            op: Op | None = pending.pop()
            while op:
                yield op
                following = None if op is self else op.next
                if op.regions:
                    blocks = list(op.blocks())
                    firsts = [following, *(block.first for block in reversed(blocks))]
                    pending += filter(None, firsts)
                    break
                op = following

    def is_before(self, other: Op) -> bool:
        """Whether this op comes before another of its block."""
        ahead, behind = self.next, self.prev
        while ahead and behind and ahead is not other and behind is not other:
            ahead, behind = ahead.next, behind.prev
        return other is not self and (ahead is other or (behind is None and ahead is not None))

    def set_operands(self, operands: Sequence[Value]) -> None:
        for old in set(self.operands).difference(operands):
            old.users.pop(self, None)
        self.operands = tuple(operands)
        for new in operands:
            new.users[self] = None

    def set_successors(self, successors: Sequence[Block]) -> None:
        for old in self.successors:
            old.branches.pop(self, None)
        self.successors = tuple(successors)
        for new in successors:
            new.branches[self] = None

    def detach(self) -> None:
        if block := self._in.block:
            _unlink(block, self)
            self._in = _DETACHED

    def erase(self) -> None:
        """Detach this op, and drop the uses that it and the ops inside it make."""
        self.detach()
        for op in self.walk() if self.regions else (self,):
            for operand in op.operands:
                operand.users.pop(op, None)
            for successor in op.successors:
                successor.branches.pop(op, None)


class Block:
    __slots__ = (
        "_members",
        "arguments",
        "branches",
        "first",
        "last",
        "name",
        "next",
        "prev",
        "region",
    )

    def __init__(self, argument_types: Iterable[Type] = (), name: str = "") -> None:
        self.name = name
        self.arguments = tuple([Value(each, self) for each in argument_types])
        self.branches: dict[Op, None] = {}
        """The ops that have it as a successor."""
        self.first: Op | None = None
        self.last: Op | None = None
        self.region: Region | None = None
        self.prev: Block | None = None
        self.next: Block | None = None
        self._members = _Membership(self)

    def __iter__(self) -> Iterator[Op]:
        """The ops. The one in hand may be moved or erased."""
        op = self.first
        while op:
            following = op.next
            yield op
            op = following

    @property
    def parent(self) -> Op | None:
        return self.region.op if self.region else None

    @property
    def argument_types(self) -> tuple[Type, ...]:
        return tuple([each.type for each in self.arguments])

    @property
    def terminator(self) -> Op:
        if self.last is None:
            raise ValueError("the block is empty")
        return self.last

    def insert(self, op: Op, before: Op | None = None) -> None:
        """Put a detached op before one of this block's, or at the end."""
        op._in = self._members
        _link(self, op, before)

    def take_tail(self, source: Block, first: Op) -> None:
        """Move `first` and the ops after it in `source` to this empty block.

        Only the shorter side is touched, so splitting a long block many times stays linear.
        """
        assert self.first is None and first.block is source
        last_kept = first.prev
        self.first, self.last, source.last, first.prev = first, source.last, last_kept, None
        if last_kept:
            last_kept.next = None
        else:
            source.first = None
        shorter = self
        if _is_shorter(source, self):
            self._swap_members(source)
            shorter = source
        for op in shorter:
            op._in = shorter._members

    def take_all(self, source: Block) -> None:
        """Move every op of `source` to the end of this block, touching only the shorter side."""
        if source.first is None:
            return
        shorter = source
        if _is_shorter(self, source):
            self._swap_members(source)
            shorter = self
        for op in shorter:
            op._in = self._members
        source.first.prev = self.last
        if self.last:
            self.last.next = source.first
        else:
            self.first = source.first
        self.last, source.first, source.last = source.last, None, None

    def _swap_members(self, other: Block) -> None:
        self._members, other._members = other._members, self._members
        self._members.block, other._members.block = self, other

    def detach(self) -> None:
        if self.region:
            _unlink(self.region, self)
            self.region = None


class _Node(Protocol):
    prev: Any
    next: Any


class _List(Protocol):
    """A block of ops, or a region of blocks."""

    first: Any
    last: Any


def _link(holder: _List, node: _Node, before: _Node | None) -> None:
    prev = node.prev = before.prev if before else holder.last
    node.next = before
    if prev:
        prev.next = node
    else:
        holder.first = node
    if before:
        before.prev = node
    else:
        holder.last = node


def _unlink(holder: _List, node: _Node) -> None:
    prev, following = node.prev, node.next
    if prev:
        prev.next = following
    else:
        holder.first = following
    if following:
        following.prev = prev
    else:
        holder.last = prev
    node.prev = node.next = None


def _is_shorter(one: Block, other: Block) -> bool:
    left, right = one.first, other.first
    while left and right:
        left, right = left.next, right.next
    return left is None


class Region:
    __slots__ = ("first", "last", "op")

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self.first: Block | None = None
        self.last: Block | None = None
        self.op: Op | None = None
        for block in blocks:
            self.insert(block)

    def __iter__(self) -> Iterator[Block]:
        """The blocks. The one in hand may be moved or erased."""
        block = self.first
        while block:
            following = block.next
            yield block
            block = following

    @property
    def entry(self) -> Block:
        if self.first is None:
            raise ValueError("the region is empty")
        return self.first

    def insert(self, block: Block, before: Block | None = None) -> None:
        """Put a detached block before one of this region's, or at the end."""
        block.region = self
        _link(self, block, before)

    def depth_first(self) -> list[Block]:
        """The blocks that can be reached, in pre-order along successors."""
        found: dict[Block, None] = {}
        pending = [self.first] if self.first else []
        while pending:
            block = pending.pop()
            if block not in found:
                found[block] = None
                if block.last:
                    pending += reversed(block.last.successors)
        return list(found)


@dataclass
class Module:
    """A file's top op, with what stood around it."""

    op: Op
    aliases: str = ""
    """Definitions of the aliases that occur inside types and attributes kept as text."""
    resources: str = ""
