from rewritedbg.api import I32, Declined, IntegerAttr, define_pass, pattern


@pattern("toy.negate", benefit=2)
def cancel_pair(op, operands, rewriter):
    inner = operands[0].op  # The op that defines the value, if any does.
    if inner is None:
        raise Declined("its operand is an argument")
    if inner.name != "toy.negate":
        raise Declined(f"its operand comes from {inner.name}")
    rewriter.replace(op, rewriter.remapped(inner.operands[0]))


@pattern("toy.negate")
def subtract_from_zero(op, operands, rewriter):
    zero = rewriter.value("arith.constant", [], I32, {"value": IntegerAttr(0, I32)})
    rewriter.replace_with_new(op, "arith.subi", [zero, operands[0]], [I32])


@define_pass("lower-toy")
def lower_toy(lowering):
    lowering.target.illegal("toy").legal("arith", "func")
    lowering.add(cancel_pair, subtract_from_zero)
