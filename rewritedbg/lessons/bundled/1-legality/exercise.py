from rewritedbg.api import I32, define_pass, pattern


@define_pass("lower-toy")
def lower_toy(lowering):
    lowering.target.legal("arith", "func")
    lowering.target.illegal("toy")
    lowering.add(lower_add)


@pattern("toy.add")
def lower_add(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.addi", operands, [I32])
