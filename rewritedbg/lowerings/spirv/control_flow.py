"""Branches, calls and returns, and structured selections and loops, which become plain blocks."""

from collections.abc import Sequence

from rewritedbg.conversion import Declined, Pattern, Rewriter, pattern
from rewritedbg.ir import Attributes, Block, Op, Value
from rewritedbg.ir.attributes import i32_array
from rewritedbg.ir.dialects.spirv.enums import LOOP_CONTROL, SELECTION_CONTROL, Enum
from rewritedbg.ir.dialects.spirv.rules import numbers_in
from rewritedbg.ir.graph import NO_ATTRIBUTES
from rewritedbg.ir.registry import groups
from rewritedbg.lowerings.llvm import build


@pattern("spirv.Branch", name="BranchConversionPattern")
def lower_branch(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    build.br(rewriter, op.successors[0], operands)
    rewriter.erase(op)


@pattern("spirv.BranchConditional", name="BranchConditionalConversionPattern")
def lower_conditional_branch(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    weights = numbers_in(op.properties.get("branch_weights"))
    _branch_like(op, rewriter, {"branch_weights": i32_array(weights)} if weights else {})
    rewriter.erase(op)


def _branch_like(branch: Op, rewriter: Rewriter, properties: Attributes = NO_ATTRIBUTES) -> None:
    """As in MLIR, the new branch passes on the unconverted operands."""
    (condition,), if_true, if_false = groups(branch, branch.operands).values()
    true_block, false_block = branch.successors
    build.cond_br(rewriter, condition, true_block, false_block, if_true, if_false, properties)


@pattern("spirv.mlir.selection", name="SelectionPattern")
def lower_selection(op: Op, _: Sequence[Value], rewriter: Rewriter) -> Declined | None:
    _require_no_control(op, "selection", SELECTION_CONTROL)
    blocks = list(op.regions[0])
    if len(blocks) <= 2:  # It can only go straight to its merge block.
        rewriter.erase(op)
        return None
    branch, before = blocks[0].terminator, op.block
    if branch.name != "spirv.BranchConditional":
        return Declined(f"its header ends in '{branch.name}', not in 'spirv.BranchConditional'")
    if branch.prev:
        return Declined(
            f"its header holds '{branch.prev.name}' besides the branch; "
            "move that in front of the selection"
        )
    assert before
    after = rewriter.split_block(before, op.next)
    rewriter.insert_at_end(before)
    _branch_like(branch, rewriter)
    _inline_body(op, after, rewriter)
    return None


@pattern("spirv.mlir.loop", name="LoopPattern")
def lower_loop(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    _require_no_control(op, "loop", LOOP_CONTROL)
    entry, before = op.regions[0].first, op.block
    if entry is None:
        rewriter.erase(op)
        return
    assert before
    after = rewriter.split_block(before, op)
    rewriter.insert_at_end(before)
    build.br(rewriter, entry.terminator.successors[0], entry.terminator.operands)
    _inline_body(op, after, rewriter)


def _require_no_control(op: Op, kind: str, control: Enum) -> None:
    if (word := control.word(op.properties[f"{kind}_control"])) != "None":
        raise Declined(f"a {kind} with control({word}) is not lowered; remove that hint")


def _inline_body(op: Op, after: Block, rewriter: Rewriter) -> None:
    """Put every block but the first in front of `after`, and lead the merge block there."""
    if op.results:  # MLIR's patterns forget them, and build a branch that is not valid.
        raise Declined("one with results is not lowered; pass them through a 'spirv.Variable'")
    body = op.regions[0]
    assert body.last and after.region
    rewriter.erase_block(body.entry)
    rewriter.insert_at_end(body.last)
    build.br(rewriter, after)
    rewriter.move_blocks(body, after.region, after)
    rewriter.erase(op)


@pattern("spirv.mlir.merge", name="ErasePattern<mlir.merge>")
def erase_merge(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    """The pattern of its selection or loop has already put a branch after it."""
    rewriter.erase(op)


@pattern("spirv.FunctionCall", name="FunctionCallPattern")
def lower_call(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    results = [rewriter.require_type(each) for each in op.result_types]
    call = build.call(rewriter, None, operands, results, op.properties, op.attributes)
    rewriter.replace(op, call.results)


@pattern("spirv.Return", name="ReturnPattern")
def lower_return(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    rewriter.replace_with_new(op, "llvm.return", operands)


PATTERNS = [
    lower_branch,
    lower_conditional_branch,
    lower_selection,
    lower_loop,
    erase_merge,
    lower_call,
    lower_return,
    Pattern("spirv.ReturnValue", lower_return.rewrite, "ReturnValuePattern"),
]
