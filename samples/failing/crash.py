from rewritedbg.api import IntegerAttr, define_pass, pattern


def constant(rewriter, attribute, type):
    return rewriter.value("arith.constant", [], type, {"value": IntegerAttr(attribute.value, type)})


@pattern("toy.increment")
def lower_increment(op, operands, rewriter):
    amount = constant(rewriter, op.get("by"), op.result.type)
    rewriter.replace_with_new(op, "arith.addi", [operands[0], amount], op.result_types)


@define_pass("convert-toy-to-arith")
def convert_toy(lowering):
    lowering.target.illegal("toy").legal("arith")
    lowering.add(lower_increment)
