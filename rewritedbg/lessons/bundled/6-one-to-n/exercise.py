from rewritedbg.api import TupleType, define_pass, pattern


@pattern("toy.pair")
def lower_pair(op, operands, rewriter):
    x, y = operands
    rewriter.replace(op, [[x, y]])  # One result, for which two values stand.


@pattern("toy.swap")
def lower_swap(op, operands, rewriter):
    rewriter.replace(op, [operands[0]])


@pattern("toy.first", one_to_n=True)
def lower_first(op, operands, rewriter):
    first, _ = operands[0]
    rewriter.replace(op, first)


@define_pass("split-tuples")
def split_tuples(lowering):
    lowering.converter.rule(TupleType)(lambda type: type.elements)
    lowering.target.illegal("toy").legal("func")
    lowering.add(lower_pair, lower_swap, lower_first)
