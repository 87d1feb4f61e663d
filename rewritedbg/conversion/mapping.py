"""The value mapping: what stands for each replaced value, hop by hop."""

from collections.abc import Callable, Iterator

from rewritedbg.conversion.editor import Editor
from rewritedbg.conversion.hooks import Values
from rewritedbg.ir import Op, Type, Value


class ValueMapping:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._entries: dict[Values, Values] = {}
        self.entry: Callable[[Values], Values | None] = self._entries.get
        """One hop from a tuple. Without rollback, the driver's casts stand in for the entries."""
        self.mapped_to: set[Value] = set()
        """As in MLIR, a value stays here when its entry is undone."""

    def add(self, old: Values, new: Values) -> None:
        self._entries[old] = new
        self.mapped_to.update(new)
        if self._editor.journalling:
            self._editor.journal.append((self._entries.pop, old, None))

    def chain(self, value: Value) -> Iterator[Values]:
        """The value itself, then each hop: of the members that have an entry, else of the whole."""
        entry = self.entry
        current: Values | None = (value,)
        while current:
            yield current
            if len(current) > 1:
                members = tuple([new for each in current for new in entry((each,)) or (each,)])
                if members != current:
                    current = members
                    continue
            current = entry(current)

    def with_types(self, value: Value, types: tuple[Type, ...]) -> Values | None:
        """The last tuple in the value's chain that has these types."""
        found: Values | None = None
        for values in self.chain(value):
            if len(values) == 1 == len(types):
                if values[0].type is types[0]:
                    found = values
            elif tuple([each.type for each in values]) == types:
                found = values
        return found

    def latest(self, value: Value, only_retypes: Callable[[Op], bool]) -> Values:
        """The last tuple in the chain that is not the result of a cast which only changes types."""
        found: Values = (value,)
        for values in self.chain(value):
            op = values[0].op
            if not (op and only_retypes(op) and all(each.owner is op for each in values)):
                found = values
        return found
