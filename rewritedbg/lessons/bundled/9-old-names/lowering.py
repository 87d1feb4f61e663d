from rewritedbg.api import FunctionType, TupleType, define_pass, pattern


@define_pass("split-tuples")
def split_tuples(lowering):
    converter = lowering.converter
    converter.rule(TupleType)(lambda type: type.elements)

    @converter.source_materialization
    def pack(builder, cast):
        return builder.value("toy.pack", cast.inputs, cast.types[0])

    def takes_no_tuple(op):
        return all(map(converter.is_legal, op.get("function_type").inputs))

    lowering.target.illegal("toy").legal("func.return", "toy.print")
    lowering.target.dynamic("func.func", takes_no_tuple, "it takes no tuple")
    lowering.add(lower_first, convert_function)


@pattern("toy.first", one_to_n=True)
def lower_first(op, operands, rewriter):
    rewriter.replace(op, operands[0][0])


@pattern("func.func")
def convert_function(op, operands, rewriter):
    old = op.get("function_type")
    new = FunctionType(tuple(rewriter.converter.convert_all(old.inputs)), old.results)
    rewriter.modify(op, properties={**op.properties, "function_type": new})
    rewriter.convert_signature(op.regions[0].first)
