"""Deep copies of ops."""

from rewritedbg.ir.graph import Block, Op, Region, Value


def clone(op: Op, values: dict[Value, Value] | None = None) -> Op:
    """A detached copy that uses `values` in place of the originals, and adds its own to them."""
    values = {} if values is None else values
    blocks: dict[Block, Block] = {}
    copies: dict[Op, Op] = {}
    for old in op.walk():
        regions = [
            Region(_empty_copy(block, blocks, values) for block in each) for each in old.regions
        ]
        new = copies[old] = Op(
            old.name,
            (),
            old.result_types,
            old.properties,
            old.attributes,
            (),
            regions,
            old.location,
        )
        _pair(old.results, new.results, values)
        if old is not op and old.block:
            blocks[old.block].insert(new)
    for old, new in copies.items():  # Only now, since a use may come before its definition.
        new.set_operands([values.get(each, each) for each in old.operands])
        new.set_successors([blocks.get(each, each) for each in old.successors])
    return copies[op]


def _empty_copy(block: Block, blocks: dict[Block, Block], values: dict[Value, Value]) -> Block:
    new = blocks[block] = Block(block.argument_types, block.name)
    _pair(block.arguments, new.arguments, values)
    return new


def _pair(old: tuple[Value, ...], new: tuple[Value, ...], values: dict[Value, Value]) -> None:
    for original, copy in zip(old, new, strict=True):
        values[original], copy.name = copy, original.name
