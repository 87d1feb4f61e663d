from rewritedbg.api import I32, define_pass, pattern


@pattern("toy.square")
def lower_square(op, operands, rewriter):
    (x,) = operands
    rewriter.replace_with_new(op, "arith.muli", [x, x], [I32])


@pattern("toy.double")
def lower_double(op, operands, rewriter):
    (x,) = operands
    rewriter.replace_with_new(op, "arith.addi", [x, x], [I32])


@define_pass("lower-toy")
def lower_toy(lowering):
    lowering.target.illegal("toy").legal("arith", "func", "toy.print")
    lowering.add(lower_square, lower_double)
