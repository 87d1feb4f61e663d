"""What the names of values and blocks mean while a file is read."""

from rewritedbg.errors import did_you_mean
from rewritedbg.ir.graph import Block, Value
from rewritedbg.ir.interning import Type
from rewritedbg.ir.rewiring import Rewiring
from rewritedbg.ir.syntax.cursor import Cursor
from rewritedbg.ir.syntax.draft import Reference

_NOWHERE = Block()


class ValueScope:
    """The values of one isolated op. A name may be used before it is defined."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self.defined: dict[str, Value] = {}
        """In order of definition, so a region's names can be taken off the end."""
        self.awaited: dict[str, tuple[Value, int]] = {}
        self._rewiring = Rewiring()

    def use(self, reference: Reference, type: Type) -> Value:
        name = reference.name.removesuffix("#0")
        value = self.defined.get(name)
        if value is None:
            stand_in = Value(type, _NOWHERE, name), reference.offset
            value, _ = self.awaited.setdefault(name, stand_in)
        if value.type is not type:
            raise self._cursor.error(
                f"use of value '{reference.name}' expects different type than prior uses: "
                f"'{type}' vs '{value.type}'",
                reference.offset,
            )
        return value

    def define(self, reference: Reference, value: Value) -> None:
        value.name = reference.name
        name = reference.name.removesuffix("#0")
        if name in self.defined:
            raise self._cursor.error(f"redefinition of SSA value '{name}'", reference.offset)
        self.defined[name] = value
        if name in self.awaited:
            stand_in, _ = self.awaited.pop(name)
            if stand_in.type is not value.type:
                raise self._cursor.error(
                    f"definition of SSA value '{name}' has type '{value.type}', but it was used "
                    f"earlier with type '{stand_in.type}'",
                    reference.offset,
                )
            for user in list(stand_in.users):
                self._rewiring.redirect(user, stand_in, value)

    def forget_since(self, count: int) -> None:
        while len(self.defined) > count:
            self.defined.popitem()

    def close(self) -> None:
        """Every name must be defined by now. Its early users are given its value."""
        for name, (_, offset) in self.awaited.items():
            hint = did_you_mean(name, self.defined)
            raise self._cursor.error(f"use of undeclared SSA value name '{name}'{hint}", offset)
        for user, operands in self._rewiring.finish():
            user.set_operands(operands)


class BlockScope:
    """The blocks of one region."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._blocks: dict[str, Block] = {}
        self._awaited: dict[str, int] = {}

    def use(self, reference: Reference) -> Block:
        if reference.name not in self._blocks:
            self._blocks[reference.name] = Block(name=reference.name)
            self._awaited[reference.name] = reference.offset
        return self._blocks[reference.name]

    def define(self, reference: Reference) -> Block:
        block = self.use(reference)
        if self._awaited.pop(reference.name, None) is None:
            raise self._cursor.error(f"redefinition of block '{reference.name}'", reference.offset)
        return block

    def check_all_defined(self) -> None:
        for name, offset in self._awaited.items():
            hint = did_you_mean(name, self._blocks.keys() - self._awaited.keys())
            raise self._cursor.error(f"reference to an undefined block '{name}'{hint}", offset)
