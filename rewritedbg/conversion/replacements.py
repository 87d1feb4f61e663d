"""How a replacement takes effect: at the commit when rollback is on, and otherwise at once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from rewritedbg.conversion.casts import Casts
from rewritedbg.conversion.editor import Editor
from rewritedbg.conversion.errors import Misuse
from rewritedbg.conversion.hooks import Values
from rewritedbg.conversion.mapping import ValueMapping
from rewritedbg.conversion.type_converter import TypeConverter, Unconvertible
from rewritedbg.ir import Block, Location, Op, Value
from rewritedbg.ir.graph import UNKNOWN_LOCATION
from rewritedbg.ir.rewiring import Rewiring

Converter = TypeConverter | None
_WIDE = 16
"""An op with more operands is changed once by the commit, and not once for each of them."""


class Replacements(ABC):
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.mapping, self.casts = ValueMapping(editor), Casts(editor)
        self.replaced: set[Op] = set()
        """Replaced and erased ops, and all that they hold."""

    @abstractmethod
    def replace_op(self, op: Op, values: Sequence[Values], converter: Converter) -> None:
        """An empty tuple drops a result."""

    @abstractmethod
    def replace_value(self, old: Value, new: Values, converter: Converter) -> None: ...

    @abstractmethod
    def erase_block(self, block: Block) -> None: ...

    @abstractmethod
    def _note_cast(self, cast: Op) -> None: ...

    def commit(self) -> None:  # noqa: B027
        """Carry out whatever has waited."""

    def end_attempt(self) -> None:  # noqa: B027
        """A pattern's body has run."""

    def remap(self, value: Value, converter: Converter, location: Location) -> Values | None:
        """What a pattern gets for a value, cast if need be. `None` if its type does not convert."""
        if converter is None:
            return self.mapping.latest(value, self.casts.only_retypes)
        types = converter.answer(value.type, value)
        if isinstance(types, Unconvertible):
            return None
        if not types:
            return ()
        if found := self.mapping.with_types(value, types):
            return found
        latest = self.mapping.latest(value, self.casts.only_retypes)
        cast = self.casts.make("target", latest, types, value, converter, location)
        self._note_cast(cast)
        return cast.results

    def _cast_back(self, old: Value, new: Values, converter: Converter) -> Value:
        cast = self.casts.make("source", new, (old.type,), old, converter, location_of(old))
        self._note_cast(cast)
        return cast.results[0]

    def _later_users(self, old: Value, new: Value) -> list[Op]:
        """Users that come before the new value's op, in its block, keep the old value."""
        op, block = new.op, new.block
        users = [user for user in old.users if user not in self.replaced]
        if op:
            users = [user for user in users if user.block is not block or op.is_before(user)]
        return users

    def _mark_replaced(self, op: Op) -> list[Op]:
        if op in self.replaced:
            raise Misuse(f"'{op.name}' was already replaced or erased, alone or with its parent")
        ops = [each for each in op.walk() if each not in self.replaced] if op.regions else [op]
        self.replaced.update(ops)
        return ops


class Delayed(Replacements):
    """Old and new ops stand side by side until the commit, and the mapping leads between them."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._waiting: list[tuple[Op | Value, Converter]] = []
        self._wide = Rewiring()

    def replace_op(self, op: Op, values: Sequence[Values], converter: Converter) -> None:
        ops = self._mark_replaced(op)
        for result, new in zip(op.results, values, strict=True):
            if new:
                self.mapping.add((result,), new)
        self._waiting.append((op, converter))
        self.editor.journal.append((self._take_back, ops))
        if self.editor.observer:
            self.editor.observer.op_replaced(op, values)

    def replace_value(self, old: Value, new: Values, converter: Converter) -> None:
        self._map((old,), new)
        self._waiting.append((old, converter))
        self.editor.on_undo(self._waiting.pop)

    def erase_block(self, block: Block) -> None:
        for op in block:
            if op not in self.replaced:
                self.replace_op(op, [()] * len(op.results), None)
        self.editor.unlink_block(block)

    def _take_back(self, ops: list[Op]) -> None:
        self.replaced.difference_update(ops)
        self._waiting.pop()

    def _map(self, old: Values, new: Values) -> None:
        self.mapping.add(old, new)
        if self.editor.observer:
            self.editor.observer.mapped(old, new)

    def _note_cast(self, cast: Op) -> None:
        if cast.operands:
            self._map(cast.operands, cast.results)

    def commit(self) -> None:
        editor, replaced = self.editor, self.replaced
        editor.journalling = False
        editor.journal.clear()
        for subject, converter in self._waiting:
            if isinstance(subject, Value):
                if new := self._stand_in(subject, converter):
                    self._redirect(subject, new, self._later_users(subject, new))
            else:
                for result in subject.results:
                    if new := self._stand_in(result, converter):
                        self._redirect(result, new, [u for u in result.users if u not in replaced])
                if subject.regions and any(subject.blocks()):  # A user may be erased with it.
                    self._update_wide_users()
                editor.erase_op(subject)
        self._update_wide_users()
        self._waiting.clear()

    def _redirect(self, old: Value, new: Value, users: Sequence[Op]) -> None:
        for user in users:
            if len(user.operands) > _WIDE:
                self._wide.redirect(user, old, new)
            else:
                self.editor.redirect(old, new, (user,))

    def _update_wide_users(self) -> None:
        for user, operands in self._wide.finish():
            self.editor.modify(user, operands)

    def _stand_in(self, old: Value, converter: Converter) -> Value | None:
        """A value of the old one's type for those who still use it; `None` if nobody does."""
        if self.replaced.issuperset(old.users) and old not in self.mapping.mapped_to:
            return None
        same_type = self.mapping.with_types(old, (old.type,))
        if same_type and same_type[0] is not old:
            return same_type[0]
        *_, last = self.mapping.chain(old)
        return self._cast_back(old, () if last == (old,) else last, converter)


class Immediate(Replacements):
    """No journal and no mapping: a look-up walks back through the driver's casts."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.mapping.entry = self.casts.inputs_behind
        self._new_casts: list[Op] = []

    def replace_op(self, op: Op, values: Sequence[Values], converter: Converter) -> None:
        self._mark_replaced(op)
        if self.editor.observer:
            self.editor.observer.op_replaced(op, values)
        pairs = [(old, new) for old, new in zip(op.results, values, strict=True) if old.users]
        for old, new in [(old, self._same_type(old, new, converter)) for old, new in pairs]:
            self.editor.redirect(old, new, list(old.users))
        self.editor.erase_op(op)

    def replace_value(self, old: Value, new: Values, converter: Converter) -> None:
        if self.editor.observer:
            self.editor.observer.mapped((old,), new)
        if old.users:
            value = self._same_type(old, new, converter)
            self.editor.redirect(old, value, self._later_users(old, value))

    def erase_block(self, block: Block) -> None:
        for op in reversed(list(block)):
            self.replace_op(op, [()] * len(op.results), None)
        self.editor.unlink_block(block)

    def _same_type(self, old: Value, new: Values, converter: Converter) -> Value:
        is_same = len(new) == 1 and new[0].type is old.type
        return new[0] if is_same else self._cast_back(old, new, converter)

    def _note_cast(self, cast: Op) -> None:
        self._new_casts.append(cast)

    def end_attempt(self) -> None:
        for cast in self._new_casts:
            if cast not in self.replaced and not any(each.users for each in cast.results):
                del self.casts.made[cast]
                self.editor.erase_op(cast)
        self._new_casts.clear()


def location_of(value: Value) -> Location:
    """A block argument has the location of the op that holds its block, or else of a user."""
    op = value.op or (value.block and value.block.parent)
    return op.location if op else next((user.location for user in value.users), UNKNOWN_LOCATION)
