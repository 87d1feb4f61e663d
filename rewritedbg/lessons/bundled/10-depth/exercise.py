from rewritedbg.api import I32, IntegerAttr, define_pass, pattern


@pattern("toy.double", benefit=10, generates=["toy.add"])
def by_adding(op, operands, rewriter):
    (x,) = operands
    rewriter.replace_with_new(op, "toy.add", [x, x], [I32])


@pattern("toy.double")
def by_multiplying(op, operands, rewriter):
    two = rewriter.value("arith.constant", [], I32, {"value": IntegerAttr(2, I32)})
    rewriter.replace_with_new(op, "arith.muli", [operands[0], two], [I32])


@pattern("toy.add")
def lower_add(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.addi", operands, [I32])


@define_pass("lower-toy")
def lower_toy(lowering):
    lowering.target.illegal("toy").legal("arith", "func")
    lowering.add(by_adding, by_multiplying, lower_add)
