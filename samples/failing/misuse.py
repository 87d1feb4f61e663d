from rewritedbg.api import Declined, define_pass, pattern


@pattern("toy.sub", benefit=2)
def subtract_constant(op, operands, rewriter):
    op.set_operands(op.operands[::-1])
    if not op.operands[0].defined_by("arith.constant"):
        return Declined("it subtracts no constant")
    rewriter.replace_with_new(op, "low.subtract_from", op.operands, op.result_types)
    return None


@pattern("toy.sub")
def subtract(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.subi", operands, op.result_types)


@define_pass("convert-toy-to-arith")
def convert_toy(lowering):
    lowering.target.illegal("toy").legal("arith", "low")
    lowering.add(subtract_constant, subtract)
