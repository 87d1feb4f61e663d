from rewritedbg.api import I32, I64, IntegerAttr, define_pass, pattern


@define_pass("lower-toy")
def lower_toy(lowering):
    target = lowering.target
    target.legal("arith", "func", "toy.print")
    target.illegal("toy")
    target.dynamic("toy.beep", beeps_once, "times is 1")
    lowering.add(lower_add, split_beep)


def beeps_once(op):
    return op.get("times").value == 1


@pattern("toy.add")
def lower_add(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.addi", operands, [I32])


@pattern("toy.beep")
def split_beep(op, operands, rewriter):
    for _ in range(op.get("times").value):
        rewriter.create("toy.beep", attributes={"times": IntegerAttr(1, I64)})
    rewriter.erase(op)
