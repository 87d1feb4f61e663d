from rewritedbg.api import define_pass, pattern


@pattern("toy.length")
def lower_length(op, operands, rewriter):
    type = op.result.type
    squares = [rewriter.value("arith.mulf", [each, each], type) for each in operands]
    total = rewriter.value("arith.addf", squares, type)
    rewriter.replace_with_new(op, "toy.root", [total], [type])


@pattern("toy.root")
def lower_root(op, operands, rewriter):
    rewriter.replace_with_new(op, "math.sqrt", operands, op.result_types)


@define_pass("convert-toy-to-arith")
def convert_toy(lowering):
    lowering.target.illegal("toy").legal("arith")  # The math dialect is missing here.
    lowering.add(lower_length, lower_root)
