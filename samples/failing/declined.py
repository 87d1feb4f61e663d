from rewritedbg.api import Declined, IntegerAttr, define_pass, pattern


@pattern("toy.scale", benefit=2)
def scale_by_shifting(op, operands, rewriter):
    factor, type = op.get("factor").value, op.result.type
    if factor.bit_count() != 1:
        return Declined(f"{factor} is not a power of two")
    bits = IntegerAttr(factor.bit_length() - 1, type)
    amount = rewriter.value("arith.constant", [], type, {"value": bits})
    rewriter.replace_with_new(op, "arith.shli", [operands[0], amount], [type])
    return None


@pattern("toy.scale")
def scale_by_adding(op, operands, rewriter):
    factor, total = op.get("factor").value, operands[0]
    if not 2 <= factor <= 4:
        return Declined("only factors from 2 to 4 are worth a chain of additions")
    for _ in range(factor - 1):
        total = rewriter.value("arith.addi", [total, operands[0]], op.result.type)
    rewriter.replace(op, total)
    return None


@define_pass("convert-toy-to-arith")
def convert_toy(lowering):
    lowering.target.illegal("toy").legal("arith")
    lowering.add(scale_by_shifting, scale_by_adding)
