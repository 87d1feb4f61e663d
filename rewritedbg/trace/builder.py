"""What every producer in Python needs to write events: tables, nesting and batching."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from rewritedbg.trace import events as ev
from rewritedbg.trace.file import Sink

BATCH = 4096
K = TypeVar("K", bound=Hashable)


class Numbering(dict[K, int]):
    """Gives each new key the next number from 1, and tells `on_new` of it."""

    def __init__(self, on_new: Callable[[K], object] | None = None) -> None:
        self._on_new = on_new

    def __missing__(self, key: K) -> int:
        if self._on_new:
            self._on_new(key)
        number = self[key] = len(self) + 1
        return number


class TraceBuilder:
    """Call `emit` with each event, in order, and `finish` at the end."""

    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._batch: list[ev.Event] = []
        self.emit: Callable[[ev.Event], None] = self._batch.append
        self.texts: Numbering[str] = Numbering(lambda text: self.emit(ev.Text(text)))
        """`texts[text]` is a text's number."""
        self.depth = 0
        self._nodes = 0

    def new_node(self, regions: int = 0) -> int:
        """An id for a block, or for an op and its regions."""
        node = self._nodes + 1
        self._nodes = node + regions
        return node

    def begin(
        self, kind: ev.StepKind, op: int = 0, detail: int = 0, outcome: ev.StepOutcome = "unknown"
    ) -> None:
        """Begin a step. Later steps nest in it until `end`."""
        if len(self._batch) > BATCH:
            self.flush()
        self.emit(ev.Step(kind, self.depth, op, outcome, detail))
        self.depth += 1

    def end(
        self,
        outcome: ev.StepOutcome | None = None,
        reason: str = "",
        line: int = 0,
        ground: ev.Ground | None = None,
    ) -> None:
        """End the innermost step, with its outcome unless `begin` gave it."""
        self.depth -= 1
        if outcome:
            text = self.texts[reason] if reason else 0
            self.emit(ev.Outcome(self.depth, outcome, text, line, ground))

    def flush(self) -> None:
        batch = self._batch.copy()
        self._batch.clear()
        self._sink(batch)

    def finish(self, end: ev.End) -> None:
        self.emit(end)
        self.flush()
