"""Bit fields, as shifts and masks. Like MLIR's, these patterns use the unconverted operands."""

from collections.abc import Sequence

from rewritedbg.conversion import Rewriter, pattern
from rewritedbg.ir import Op, Type, Value
from rewritedbg.ir.dialects.spirv.rules import element_width
from rewritedbg.ir.types import I32, VectorType, same_shape
from rewritedbg.lowerings.llvm import build


class _Field:
    """An op's offset and count in the type of its base, and a way to compute in that type."""

    def __init__(self, op: Op, rewriter: Rewriter) -> None:
        self._rewriter, self.type = rewriter, rewriter.require_type(op.result.type)
        self.offset, self.count = (self._resized(self._spread(each)) for each in op.operands[-2:])

    def constant(self, number: int) -> Value:
        return build.constant(self._rewriter, number, self.type)

    def compute(self, name: str, left: Value, right: Value) -> Value:
        return self._rewriter.value(f"llvm.{name}", (left, right), self.type)

    def low_bits(self, ones: Value) -> Value:
        """A mask of the lowest `count` bits."""
        return self.compute("xor", self.compute("shl", ones, self.count), ones)

    def _spread(self, scalar: Value) -> Value:
        if not isinstance(self.type, VectorType):
            return scalar
        rewriter = self._rewriter
        type: Type = rewriter.require_type(same_shape(self.type, scalar.type), "a broadcast")
        vector = build.poison(rewriter, type)
        for lane in range(self.type.shape[0]):
            index = build.constant(rewriter, lane, I32)
            vector = rewriter.value("llvm.insertelement", (vector, scalar, index), type)
        return vector

    def _resized(self, value: Value) -> Value:
        """Truncating loses nothing: a defined offset or count is 64 at most."""
        has, wanted = element_width(value.type), element_width(self.type)
        if has == wanted:
            return value
        return self._rewriter.value(
            "llvm.zext" if has < wanted else "llvm.trunc", [value], self.type
        )


@pattern("spirv.BitFieldInsert", name="BitFieldInsertPattern")
def lower_insert(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    field, (base, inserted) = _Field(op, rewriter), op.operands[:2]
    ones = field.constant(-1)
    inside = field.compute("shl", field.low_bits(ones), field.offset)
    kept = field.compute("and", base, field.compute("xor", inside, ones))
    rewriter.replace(op, field.compute("or", kept, field.compute("shl", inserted, field.offset)))


@pattern("spirv.BitFieldSExtract", name="BitFieldSExtractPattern")
def lower_signed_extract(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    """Shift the field up against the sign bit, and back down with its sign."""
    field = _Field(op, rewriter)
    width = field.constant(element_width(field.type))
    above = field.compute("sub", width, field.compute("add", field.count, field.offset))
    raised = field.compute("shl", op.operands[0], above)
    rewriter.replace(op, field.compute("ashr", raised, field.compute("add", field.offset, above)))


@pattern("spirv.BitFieldUExtract", name="BitFieldUExtractPattern")
def lower_unsigned_extract(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    field = _Field(op, rewriter)
    mask = field.low_bits(field.constant(-1))
    lowered = field.compute("lshr", op.operands[0], field.offset)
    rewriter.replace(op, field.compute("and", lowered, mask))


PATTERNS = [lower_insert, lower_signed_extract, lower_unsigned_extract]
