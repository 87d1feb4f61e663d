"""The ways to make a module smaller. Each keeps it well formed where it can; a rerun decides."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from rewritedbg.ir import Block, Op, Type, Value
from rewritedbg.rerun.reduce.signatures import has_results, retype, signature, take_as_arguments
from rewritedbg.rerun.repro.symbols import names_used_by, own_name

Site = TypeVar("Site")

_OPTIONAL = ("arg_attrs", "res_attrs")
"""The properties that any function can do without."""


@dataclass
class Cut(Generic[Site]):
    name: str
    sites: Callable[[Op], list[Site]]
    """Where it can be made in a module, always in the same order."""
    make: Callable[[Sequence[Site]], None]
    singly: bool = False
    """Its sites are alternatives, of which one is taken."""

    def apply(self, root: Op, start: int, end: int) -> None:
        """Cut at a run of sites. A symbol that goes, or changes type, takes its uses with it."""
        signatures = {op: signature(op) for op in _symbols(root)}
        self.make(self.sites(root)[start:end])
        references = _references(root)
        stale = [op for op, old in signatures.items() if not op.parent or signature(op) != old]
        while stale:
            users = references.pop(own_name(stale.pop()), [])
            callers = {each: signature(each) for op in users for each in op.ancestors()}
            _erase_ops(users)
            stale += (op for op, old in callers.items() if signature(op) != old)


def _is_module(op: Op) -> bool:
    """Whether its ops are symbols and the like, and the last is no terminator."""
    last = next((block.last for block in op.blocks()), None)
    return op.name.endswith(".module") or bool(last and own_name(last) and not signature(op))


def _functions(root: Op) -> list[Op]:
    return [op for op in root.walk() if signature(op) and op.regions and op.regions[0].first]


def is_closed(root: Op) -> bool:
    """Whether every value in use is still defined. No tool need be asked about one that is not."""
    blocks = {block for op in root.walk() for block in op.blocks()}
    return all(value.block in blocks for op in root.walk() for value in op.operands)


# Functions and globals


def _symbols(root: Op) -> list[Op]:
    return [op for op in root.walk() if op.parent and _is_module(op.parent)]


def _erase_symbols(ops: Sequence[Op]) -> None:
    for op in ops:
        op.erase()


def _references(root: Op) -> dict[str, list[Op]]:
    """For each symbol, the ops inside functions that name it."""
    found: dict[str, list[Op]] = {}
    for op in _inner_ops(root):
        for name in names_used_by(op):
            found.setdefault(name, []).append(op)
    return found


# Ops


def _inner_ops(root: Op) -> list[Op]:
    """The ops inside functions and the like, but for those that end a block."""
    return [op for op in root.walk() if op.next and op.parent and not _is_module(op.parent)]


def _erase_ops(ops: Sequence[Op]) -> None:
    orphans: dict[Op, list[Value]] = {}
    for op in ops:
        if function := next(filter(signature, op.ancestors()), None):
            orphans.setdefault(function, []).extend(op.results)
        op.erase()
    for function, values in orphans.items():
        take_as_arguments(function, values)


def _stand_ins(root: Op) -> list[tuple[Op, list[Value]]]:
    """Ops that others use, with values of the same types that are at hand before them.

    Unlike a new argument, such a value leaves a program that can still be run.
    """
    found = []
    for block in (each for op in root.walk() for each in op.blocks()):
        latest = {each.type: each for each in block.arguments}
        for op in block:
            own = ChainMap({each.type: each for each in reversed(op.operands)}, latest)
            types = op.result_types
            if any(each.users for each in op.results) and all(each in own for each in types):
                found.append((op, [own[each] for each in types]))
            latest |= {each.type: each for each in op.results}
    return found


def _bypass(sites: Sequence[tuple[Op, list[Value]]]) -> None:
    for op, values in reversed(sites):  # A later one may stand on an earlier one's result.
        for old, new in zip(op.results, values, strict=True):
            old.replace_uses(new)
        op.erase()


# Control flow


def _is_return(op: Op | None) -> bool:
    return bool(op and ".return" in op.name.lower())


def _returning(root: Op) -> list[Op]:
    return list(filter(has_results, _functions(root)))


def _end_with_return(function: Op, block: Block) -> None:
    """With the function's own kind, where it has one to go by."""
    endings = (each.last.name for each in function.blocks() if each.last and _is_return(each.last))
    own = next(endings, f"{function.dialect}.return")
    location = block.terminator.location
    block.terminator.erase()
    block.insert(Op(own.removesuffix("Value"), location=location))


def _return_nothing(functions: Sequence[Op]) -> None:
    for function in functions:
        for block in function.blocks():
            if _is_return(block.last):
                _end_with_return(function, block)
        retype(function, results=())


def _earlier_results(root: Op) -> list[tuple[Op, Op]]:
    """The ops that a function of one block could return instead. The first is tried first.

    A pipeline that removes dead code needs the guilty op's result to go somewhere.
    """
    bodies = ((each, list(each.blocks())) for each in _returning(root))
    ends = ((each, blocks[0]) for each, blocks in bodies if len(blocks) == 1)
    ops = ((each, op) for each, block in ends if _is_return(block.last) for op in block)
    return [(each, op) for each, op in ops if op.results and op.next and op.next.next][::-1]


def _return_results(sites: Sequence[tuple[Op, Op]]) -> None:
    ((function, op),) = sites
    block = function.regions[0].entry
    ending = Op(block.terminator.name, operands=op.results, location=block.terminator.location)
    while block.last and block.last is not op:
        block.last.erase()
    block.insert(ending)
    retype(function, results=op.results)


def _inner_blocks(root: Op) -> list[tuple[Op, Block]]:
    """The blocks that could be all of their function."""
    functions = _functions(root)
    pairs = ((each, block) for each in functions for op in each.walk() for block in op.blocks())
    return [
        (function, block)
        for function, block in pairs
        if block.first is not block.last
        and (block.parent is not function or block.prev or block.next)
    ]


def _keep_only(sites: Sequence[tuple[Op, Block]]) -> None:
    ((function, block),) = sites
    _end_with_return(function, block)
    kept, entry = list(block), function.regions[0].entry
    for op in kept:
        op.detach()
    for other in list(function.blocks()):
        for op in other:
            op.erase()
        if other is not entry:
            other.detach()
    for op in kept:
        entry.insert(op)
    used = {value: None for op in function.walk() for value in op.operands}
    inside = {each for op in function.walk() for each in op.blocks()}
    retype(function, results=())
    take_as_arguments(function, [value for value in used if value.block not in inside])


def _branches(root: Op) -> list[tuple[Op, Block]]:
    pairs = ((each, block) for each in _functions(root) for block in each.blocks())
    return [(function, block) for function, block in pairs if block.last and block.last.successors]


def _return_early(sites: Sequence[tuple[Op, Block]]) -> None:
    for function, block in sites:
        _end_with_return(function, block)
    for function in dict.fromkeys(function for function, _ in sites):
        for block in set(function.blocks()) - set(function.regions[0].depth_first()):
            for op in block:
                op.erase()
            block.detach()
        _return_nothing([function])


# Arguments and attributes


def _unused_arguments(root: Op) -> list[tuple[Op, Value]]:
    pairs = ((op, each) for op in _functions(root) for each in op.regions[0].entry.arguments)
    return [(function, each) for function, each in pairs if not each.users]


def _drop_arguments(sites: Sequence[tuple[Op, Value]]) -> None:
    dropped = {value for _, value in sites}
    for function in dict.fromkeys(function for function, _ in sites):
        entry = function.regions[0].entry
        kept = [position for position, each in enumerate(entry.arguments) if each not in dropped]
        entry.arguments = tuple(entry.arguments[position] for position in kept)
        retype(function, kept)


def _twin_arguments(root: Op) -> list[tuple[Value, Value]]:
    """Each argument in use, with an earlier one of its type."""
    twins = []
    for function in _functions(root):
        firsts: dict[Type, Value] = {}
        for each in function.regions[0].entry.arguments:
            if each.users and firsts.setdefault(each.type, each) is not each:
                twins.append((each, firsts[each.type]))
    return twins


def _merge_arguments(sites: Sequence[tuple[Value, Value]]) -> None:
    for old, new in sites:
        old.replace_uses(new)


def _attributes(root: Op) -> list[tuple[Op, str]]:
    optional = ((op, [each for each in _OPTIONAL if each in op.properties]) for op in root.walk())
    return [(op, name) for op, names in optional for name in (*op.attributes, *names)]


def _drop_attributes(sites: Sequence[tuple[Op, str]]) -> None:
    for op, name in sites:
        op.attributes, op.properties = (
            {key: value for key, value in each.items() if key != name}
            for each in (op.attributes, op.properties)
        )


CUTS: list[Cut[Any]] = [
    Cut("functions", _symbols, _erase_symbols),
    Cut("ops", _inner_ops, _erase_ops),
    Cut("ops", _stand_ins, _bypass),
    Cut("results", _returning, _return_nothing),
    Cut("results", _earlier_results, _return_results, singly=True),
    Cut("arguments", _twin_arguments, _merge_arguments),
    Cut("arguments", _unused_arguments, _drop_arguments),
    Cut("branches", _branches, _return_early),
    Cut("blocks", _inner_blocks, _keep_only, singly=True),
    Cut("attributes", _attributes, _drop_attributes),
]
"""Coarse ones first."""
