"""The recorder of a run with the user's own patterns. Built-in ones need none of its care."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from rewritedbg.conversion import Conversion, Pattern, Step, Unconvertible
from rewritedbg.conversion.hooks import Values
from rewritedbg.ir import Module, Op, Type
from rewritedbg.record.recorder import Recorder
from rewritedbg.record.stopwatch import Stopwatch
from rewritedbg.record.user_code.sites import Sites, is_users
from rewritedbg.record.user_code.untold import Untold
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import TraceBuilder

_EDITS = ev.Create, ev.Erase, ev.Modify, ev.Move, ev.Replace


class UserRecorder(Recorder):
    """Gives events their sites, and writes what a pattern did without its rewriter."""

    def __init__(
        self,
        builder: TraceBuilder,
        module: Module,
        keep_constants: bool = False,
        clock: Stopwatch | None = None,
    ) -> None:
        self._write, builder.emit = builder.emit, self._with_site
        self.sites, self._untold = Sites(self._write), Untold(self._write)
        self._attempts: list[Pattern] = []
        self._has_begun = False
        super().__init__(builder, module, keep_constants, clock)

    def _with_site(self, event: ev.Event) -> None:
        if self._has_begun and isinstance(event, _EDITS):
            event.site = self.sites.here()
        self._untold.note(event)
        self._write(event)

    def catch_up(self) -> None:
        """A pattern's body has run, or raised."""
        self._untold.look(self.ir)

    def step_began(self, step: Step) -> None:
        self.catch_up()
        self._has_begun = True
        if step.pattern:
            self._attempts.append(step.pattern)
            if step.pattern.code and is_users(step.pattern.code):
                self._untold.watch_around(step.op, self.ir)
        super().step_began(step)

    def step_ended(self, step: Step) -> None:
        self.catch_up()
        if step.pattern:
            self._attempts.pop()
        super().step_ended(step)

    def conversion_began(self, conversion: Conversion, root: Op, order: Sequence[Pattern]) -> None:
        super().conversion_began(conversion, root, order)
        for rule, callback in conversion.target.callbacks():
            if site := self.sites.start_of(callback):
                self._write(ev.Callback("legality", self._texts[rule], site))

    def op_created(self, op: Op) -> None:
        self._untold.adopt_before(op, self.ir)
        super().op_created(op)
        self._untold.watch_new(op)

    def op_replaced(self, op: Op, values: Sequence[Values]) -> None:
        self._untold.adopt_before(op, self.ir)
        super().op_replaced(op, values)

    def _answer_events(
        self, type: Type, answer: tuple[Type, ...] | Unconvertible
    ) -> list[ev.ConvertType]:
        *inner, own = super()._answer_events(type, answer)
        converter = self._attempts[-1].converter if self._attempts else None
        rule = converter.deciders.get(type) if converter else None
        return [*inner, replace(own, site=self.sites.start_of(rule)) if rule else own]
