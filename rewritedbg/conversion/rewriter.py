"""What a pattern changes the IR through."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from rewritedbg.conversion.builder import Builder
from rewritedbg.conversion.errors import Misuse
from rewritedbg.conversion.hooks import Values
from rewritedbg.conversion.patterns import Declined
from rewritedbg.conversion.replacements import Replacements, location_of
from rewritedbg.conversion.signatures import ReplacedBy, SignatureConversion, converted_signature
from rewritedbg.conversion.type_converter import TypeConverter
from rewritedbg.ir import Attributes, Block, Op, Region, Type, Value
from rewritedbg.ir.graph import NO_ATTRIBUTES

Replacement = Value | Sequence[Value]
"""What stands for one value: another, several, or none."""


class Rewriter(Builder):
    """With rollback on, replaced and erased ops stay in the IR, and in use, until the commit."""

    def __init__(
        self,
        replacements: Replacements,
        converter: TypeConverter | None = None,
        legalize: Callable[[Op | Region], bool] | None = None,
    ) -> None:
        super().__init__(replacements.editor)
        self._replacements, self._converter, self._legalize = replacements, converter, legalize
        self.modified: list[Op] = []

    # Types and values

    @property
    def converter(self) -> TypeConverter:
        """The type converter of the pattern that is running."""
        if self._converter is None:
            raise Misuse("this pattern has no type converter")
        return self._converter

    def convert_type(self, type: Type) -> Type | None:
        """The one type that stands for `type`, if there is exactly one."""
        return self.converter.convert(type)

    def require_type(self, type: Type, role: str = "the result") -> Type:
        """`convert_type`, declining the pattern where that gives nothing."""
        converted = self.converter.convert(type)
        if converted is None:
            raise Declined(f"unable to convert type for {role}, type was '{type}'", "type")
        return converted

    def remapped(self, value: Value) -> Values:
        """What the pattern would get for `value` if it were an operand. May decline the pattern."""
        found = self._replacements.remap(value, self._converter, location_of(value))
        if found is None:
            raise Declined(f"unable to convert type for a value, type was '{value.type}'", "type")
        return found

    def is_replaced(self, op: Op) -> bool:
        return op in self._replacements.replaced

    # Ops

    def replace(self, op: Op, values: Sequence[Replacement] | Value) -> None:
        """Give what stands for each of the op's results."""
        given = [(values,)] if isinstance(values, Value) else list(map(_as_tuple, values))
        if len(given) != len(op.results):
            raise Misuse(
                f"'{op.name}' has {len(op.results)} results, but got {len(given)} for them"
            )
        for each in given:
            if each and each[0].owner is op:
                raise Misuse(f"'{op.name}' cannot be replaced by its own result")
        if self.point[1] is op and not self._editor.journalling:
            self._replace_under_point(op, given)
        else:
            self._replacements.replace_op(op, given, self._converter)

    def _replace_under_point(self, op: Op, given: Sequence[Values]) -> None:
        block, following = op.block, op.next
        self._replacements.replace_op(op, given, self._converter)
        self.point = (block, following)

    def replace_with_new(
        self,
        op: Op,
        name: str,
        operands: Sequence[Value] = (),
        result_types: Sequence[Type] = (),
        properties: Attributes = NO_ATTRIBUTES,
        *,
        attributes: Attributes = NO_ATTRIBUTES,
        successors: Sequence[Block] = (),
    ) -> Op:
        new = self.create(
            name, operands, result_types, properties, attributes=attributes, successors=successors
        )
        self.replace(op, new.results)
        return new

    def erase(self, op: Op) -> None:
        self.replace(op, [()] * len(op.results))

    def replace_uses(self, old: Value, new: Replacement) -> None:
        """Present and future uses, but for those before the new value's op in its block."""
        if old in _as_tuple(new):
            raise Misuse("a value cannot be replaced by itself")
        self._replacements.replace_value(old, _as_tuple(new), self._converter)

    def modify(
        self,
        op: Op,
        *,
        operands: Sequence[Value] | None = None,
        properties: Attributes | None = None,
        attributes: Attributes | None = None,
        successors: Sequence[Block] | None = None,
    ) -> None:
        """Change an op in place. What is given takes the place of all that it had of that kind."""
        if self.is_replaced(op):
            raise Misuse(f"'{op.name}' cannot be modified: it was replaced or erased")
        self._editor.modify(op, operands, properties, attributes, successors)
        self.modified.append(op)

    def move(self, op: Op) -> None:
        """Move an op to the insertion point."""
        self._editor.move_ops([op], *self._checked_point())

    def legalize(self, subject: Op | Region) -> bool:
        """Have the driver legalize an op, or those in a region, now instead of in their turn."""
        if self._legalize is None:
            raise Misuse("there is no conversion in progress to legalize with")
        return self._legalize(subject)

    # Blocks

    def add_arguments(self, block: Block, types: Sequence[Type]) -> Values:
        return self._editor.add_arguments(block, types)

    def split_block(
        self, block: Block, first: Op | None, argument_types: Sequence[Type] = ()
    ) -> Block:
        """A new block after this one, which takes its ops from `first` on."""
        if first and first.block is not block:
            raise Misuse(f"'{first.name}' is not in the block that is to be split")
        tail = Block(argument_types)
        self._editor.split(block, first, tail)
        return tail

    def move_blocks(
        self, blocks: Iterable[Block], region: Region, before: Block | None = None
    ) -> None:
        """Move neighbouring blocks, such as all of a region, by default to another's end."""
        self._editor.move_blocks(list(blocks), region, before)

    def inline_block(
        self, source: Block, into: Block, before: Op | None = None, arguments: Sequence[Value] = ()
    ) -> None:
        """Move a block's ops into another, with `arguments` for its own, and erase it."""
        if len(arguments) != len(source.arguments):
            raise Misuse(
                f"the block has {len(source.arguments)} arguments, but got {len(arguments)}"
            )
        for old, new in zip(source.arguments, arguments, strict=True):
            self.replace_uses(old, new)
        self._editor.move_ops(list(source), into, before)
        if self.point == (source, None):
            self.point = (into, before)
        self.erase_block(source)

    def erase_block(self, block: Block) -> None:
        if block.region is None:
            raise Misuse("the block was already erased")
        self._replacements.erase_block(block)

    def convert_signature(
        self, block: Block, signature: SignatureConversion | None = None
    ) -> Block:
        """Put a block with new arguments in this one's place, unless their types are the same.

        By default each argument's type is converted, and failure declines the pattern. Branches
        are pointed at the new block, but their operands are not touched.
        """
        signature = signature or converted_signature(block, self.converter)
        if block.region is None:
            raise Misuse("the block was erased, or its signature was already converted")
        if len(signature.arguments) != len(block.arguments):
            raise Misuse(f"the signature does not fit a block of {len(block.arguments)} arguments")
        if signature.types == block.argument_types:
            return block
        new = self.split_block(block, block.first, signature.types)
        for branch in list(block.branches):
            successors = [new if each is block else each for each in branch.successors]
            self._editor.modify(branch, successors=successors)
        fresh, stand_ins = iter(new.arguments), []
        for old, wanted in zip(block.arguments, signature.arguments, strict=True):
            is_given = isinstance(wanted, ReplacedBy)
            values = tuple(wanted.values if is_given else (next(fresh) for _ in wanted))  # type: ignore[union-attr]
            stand_ins.append(values)
            self.replace_uses(old, values or self._stand_in_for_dropped(old, new))
        if self._editor.observer:
            self._editor.observer.signature_converted(block, new, stand_ins)
        if self.point == (block, None):
            self.point = (new, None)
        self.erase_block(block)
        return new

    def _stand_in_for_dropped(self, old: Value, block: Block) -> Values:
        make, start = self._replacements.casts.make, (block, block.first)
        return make("source", (), [old.type], old, self._converter, location_of(old), start).results

    def convert_region_types(
        self, region: Region, entry: SignatureConversion | None = None
    ) -> None:
        """Convert the signature of every block, the entry block's last."""
        blocks = list(region)
        for block in blocks[1:]:
            self.convert_signature(block)
        if blocks:
            self.convert_signature(blocks[0], entry)


def _as_tuple(replacement: Replacement) -> Values:
    if isinstance(replacement, Value):
        return (replacement,)
    if not isinstance(replacement, Sequence) or not all(isinstance(v, Value) for v in replacement):
        raise Misuse(f"{replacement!r} is neither a value nor a sequence of values")
    return tuple(replacement)
