from rewritedbg.api import I64, FunctionType, define_pass, parse_type, pattern

MONEY = parse_type("!toy.money")


@pattern("func.func")
def convert_function(op, operands, rewriter):
    inputs = rewriter.converter.convert_all(op.get("function_type").inputs)
    type = FunctionType(tuple(inputs), ())
    rewriter.modify(op, properties={**op.properties, "function_type": type})
    rewriter.convert_signature(op.regions[0].first)


@pattern("cf.br")
def convert_branch(op, operands, rewriter):
    block = rewriter.convert_signature(op.successors[0])
    rewriter.replace_with_new(op, "cf.br", operands, successors=[block])


@define_pass("lower-money")
def lower_money(lowering):
    converter = lowering.converter
    converter.rule()(lambda type: I64 if type is MONEY else None)
    converter.source_materialization(
        lambda builder, cast: builder.value("toy.to_money", cast.inputs, MONEY)
    )

    def takes_no_money(op):
        return MONEY not in op.get("function_type").inputs

    lowering.target.legal("func.return", "toy.print")
    lowering.target.dynamic("func.func", takes_no_money, "it takes no money")
    lowering.target.dynamic("cf.br", converter.is_legal, "it passes no money")
    lowering.add(convert_function, convert_branch)
