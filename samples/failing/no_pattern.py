from rewritedbg.api import define_pass, pattern


@pattern("toy.add")
def lower_add(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.addi", operands, op.result_types)


@define_pass("convert-toy-to-arith")
def convert_toy(lowering):
    lowering.target.illegal("toy").legal("arith")
    lowering.add(lower_add)
