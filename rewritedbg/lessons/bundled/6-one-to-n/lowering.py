from rewritedbg.api import I32, FunctionType, TupleType, define_pass, pattern


@pattern("toy.product", benefit=2)
def product_of_one(op, operands, rewriter):
    rewriter.replace(op, operands[0])


@pattern("toy.product", one_to_n=True)
def product_of_parts(op, operands, rewriter):
    width, height = operands[0]
    rewriter.replace_with_new(op, "arith.muli", [width, height], [I32])


@pattern("func.func")
def convert_function(op, operands, rewriter):
    old = op.get("function_type")
    new = FunctionType(tuple(rewriter.converter.convert_all(old.inputs)), old.results)
    rewriter.modify(op, properties={**op.properties, "function_type": new})
    rewriter.convert_signature(op.regions[0].first)


@define_pass("split-tuples")
def split_tuples(lowering):
    converter = lowering.converter
    converter.rule(TupleType)(lambda type: type.elements)
    converter.source_materialization(
        lambda builder, cast: builder.value("toy.pack", cast.inputs, cast.types[0])
    )

    def takes_no_tuple(op):
        return all(map(converter.is_legal, op.get("function_type").inputs))

    lowering.target.illegal("toy").legal("arith", "func.return", "toy.print")
    lowering.target.dynamic("func.func", takes_no_tuple, "it takes no tuple")
    lowering.add(product_of_one, product_of_parts, convert_function)
