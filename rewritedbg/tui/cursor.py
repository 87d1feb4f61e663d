"""Where the user is in a trace, and all that decides where they go next."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from rewritedbg.session.breakpoints import Breakpoint
from rewritedbg.session.search import Matches
from rewritedbg.trace import Step
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Link
from rewritedbg.views.outline import Sort


def following(steps: Sequence[int], step: int) -> int | None:
    at = bisect_right(steps, step)
    return steps[at] if at < len(steps) else None


def preceding(steps: Sequence[int], step: int) -> int | None:
    at = bisect_left(steps, step)
    return steps[at - 1] if at else None


def among(steps: Sequence[int], step: int) -> bool:
    return following(steps, step - 1) == step


def place_among(steps: Sequence[int], step: int) -> str:
    return f"{bisect_right(steps, step)} of {len(steps)}"


class Cursor:
    """The one owner of the current step. It is 0 only in a trace with no steps."""

    def __init__(
        self, index: Index, on_move: Callable[[], object], step: int | None = None
    ) -> None:
        self.index, self.trace, self._on_move = index, index.trace, on_move
        self.last = len(self.trace)
        self.first = min(self.last, 1)
        self.step = step or self.first
        self.selection: Link | None = None
        self.breakpoints: list[Breakpoint] = []
        self.matches = Matches("", [], [])
        self.hidden: frozenset[Sort] = frozenset()
        self.shown: Sequence[int] = index.outline.without(())
        """The steps that stepping stops at."""
        self._departures: list[int] = []

    @property
    def current(self) -> Step | None:
        return Step(self.trace, self.step) if self.step else None

    @property
    def op(self) -> int:
        return self.index.outline.events[self.step].op

    @property
    def subject(self) -> Link | None:
        """What is selected; failing that, the step's op."""
        return self.selection or (Link("node", self.op) if self.op else None)

    def move(self, step: int | None) -> bool:
        """Whether there was anywhere to go."""
        step = self.step if step is None else max(self.first, min(step, self.last))
        if step == self.step:
            return False
        self.step = step
        self._on_move()
        return True

    def jump(self, step: int | None) -> bool:
        """Move, and remember from where."""
        departure = self.step
        if moved := self.move(step):
            self._departures.append(departure)
        return moved

    def jump_back(self) -> bool:
        return bool(self._departures) and self.move(self._departures.pop())

    def hide(self, sorts: frozenset[Sort]) -> None:
        self.hidden, self.shown = sorts, self.index.outline.without(sorts)

    def step_into(self) -> bool:
        return self.move(following(self.shown, self.step))

    def step_back(self) -> bool:
        return self.move(preceding(self.shown, self.step))

    def step_over(self) -> bool:
        return self._go_past(self.current)

    def step_out(self) -> bool:
        current = self.current
        return self._go_past(current and (current.parent or current))

    def step_back_over(self) -> bool:
        """To the step before this one that is not nested more deeply."""
        events, parents = self.index.outline.events, self.trace.parents
        step = preceding(self.shown, self.step)
        while step and events[step].depth > events[self.step].depth:
            step = parents[step]
        return self.move(step)

    def step_up(self) -> bool:
        return self.move(self.trace.parents[self.step] or None)

    def _go_past(self, step: Step | None) -> bool:
        if step is None:
            return False
        target = following(self.shown, step.last_nested) or self.last
        return self.jump(target) if step.kind == "pass" else self.move(target)

    def run(self, forwards: bool) -> list[Breakpoint]:
        """To the nearest breakpoint, or else to the end. Returns those that stopped it."""
        find, nearest = (following, min) if forwards else (preceding, max)
        stops = [stop for each in self.breakpoints if (stop := find(each.steps, self.step))]
        self.jump(nearest(stops, default=self.last if forwards else self.first))
        return self.breakpoints_at(self.step) if stops else []

    def breakpoints_at(self, step: int) -> list[Breakpoint]:
        return [each for each in self.breakpoints if among(each.steps, step)]
