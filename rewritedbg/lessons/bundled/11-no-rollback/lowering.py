from rewritedbg.api import I64, Declined, IntegerAttr, define_pass, parse_type, pattern

MONEY = parse_type("!toy.money")


@pattern("toy.price")
def lower_price(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.constant", [], [I64], {"value": op.get("cents")})


@pattern("toy.add", benefit=2)
def add_hastily(op, operands, rewriter):
    one = rewriter.value("arith.constant", [], I64, {"value": IntegerAttr(1, I64)})
    if not op.get("may_shift"):
        raise Declined("it may not be shifted")
    rewriter.replace_with_new(op, "arith.shli", [operands[0], one], [I64])


@pattern("toy.add")
def lower_add(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.addi", operands, [I64])


@define_pass("lower-money", rollback=False)
def lower_money(lowering):
    converter = lowering.converter
    converter.rule()(lambda type: I64 if type is MONEY else None)
    converter.source_materialization(
        lambda builder, cast: builder.value("toy.to_money", cast.inputs, MONEY)
    )
    lowering.target.illegal("toy").legal("arith", "func", "toy.print")
    lowering.add(lower_price, add_hastily, lower_add)
