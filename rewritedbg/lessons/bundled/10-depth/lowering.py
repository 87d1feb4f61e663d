from rewritedbg.api import I32, define_pass, pattern


@pattern("toy.double", benefit=10, generates=["toy.add"])
def double_by_toy(op, operands, rewriter):
    (x,) = operands
    rewriter.replace_with_new(op, "toy.add", [x, x], [I32])


@pattern("toy.double", generates=["arith.addi"])
def double_by_arith(op, operands, rewriter):
    (x,) = operands
    rewriter.replace_with_new(op, "arith.addi", [x, x], [I32])


@pattern("toy.square", benefit=10)
def square_by_toy(op, operands, rewriter):
    (x,) = operands
    rewriter.replace_with_new(op, "toy.mul", [x, x], [I32])


@pattern("toy.square")
def square_by_arith(op, operands, rewriter):
    (x,) = operands
    rewriter.replace_with_new(op, "arith.muli", [x, x], [I32])


@pattern("toy.add", generates=["arith.addi"])
def lower_add(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.addi", operands, [I32])


@pattern("toy.mul")
def lower_mul(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.muli", operands, [I32])


@define_pass("lower-toy")
def lower_toy(lowering):
    lowering.target.illegal("toy").legal("arith", "func")
    lowering.add(double_by_toy, double_by_arith, square_by_toy, square_by_arith)
    lowering.add(lower_add, lower_mul)
