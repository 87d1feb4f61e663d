from rewritedbg.api import I32, define_pass, pattern


@pattern("toy.distance")
def lower_distance(op, operands, rewriter):
    difference = rewriter.value("arith.subi", operands, I32)
    rewriter.replace_with_new(op, "math.absi", [difference], [I32])


@define_pass("lower-toy")
def lower_toy(lowering):
    lowering.target.legal("arith", "func")
    lowering.add(lower_distance)
