"""What a block's arguments are to become."""

from collections.abc import Sequence
from typing import NamedTuple

from rewritedbg.conversion.patterns import Declined
from rewritedbg.conversion.type_converter import TypeConverter, Unconvertible
from rewritedbg.ir import Block, Type, Value


class ReplacedBy(NamedTuple):
    """An argument that goes away, with existing values in its stead."""

    values: Sequence[Value]


class SignatureConversion(NamedTuple):
    arguments: Sequence[Sequence[Type] | ReplacedBy]
    """For each old argument, the types that stand for it. With none, it is dropped."""
    appended: Sequence[Type] = ()
    """New arguments that stand for no old one."""

    @property
    def types(self) -> tuple[Type, ...]:
        kept = (each for each in self.arguments if not isinstance(each, ReplacedBy))
        return (*(type for types in kept for type in types), *self.appended)


def converted_signature(block: Block, converter: TypeConverter) -> SignatureConversion:
    """Each argument converted on its own. Raises `Declined` if one does not convert."""
    arguments = []
    for position, argument in enumerate(block.arguments):
        answer = converter.answer(argument.type, argument)
        if isinstance(answer, Unconvertible):
            raise Declined(
                f"unable to convert type for block argument #{position}, "
                f"type was '{argument.type}'",
                "type",
            )
        arguments.append(answer)
    return SignatureConversion(arguments)
