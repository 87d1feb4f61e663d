from rewritedbg.api import I64, define_pass, parse_type, pattern

MONEY = parse_type("!toy.money")


@define_pass("lower-money")
def lower_money(lowering):
    lowering.target.illegal("toy").legal("arith", "func", "toy.print")
    lowering.add(lower_price, lower_add)
    converter = lowering.converter

    @converter.rule()
    def money_is_cents(type):
        return I64 if type is MONEY else None

    @converter.target_materialization
    def to_cents(builder, cast):
        return builder.value("toy.to_cents", cast.inputs, I64)

    @converter.source_materialization
    def to_money(builder, cast):
        return builder.value("toy.to_money", cast.inputs, MONEY)


@pattern("toy.price")
def lower_price(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.constant", [], [I64], {"value": op.get("cents")})


@pattern("toy.add")
def lower_add(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.addi", operands, [I64])
