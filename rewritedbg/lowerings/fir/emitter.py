"""What every FIR pattern builds with: flang's habits for constants, casts, sizes and addresses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps

from rewritedbg.conversion import Declined, Pattern, Rewriter
from rewritedbg.ir import Attribute, Attributes, Block, Op, Type, Value
from rewritedbg.ir.attributes import IntegerAttr
from rewritedbg.ir.dialects.llvm.attributes import OVERFLOW
from rewritedbg.ir.dialects.llvm.types import member_type
from rewritedbg.ir.graph import NO_ATTRIBUTES
from rewritedbg.ir.registry import groups
from rewritedbg.ir.types import I32, I64, IntegerType
from rewritedbg.lowerings.fir.aliasing import access_tag
from rewritedbg.lowerings.fir.converter import FirTypeConverter
from rewritedbg.lowerings.fir.layout import Measure
from rewritedbg.lowerings.llvm import build

NO_SIGNED_WRAP = {"overflowFlags": OVERFLOW.of(["nsw"])}


class Emitter:
    """One attempt on one op. Anything here may decline the pattern."""

    def __init__(self, op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
        converter = rewriter.converter
        assert isinstance(converter, FirTypeConverter)
        self.op, self.operands, self.rewriter, self.converter = op, operands, rewriter, converter

    @property
    def groups(self) -> dict[str, Sequence[Value]]:
        """The converted operands, by the names in the op's declaration."""
        return groups(self.op, self.operands)

    # Types

    def result_type(self, number: int = 0) -> Type:
        return self.rewriter.require_type(self.op.results[number].type)

    def value_type(self, type: Type) -> Type:
        return self.rewriter.require_type(type, "what it works on")

    def stored_type(self, type: Type) -> Type:
        return self.converter.stored(type) or self.value_type(type)

    def measure(self, type: Type) -> Measure:
        try:
            return self.converter.layout.measure(type)
        except ValueError as error:
            raise Declined(str(error)) from None

    # Integers

    def i64(self, value: int, type: Type = I64) -> Value:
        """A constant whose attribute is an `i64`, whatever its own type is."""
        return build.constant(self.rewriter, IntegerAttr(value, I64), type)

    def i32(self, value: int) -> Value:
        return build.constant(self.rewriter, IntegerAttr(value, I32), I32)

    def stride_of(self, type: Type) -> Value:
        """The bytes from one value of a FIR type to the next."""
        return self.i64(self.measure(self.stored_type(type)).stride)

    def resize(self, value: Value, type: Type = I64) -> Value:
        """Truncate or sign-extend, if need be."""
        given = value.type
        if given is type:
            return value
        if not (isinstance(given, IntegerType) and isinstance(type, IntegerType)):
            raise Declined(f"a value of type '{given}' cannot be made a '{type}'")
        name = "llvm.trunc" if type.width < given.width else "llvm.sext"
        return self.rewriter.value(name, (value,), type)

    def add(self, left: Value, right: Value, flags: Attributes = NO_ATTRIBUTES) -> Value:
        return build.binary(self.rewriter, "llvm.add", left, right, flags)

    def sub(self, left: Value, right: Value, flags: Attributes = NO_ATTRIBUTES) -> Value:
        return build.binary(self.rewriter, "llvm.sub", left, right, flags)

    def mul(self, left: Value, right: Value, flags: Attributes = NO_ATTRIBUTES) -> Value:
        return build.binary(self.rewriter, "llvm.mul", left, right, flags)

    def choose(self, test: tuple[Value, str, Value], if_true: Value, if_false: Value) -> Value:
        left, predicate, right = test
        holds = build.icmp(self.rewriter, predicate, left, right)
        return build.select(self.rewriter, holds, if_true, if_false)

    # Memory

    def gep(self, base: Value, element: Type, indices: Sequence[Value | int]) -> Value:
        return build.gep(self.rewriter, base, element, indices)

    def tag(self, accessed: Type) -> dict[str, Attribute]:
        """The property that says what an access to a FIR type may alias, if that is asked for."""
        function = self._function if self.converter.tbaa else None
        return {"tbaa": access_tag(function, accessed)} if function else {}

    @property
    def _function(self) -> Op | None:
        return next((each for each in self.op.ancestors() if each.name == "llvm.func"), None)

    @property
    def entry_block(self) -> Block:
        """Where stack memory of constant size goes, so that a loop does not take more and more."""
        function = self._function
        if function is None:
            raise Declined("it needs stack memory, and is in no 'llvm.func'")
        return function.regions[0].entry

    @property
    def in_global(self) -> bool:
        """In an initializer, where there is no memory."""
        return self.op.parent is not None and self.op.parent.name == "llvm.mlir.global"

    def replace(self, *values: Value) -> None:
        self.rewriter.replace(self.op, values)


Lowering = Callable[[Op, Emitter], Declined | None]


def lowering(root: str, name: str = "") -> Callable[[Lowering], Pattern]:
    """Makes a pattern of a function that is given the op and an emitter."""

    def make(function: Lowering) -> Pattern:
        @wraps(function)
        def rewrite(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> Declined | None:
            return function(op, Emitter(op, operands, rewriter))

        return Pattern(root, rewrite, name or function.__name__)

    return make


def family(function: Lowering, *roots: str) -> list[Pattern]:
    """The same lowering for several ops, each pattern named after its op."""
    return [lowering(root, f"lower_{root.partition('.')[2]}")(function) for root in roots]


def known_integer(value: Value) -> int | None:
    constant = value.defined_by("llvm.mlir.constant", "arith.constant")
    number = constant.get("value") if constant else None
    return number.signed if isinstance(number, IntegerAttr) else None


def required_integer(value: Value) -> int:
    number = known_integer(value)
    if number is None:
        raise Declined("the number of a field must be a constant")
    return number


def field_type(aggregate: Type, *position: int) -> Type:
    type = member_type(aggregate, position)
    if type is None:
        raise Declined(f"'{aggregate}' has no member at {list(position)}")
    return type


def not_implemented(what: str) -> Declined:
    return Declined(f"flang 22 has not implemented {what}")
