from rewritedbg.api import I32, Declined, IntegerAttr, define_pass, pattern


@pattern("toy.scale")
def by_shifting(op, operands, rewriter):
    by = op.get("by").value
    if by.bit_count() != 1:
        raise Declined(f"{by} is not a power of two")
    bits = constant(rewriter, by.bit_length() - 1)
    rewriter.replace_with_new(op, "llvm.shl", [operands[0], bits], [I32])


@pattern("toy.scale")
def by_multiplying(op, operands, rewriter):
    by = constant(rewriter, op.get("by").value)
    rewriter.replace_with_new(op, "llvm.mul", [operands[0], by], [I32])


def constant(rewriter, number):
    value = IntegerAttr(number, I32)
    return rewriter.value("llvm.mlir.constant", [], I32, {"value": value})


@define_pass("lower-to-llvm")
def lower_to_llvm(lowering):
    lowering.target.illegal("toy").legal("llvm", "func")
    lowering.add(by_shifting, by_multiplying)
