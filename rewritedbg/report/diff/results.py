"""What an attempt built and put in its op's place, in terms that no id affects."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev


class Built(Struct, gc=False):
    """An op that an attempt made or modified."""

    op: int
    shape: int
    operands: tuple[int, ...]
    """The origin of each."""
    is_located: bool


class _Origins(dict[int, int]):
    """For each value, a hash of how it is computed, which no id or order of creation affects."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace

    def __missing__(self, value: int) -> int:
        trace = self._trace
        owner: Any = trace.node(trace.owner(value))
        name = trace.op_name(owner.id)
        if type(owner) is ev.Create:
            lists = [owner.results]
        else:  # A block may get its arguments after it is made.
            lists = [each.arguments for each in trace.states(owner.id)]
        for values in lists:
            for at, each in enumerate(values):
                self[each] = hash((name, at))
        return self.setdefault(value, 0)


class Results:
    """Every attempt that did something must be among the `skipped`, or given to `of` in order."""

    def __init__(self, trace: Trace, has_ir: bool, skipped: array[int]) -> None:
        self._trace, self._has_ir, self._origins = trace, has_ir, _Origins(trace)
        self._names = [each.name for each in trace.shapes]
        self._skipped = skipped

    def of(self, number: int, op: int, is_driverless: bool) -> tuple[list[Built], object]:
        """Only the net result counts: an op may be built bit by bit, or built and taken back.

        With no driver, `op` is only the first that went, so the changes to any other count too.
        """
        if self._skipped:
            self._catch_up()
        trace, has_ir, origin = self._trace, self._has_ir, self._origins.__getitem__
        states: dict[int, Any] = {}
        replacement: tuple[ev.Ids, ...] | None = None
        signatures: list[list[str]] = []
        unlocated: set[int] = set()
        erased: list[str] = []
        for event in self._events(number):
            kind = type(event)
            if kind is ev.Create:
                if self._names[event.shape] != CAST:
                    states[event.id] = event
                if not event.line:
                    unlocated.add(event.id)
                if has_ir:
                    self._note_origins(event)
            elif kind is ev.Replace or kind is ev.Erase:
                gone = event.op if kind is ev.Replace else event.id
                if not states.pop(gone, None) and is_driverless and kind is ev.Erase:
                    erased += filter(None, [trace.op_name(gone)])
                if gone == op:
                    replacement = event.values if kind is ev.Replace else replacement or ()
            elif kind is ev.Modify and has_ir:
                if is_driverless or event.id in states or (event.id == op and replacement is None):
                    states[event.id] = event
            elif kind is ev.Signature and has_ir:
                block: Any = trace.node(event.new)
                signatures.append([trace.texts[each] for each in block.types])
        built = [
            Built(
                each,
                state.shape,
                tuple(map(origin, state.operands)) if has_ir else (),
                each not in unlocated,
            )
            for each, state in states.items()
        ]
        values = [origin(v) for each in replacement or () for v in each] if has_ir else []
        return built, (values, signatures, erased)

    def _events(self, number: int) -> Iterator[Any]:
        return self._trace.events_in(range(number, number + 1))

    def _catch_up(self) -> None:
        for number in self._skipped if self._has_ir else ():
            for event in self._events(number):
                if type(event) is ev.Create:
                    self._note_origins(event)
        self._skipped = array("I")

    def _note_origins(self, op: ev.Create) -> None:
        origins, name = self._origins, self._names[op.shape]
        operands = tuple(map(origins.__getitem__, op.operands))
        for at, value in enumerate(op.results):
            # Where casts stand is the driver's affair, so they are looked through.
            origins[value] = (
                operands[0] if name == CAST and operands else hash((name, at, operands))
            )
