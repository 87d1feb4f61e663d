"""`--convert-ub-to-llvm`."""

from collections.abc import Sequence

from rewritedbg.conversion import Conversion, Declined, Pattern, Rewriter, pattern, with_converter
from rewritedbg.ir import Op, Value
from rewritedbg.ir.dialects.ub import POISON
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter
from rewritedbg.lowerings.llvm.target import llvm_target
from rewritedbg.lowerings.passes import Option, Options, Pass


@pattern("ub.poison", name="PoisonOpLowering")
def _lower_poison(op: Op, _: Sequence[Value], rewriter: Rewriter) -> Declined | None:
    if op.properties["value"] is not POISON:
        return Declined(f"LLVM has only whole poison, not {op.properties['value']}")
    rewriter.replace(op, build.poison(rewriter, rewriter.require_type(op.result.type)))
    return None


@pattern("ub.unreachable", name="UnreachableOpLowering")
def _lower_unreachable(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    rewriter.replace_with_new(op, "llvm.unreachable")


def patterns(converter: LLVMTypeConverter) -> list[Pattern]:
    return with_converter(converter, [_lower_poison, _lower_unreachable])


def _stages(_: Op, options: Options) -> list[Conversion]:
    return [Conversion(llvm_target(), patterns(LLVMTypeConverter(options["index-bitwidth"])))]


PASS = Pass("convert-ub-to-llvm", _stages, {"index-bitwidth": Option(0)})
