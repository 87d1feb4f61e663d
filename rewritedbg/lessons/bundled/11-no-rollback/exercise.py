from rewritedbg.api import I32, IntegerAttr, define_pass, pattern


@pattern("toy.square", benefit=2)
def as_power(op, operands, rewriter):
    two = rewriter.value("arith.constant", [], I32, {"value": IntegerAttr(2, I32)})
    rewriter.replace_with_new(op, "math.ipowi", [operands[0], two], [I32])


@pattern("toy.square")
def as_product(op, operands, rewriter):
    (x,) = operands
    rewriter.replace_with_new(op, "arith.muli", [x, x], [I32])


@define_pass("lower-toy", rollback=False)
def lower_toy(lowering):
    lowering.target.illegal("toy", "math").legal("arith", "func")
    lowering.add(as_power, as_product)
