from rewritedbg.api import I64, OpaqueType, define_pass, parse_type, pattern

MONEY = parse_type("!toy.money")


@pattern("toy.price")
def lower_price(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.constant", [], [I64], {"value": op.get("cents")})


@define_pass("convert-toy-to-arith")
def convert_toy(lowering):
    lowering.target.illegal("toy").legal("arith", "toy.print")
    lowering.converter.rule(OpaqueType)(lambda type: I64 if type is MONEY else None)
    lowering.add(lower_price)
