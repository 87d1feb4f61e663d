from rewritedbg.api import define_pass, pattern


@pattern("toy.double")
def lower_double(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.addi", [operands[0], operands[0]], op.result_types)


@define_pass("convert-toy-to-arith")
def convert_toy(lowering):
    lowering.target.illegal("toy").legal("arith")
    lowering.add(lower_double)
