"""How to watch a conversion.

Hooks are called on the driver's own thread, so the run is paused for as long as a call takes. A
hook may look at the IR but not change it. To stop the run, raise.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from rewritedbg.ir import Block, Op, Type, Value

if TYPE_CHECKING:
    from rewritedbg.conversion.config import Conversion
    from rewritedbg.conversion.patterns import Pattern
    from rewritedbg.conversion.type_converter import Unconvertible

Values = tuple[Value, ...]
CastKind = Literal["source", "target"]
Ground = Literal["own", "recursion", "operand-type", "type", "one-to-many", "made", "changed"]
"""The kind of reason for which an attempt did not hold. All but `own` are the driver's."""


class Step(Struct, gc=False):
    """Something that a person would stop at. Steps nest as the driver's calls do."""

    kind: Literal["pass", "verdict", "fold", "pattern", "rollback", "commit", "cast", "change"]
    op: Op
    outcome: str = "unknown"
    """Where it is not known as the step begins, it is filled in before the step ends."""
    detail: str = ""
    """A pass's name, the rule behind a verdict, or a remark."""
    pattern: Pattern | None = None
    reason: str = ""
    line: int = 0
    """The line at which the pattern declined."""
    ground: Ground = "own"


class Hook:
    """Sees every step."""

    def step_began(self, step: Step) -> None:
        pass

    def step_ended(self, step: Step) -> None:
        """Not called for the steps that are in hand when an exception ends the run."""


class Observer(Hook):
    """Also sees what each step does, just after it is done."""

    def conversion_began(self, conversion: Conversion, root: Op, order: Sequence[Pattern]) -> None:
        """`order` has the patterns of each root in the order in which they are tried."""

    def conversion_ended(self, succeeded: bool) -> None:
        pass

    def op_created(self, op: Op) -> None:
        """The op is in place, with all that it holds."""

    def block_created(self, block: Block) -> None:
        """Any ops in the block were split off the block before it."""

    def moved(self, first: Op | Block, last: Op | Block) -> None:
        """A run of ops and block labels is in a new place, or an erased one is back."""

    def erased(self, node: Op | Block) -> None:
        """An op is gone, or a block's label: any ops of that block joined the one before it."""

    def modified(self, node: Op | Block) -> None:
        pass

    def operands_remapped(self, operands: Sequence[Values]) -> None:
        pass

    def type_converted(self, type: Type, answer: tuple[Type, ...] | Unconvertible) -> None:
        pass

    def op_replaced(self, op: Op, values: Sequence[Values]) -> None:
        pass

    def mapped(self, old: Values, new: Values) -> None:
        """A mapping entry other than that of a replaced op's result."""

    def cast_made(self, cast: Op, kind: CastKind, original: Value) -> None:
        pass

    def signature_converted(self, old: Block, new: Block, arguments: Sequence[Values]) -> None:
        pass


class Reporter:
    """Tells a hook, if there is one, of steps that are too few for their cost to matter."""

    def __init__(self, hook: Hook | None) -> None:
        self.hook = hook

    def begin(self, step: Step) -> Step:
        if self.hook:
            self.hook.step_began(step)
        return step

    def end(self, step: Step, outcome: str = "", reason: str = "") -> None:
        if self.hook:
            step.outcome, step.reason = outcome or step.outcome, reason
            self.hook.step_ended(step)
