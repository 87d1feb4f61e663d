"""`--convert-cf-to-llvm`. Each branch converts the signatures of the blocks that it reaches."""

from collections.abc import Sequence
from itertools import count

from rewritedbg.conversion import (
    Conversion,
    Declined,
    Pattern,
    Rewriter,
    SignatureConversion,
    converted_signature,
    pattern,
    with_converter,
)
from rewritedbg.ir import Attribute, Block, Op, Value
from rewritedbg.ir.attributes import UNIT, IntegerAttr, StringAttr
from rewritedbg.ir.dense import DenseAttr
from rewritedbg.ir.dialects import cf
from rewritedbg.ir.dialects.builtin import MODULE
from rewritedbg.ir.dialects.llvm.attributes import LINKAGE
from rewritedbg.ir.dialects.llvm.types import PTR, ArrayType
from rewritedbg.ir.registry import groups
from rewritedbg.ir.types import I8, TensorType
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter
from rewritedbg.lowerings.llvm.elementwise import carried
from rewritedbg.lowerings.llvm.target import llvm_target
from rewritedbg.lowerings.passes import Option, Options, Pass

Operands = Sequence[Sequence[Value]]


def _flat(operands: Operands) -> list[Value]:
    return [each for values in operands for each in values]


def _new_signature(
    block: Block, passed: Sequence[Value], rewriter: Rewriter
) -> SignatureConversion | None:
    """`None` if the block takes what is passed, as it does once another branch has converted it."""
    types = tuple([each.type for each in passed])
    if block.argument_types == types:
        return None
    signature = converted_signature(block, rewriter.converter)
    if signature.types != types:
        raise Declined(
            f"the converted operands have types {list(types)}, but the block's arguments "
            f"convert to {list(signature.types)}"
        )
    return signature


def _destinations(op: Op, passed: Operands, rewriter: Rewriter) -> list[Block]:
    """The op's successors, each converted to take what is passed to it."""
    blocks = op.successors
    signatures = {
        block: signature
        for block, values in zip(blocks, passed, strict=True)
        if (signature := _new_signature(block, values, rewriter))
    }
    # Converting a block rewrites each branch to it, which for a wide switch would be quadratic.
    is_wide = len(signatures) > 2
    if is_wide:
        rewriter.modify(op, successors=())
    new = {block: rewriter.convert_signature(block, each) for block, each in signatures.items()}
    converted = [new.get(block, block) for block in blocks]
    if is_wide:
        rewriter.modify(op, successors=converted)
    return converted


@pattern("cf.br", name="BranchOpLowering", one_to_n=True)
def lower_branch(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    passed, (properties, attributes) = _flat(operands), carried(op, "llvm.br")
    successors = _destinations(op, [passed], rewriter)
    rewriter.replace_with_new(
        op, "llvm.br", passed, (), properties, attributes=attributes, successors=successors
    )


@pattern("cf.cond_br", name="CondBranchOpLowering", one_to_n=True)
def lower_conditional_branch(op: Op, operands: Operands, rewriter: Rewriter) -> Declined | None:
    condition, if_true, if_false = map(_flat, groups(op, operands).values())
    if len(condition) != 1:
        return Declined(f"the condition was converted to {len(condition)} values")
    true_block, false_block = _destinations(op, [if_true, if_false], rewriter)
    held = carried(op, "llvm.cond_br")
    build.cond_br(rewriter, condition[0], true_block, false_block, if_true, if_false, *held)
    rewriter.erase(op)
    return None


@pattern("cf.switch", name="SwitchOpLowering")
def lower_switch(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    passed = cf.switch_operands(op, operands)
    blocks = _destinations(op, passed, rewriter)
    values = op.properties.get("case_values")
    build.switch(
        rewriter, operands[0], values if isinstance(values, DenseAttr) else (), blocks, passed
    )
    rewriter.erase(op)


class _AssertLowering:
    """Branches to a new block that prints the message and aborts."""

    def __init__(self) -> None:
        self._suffixes = count()  # As in MLIR, they go on counting from one module to the next.

    def __call__(self, op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
        module, block = build.module_of(op), op.block
        assert block and block.region
        rest = rewriter.split_block(block, op)
        failure = rewriter.create_block(block.region)
        message = self._message(op, module, rewriter)
        puts = build.runtime_function(rewriter, module, "puts", [PTR])
        build.call_function(rewriter, puts, [message])
        abort = rewriter.find_symbol(module, "abort", "llvm.func")
        abort = abort or build.runtime_function(rewriter, module, "abort", [])
        build.call_function(rewriter, abort, [])
        rewriter.create("llvm.unreachable")
        rewriter.insert_at_end(block)
        build.cond_br(rewriter, operands[0], rest, failure)
        rewriter.erase(op)

    def _message(self, op: Op, module: Op, rewriter: Rewriter) -> Value:
        text = op.properties["msg"]
        assert isinstance(text, StringAttr)
        data = [
            IntegerAttr(each, I8) for each in text.value.encode(errors="surrogateescape") + b"\0"
        ]
        name, type = self._free_name(module, rewriter), ArrayType(I8, len(data))
        properties: dict[str, Attribute] = {
            "sym_name": StringAttr(name),
            "global_type": type,
            "constant": UNIT,
            "linkage": LINKAGE.cases["private"],
            "value": DenseAttr.of(data, TensorType((len(data),), I8)),
        }
        with build.at_start_of(rewriter, module):
            rewriter.create("llvm.mlir.global", (), (), properties, regions=1)
        return build.gep(rewriter, build.address_of(rewriter, name), type, [0])

    def _free_name(self, module: Op, rewriter: Rewriter) -> str:
        name = "assert_msg"
        while rewriter.find_symbol(module, name):
            name = f"assert_msg_{next(self._suffixes)}"
        return name


def patterns(converter: LLVMTypeConverter) -> list[Pattern]:
    lower_assert = Pattern("cf.assert", _AssertLowering(), "AssertOpLowering")
    return with_converter(
        converter, [lower_branch, lower_conditional_branch, lower_switch, lower_assert]
    )


def _stages(module: Op, options: Options) -> list[Conversion]:
    """Ops of other dialects are legal, though the blocks inside them get new signatures."""
    target = llvm_target().unknown(lambda op: op.dialect != "cf", "it is not of the 'cf' dialect")
    return [Conversion(target, patterns(LLVMTypeConverter(options["index-bitwidth"])))]


PASS = Pass("convert-cf-to-llvm", _stages, {"index-bitwidth": Option(0)}, anchor=MODULE)
