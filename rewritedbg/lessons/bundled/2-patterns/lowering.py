from rewritedbg.api import I32, Declined, IntegerAttr, define_pass, pattern


@pattern("toy.scale", benefit=2)
def by_shifting(op, operands, rewriter):
    by = op.get("by").value
    if by.bit_count() != 1:
        raise Declined(f"{by} is not a power of two")
    bits = constant(rewriter, by.bit_length() - 1)
    rewriter.replace_with_new(op, "llvm.shl", [operands[0], bits], [I32])


@pattern("toy.scale", benefit=1)
def by_multiplying(op, operands, rewriter):
    by = constant(rewriter, op.get("by").value)
    rewriter.replace_with_new(op, "llvm.mul", [operands[0], by], [I32])


@pattern("arith.addi")
def lower_addi(op, operands, rewriter):
    rewriter.replace_with_new(op, "llvm.add", operands, [I32])


@pattern("arith.constant")
def lower_constant(op, operands, rewriter):
    rewriter.replace(op, constant(rewriter, op.get("value").value))


def constant(rewriter, number):
    return rewriter.value("llvm.mlir.constant", [], I32, {"value": IntegerAttr(number, I32)})


@define_pass("lower-to-llvm")
def lower_to_llvm(lowering):
    lowering.target.illegal("toy", "arith").legal("llvm", "func")
    lowering.add(by_shifting, by_multiplying, lower_addi, lower_constant)
