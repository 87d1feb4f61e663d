"""`--convert-scf-to-cf`: the regions of loops and conditionals become blocks and branches."""

from collections.abc import Sequence

from rewritedbg.conversion import Conversion, ConversionTarget, Declined, Pattern, Rewriter, pattern
from rewritedbg.ir import Attributes, Block, Op, Region, Value
from rewritedbg.ir.attributes import OpaqueAttr, i32_array
from rewritedbg.ir.definition import SEGMENTS
from rewritedbg.ir.dialects import arith
from rewritedbg.ir.dialects.cf import CASE_SEGMENTS, case_properties
from rewritedbg.ir.dialects.scf.parts import FORALL_BOUNDS, switch_cases
from rewritedbg.ir.graph import NO_ATTRIBUTES
from rewritedbg.ir.registry import groups
from rewritedbg.ir.types import I1, I32
from rewritedbg.lowerings.passes import Option, Options, Pass

Operands = Sequence[Value]


def _branch(
    rewriter: Rewriter,
    source: Block,
    target: Block,
    passed: Operands = (),
    attributes: Attributes = NO_ATTRIBUTES,
) -> None:
    rewriter.insert_at_end(source)
    rewriter.create("cf.br", passed, attributes=attributes, successors=[target])


def _branch_if(
    rewriter: Rewriter,
    source: Block,
    operands: Operands,
    targets: Sequence[Block],
    attributes: Attributes = NO_ATTRIBUTES,
) -> None:
    """`operands` are the condition, and what the first target gets if it holds."""
    rewriter.insert_at_end(source)
    sizes = {SEGMENTS: i32_array((1, len(operands) - 1, 0))}
    rewriter.create("cf.cond_br", operands, (), sizes, attributes=attributes, successors=targets)


def _loop_annotations(op: Op) -> Attributes:
    """The attributes whose values are the LLVM dialect's; they go on the loop's back edge."""
    return {
        name: value
        for name, value in op.attributes.items()
        if isinstance(value, OpaqueAttr) and value.written.startswith("#llvm.")
    }


def _split_before(op: Op, rewriter: Rewriter) -> tuple[Block, Block]:
    """The block with what comes before the op, and a new one with the op and what follows."""
    head = op.block
    assert head
    return head, rewriter.split_block(head, op)


def _inline(rewriter: Rewriter, region: Region, before: Block) -> Block:
    """Move a region's blocks in front of a block, and give the first."""
    entry = region.entry
    assert before.region
    rewriter.move_blocks(region, before.region, before)
    return entry


def _inline_branch(rewriter: Rewriter, region: Region, join: Block, own_place: bool) -> Block:
    """Inline a region, whose yields become branches to `join`, if need be with their locations."""
    for block in region:
        if (ending := block.terminator).name == "scf.yield":
            place = rewriter.location
            rewriter.location = ending.location if own_place else place
            _branch(rewriter, block, join, ending.operands)
            rewriter.erase(ending)
            rewriter.location = place
    return _inline(rewriter, region, join)


@pattern("scf.for", name="ForLowering")
def lower_for(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    """The body's entry block keeps its arguments, and becomes the block that tests the bound."""
    lower, upper, step, *initial = op.operands
    head, rest = _split_before(op, rewriter)
    test = op.regions[0].entry
    body = rewriter.split_block(test, test.first)
    _inline(rewriter, op.regions[0], rest)
    counter, *carried = test.arguments
    assert rest.prev
    latch, ending = rest.prev, rest.prev.terminator

    rewriter.insert_at_end(latch)
    stepped = rewriter.value("arith.addi", (counter, step), counter.type)
    _branch(rewriter, latch, test, (stepped, *ending.operands), _loop_annotations(op))
    rewriter.erase(ending)
    _branch(rewriter, head, test, (lower, *initial))

    rewriter.insert_at_end(test)
    below = arith.INTEGER_PREDICATES["ult" if "unsignedCmp" in op.properties else "slt"]
    goes_on = rewriter.value("arith.cmpi", (counter, upper), I1, {"predicate": below})
    _branch_if(rewriter, test, [goes_on], (body, rest))
    rewriter.replace(op, carried)


@pattern("scf.if", name="IfLowering")
def lower_if(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    head, rest = _split_before(op, rewriter)
    join = rest
    if op.results:
        assert rest.region
        join = rewriter.create_block(rest.region, op.result_types, rest)
        _branch(rewriter, join, rest)
    targets = [
        _inline_branch(rewriter, region, join, own_place=False) if region.first else join
        for region in op.regions
    ]
    _branch_if(rewriter, head, op.operands, targets)
    rewriter.replace(op, join.arguments)


@pattern("scf.execute_region", name="ExecuteRegionLowering")
def lower_execute_region(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    head, rest = _split_before(op, rewriter)
    results = rewriter.add_arguments(rest, op.result_types)
    _branch(rewriter, head, op.regions[0].entry)
    _inline_branch(rewriter, op.regions[0], rest, own_place=True)
    rewriter.replace(op, results)


@pattern("scf.index_switch", name="IndexSwitchLowering")
def lower_index_switch(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    """As upstream does, this compares only the low 32 bits of the index and of the cases."""
    head, rest = _split_before(op, rewriter)
    results = rewriter.add_arguments(rest, op.result_types)
    *cases, default = (
        _inline_branch(rewriter, region, rest, own_place=True)
        for region in (*op.regions[1:], op.regions[0])
    )
    rewriter.insert_at_end(head)
    flag = rewriter.value("arith.index_cast", op.operands, I32)
    properties = {
        **case_properties(switch_cases(op), I32),
        CASE_SEGMENTS: i32_array([0] * len(cases)),
        SEGMENTS: i32_array((1, 0, 0)),
    }
    rewriter.create("cf.switch", [flag], (), properties, successors=[default, *cases])
    rewriter.replace(op, results)


@pattern("scf.while", name="WhileLowering")
def lower_while(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    head, rest = _split_before(op, rewriter)
    after = _inline(rewriter, op.regions[1], rest)
    before = _inline(rewriter, op.regions[0], after)
    condition, ending = before.terminator, after.terminator
    _branch(rewriter, head, before, op.operands)
    rewriter.location = condition.location
    _branch_if(rewriter, before, condition.operands, (after, rest))
    rewriter.erase(condition)
    rewriter.location = ending.location
    _branch(rewriter, after, before, ending.operands, _loop_annotations(op))
    rewriter.erase(ending)
    rewriter.replace(op, condition.operands[1:])


@pattern("scf.while", name="DoWhileLowering", benefit=2)
def lower_do_while(op: Op, operands: Operands, rewriter: Rewriter) -> Declined | None:
    """An `after` region that only passes its arguments back needs no block."""
    after = op.regions[1].entry
    if after.first is not after.last:
        return Declined("this is no do-while loop: its 'after' region does more than yield")
    if after.terminator.operands != after.arguments:
        return Declined("this is no do-while loop: its 'after' region yields other values")
    head, rest = _split_before(op, rewriter)
    before = _inline(rewriter, op.regions[0], rest)
    condition = before.terminator
    _branch(rewriter, head, before, op.operands)
    rewriter.location = condition.location
    _branch_if(rewriter, before, condition.operands, (before, rest), _loop_annotations(op))
    rewriter.replace(op, condition.operands[1:])
    rewriter.erase(condition)
    return None


@pattern("scf.parallel", name="ParallelLowering")
def lower_parallel(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    """A nest of `scf.for`, which carry the reductions' running values."""
    *bounds, carried = groups(op, op.operands).values()
    loops, counters, innermost = list[Op](), [], op.block
    for limits in zip(*bounds, strict=True):
        loop = rewriter.create("scf.for", (*limits, *carried), op.result_types, regions=1)
        if loops:
            rewriter.create("scf.yield", loop.results)
        innermost = rewriter.create_block(loop.regions[0], (limits[0].type, *op.result_types))
        counter, *carried = innermost.arguments
        loops.append(loop)
        counters.append(counter)

    body = op.regions[0].entry
    reduce = body.terminator
    endings = [region.entry.terminator for region in reduce.regions]
    # The yield comes first: inlining redirects the uses of block arguments that exist by then.
    # With no dimensions there is no loop, and upstream moves the body to the end of the op's block.
    assert innermost
    reduced = [each.operands[0] for each in endings]
    ending = rewriter.create("scf.yield", reduced) if loops else innermost.terminator
    for each in endings:
        rewriter.erase(each)
    for region, *pair in zip(reduce.regions, carried, reduce.operands, strict=True):
        rewriter.inline_block(region.entry, body, reduce, pair)
    rewriter.erase(reduce)
    rewriter.inline_block(body, innermost, ending, counters)
    rewriter.replace(op, loops[0].results if loops else ())


@pattern("scf.forall", name="ForallLowering")
def lower_forall(op: Op, operands: Operands, rewriter: Rewriter) -> Declined | None:
    if op.results:
        return Declined("it has shared_outs, which are tensors; run --one-shot-bufferize first")
    bounds = [
        arith.constant_index(rewriter, each) if isinstance(each, int) else each
        for entries in FORALL_BOUNDS
        for each in entries.of(op)
    ]
    rank = len(bounds) // len(FORALL_BOUNDS)
    sizes = {SEGMENTS: i32_array((rank, rank, rank, 0))}
    mapping = {name: value for name, value in op.properties.items() if name == "mapping"}
    loop = rewriter.create("scf.parallel", bounds, (), sizes, attributes=mapping, regions=1)
    ending = op.regions[0].entry.terminator
    rewriter.move_blocks(op.regions[0], loop.regions[0])
    rewriter.insert_after(ending)
    rewriter.replace_with_new(ending, "scf.reduce")
    rewriter.erase(op)
    return None


def patterns() -> list[Pattern]:
    return [
        lower_forall,
        lower_for,
        lower_if,
        lower_parallel,
        lower_while,
        lower_execute_region,
        lower_index_switch,
        lower_do_while,
    ]


def _stages(op: Op, options: Options) -> list[Conversion]:
    listed = patterns()
    target = ConversionTarget().illegal(*(each.root for each in listed if each.root))
    target.unknown(lambda op: True, "it is no loop or conditional of scf")
    return [Conversion(target, listed, rollback=options["allow-pattern-rollback"])]


PASS = Pass("convert-scf-to-cf", _stages, {"allow-pattern-rollback": Option(True)})
