from rewritedbg.api import I32, I64, KEEP_CAST, IntegerAttr, define_pass, parse_type, pattern

MONEY = parse_type("!toy.money")


@define_pass("lower-prices")
def lower_prices(lowering):
    lowering.target.illegal("toy.price").legal("arith")
    convert_money(lowering.converter, to=I64)
    lowering.add(lower_price)


@define_pass("lower-prints")
def lower_prints(lowering):
    lowering.target.illegal("toy.print").legal("io")
    convert_money(lowering.converter, to=I32)
    lowering.add(lower_print)


@define_pass("only-arith-and-io", mode="full")
def only_arith_and_io(lowering):
    lowering.target.legal("arith", "io", "func", "builtin.module")


def convert_money(converter, to):
    converter.rule()(lambda type: to if type is MONEY else None)
    converter.source_materialization(lambda builder, cast: KEEP_CAST)
    converter.target_materialization(lambda builder, cast: KEEP_CAST)


@pattern("toy.price")
def lower_price(op, operands, rewriter):
    type = rewriter.convert_type(MONEY)
    cents = IntegerAttr(op.get("cents").value, type)
    rewriter.replace_with_new(op, "arith.constant", [], [type], {"value": cents})


@pattern("toy.print")
def lower_print(op, operands, rewriter):
    rewriter.replace_with_new(op, "io.write", operands)
