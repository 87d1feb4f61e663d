"""Where the user is in a trace, and all that decides where they go next."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from rewritedbg.session.breakpoints import Breakpoint
from rewritedbg.session.following import Trail
from rewritedbg.session.search import NO_MATCHES
from rewritedbg.trace import Sort, Step
from rewritedbg.trace import events as ev
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Link
from rewritedbg.views.marked import Marked
from rewritedbg.views.nearest import among, following, preceding
from rewritedbg.views.pipeline import Pipeline
from rewritedbg.views.step_list import HIDEABLE, StepRows


class Cursor:
    """The one owner of the current step. Step 0 is the input."""

    def __init__(
        self, index: Index, on_move: Callable[[], object], step: int | None = None
    ) -> None:
        self.index, self.trace, self._on_move = index, index.trace, on_move
        self.first, self.last = 0, len(self.trace)
        self.step = step or self.first
        self.selection: Link | None = None
        self.breakpoints: list[Breakpoint] = []
        self.matches = NO_MATCHES
        self.hidden: frozenset[Sort] = frozenset()
        self.shown: Marked = index.outline.without(())
        """The steps that stepping stops at."""
        self.trail: Trail | None = None
        """What is being followed. Only its steps are shown."""
        self.rewrites = index.outline.rewrites
        self._departures: list[int] = []

    @property
    def current(self) -> Step | None:
        return Step(self.trace, self.step) if self.step else None

    @property
    def op(self) -> int:
        return self.trace.op_at(self.step)

    @property
    def subject(self) -> Link | None:
        """What is selected; failing that, the step's op."""
        return self.selection or (Link("node", self.op) if self.op else None)

    @property
    def op_in_view(self) -> int:
        """One that matters more than the step's own: what is followed, or what an error is on."""
        trail, current = self.trail, self.current
        is_pass = current is None or current.kind == "pass"
        if trail and (is_pass or self.step not in trail.own):
            return trail.op_at(self.trace, self.step)
        said = self.trace.each(ev.Diagnostic, range(self.step, self.step + 1)) if is_pass else ()
        return next((each.op for each in said if each.severity == "error"), 0)

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(self.index.outline, self.rewrites, self.trail.steps if self.trail else None)

    def step_rows(self) -> StepRows:
        stops = [each.steps for each in self.breakpoints]
        outline, matches = self.index.outline, self.matches.steps
        followed = self.trail.name if self.trail else ""
        return StepRows(
            outline, self.step, self._unfolded, self.shown, self.hidden, followed, matches, stops
        )

    @property
    def _unfolded(self) -> range:
        """This step; if it is a hidden part of a visit, all of that visit."""
        current = self.current
        if current and self.trace.sorts[current.number] in self.hidden:
            visits = (each for each in (current, current.parent) if each and each.kind == "visit")
            return next((each.span for each in visits), current.own)
        return range(self.step, self.step + 1)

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
        if trail := self.trail:
            self.shown &= trail.busy if sorts >= HIDEABLE.keys() else trail.steps

    def follow(self, trail: Trail | None) -> None:
        self.trail, self.rewrites = trail, self.index.outline.rewrites
        vars(self).pop("pipeline", None)
        if trail:
            self.rewrites &= trail.own
        self.hide(self.hidden)

    def fold_idle_steps(self) -> None:
        """Unless no step would be left."""
        self.hide(frozenset(HIDEABLE))
        if not self.shown:
            self.hide(frozenset())

    def next_rewrite(self) -> bool:
        return self.move(self.rewrites.after(self.step))

    def previous_rewrite(self) -> bool:
        """Before the first there is the input."""
        return self.move(self.rewrites.before(self.step) or self.first)

    def next_pass(self, forwards: bool) -> bool:
        passes = self.index.outline.passes
        find, step = following if forwards else preceding, self.step
        while (step := find(passes, step) or 0) and step not in self.shown:
            pass
        return self.jump(step or None)

    def step_into(self) -> bool:
        return self.move(self.step_rows().after(self.step))

    def step_back(self) -> bool:
        return self.move(self.step_rows().before(self.step))

    def step_over(self) -> bool:
        return self._go_past(self.current)

    def step_out(self) -> bool:
        current = self.current
        return self._go_past(current and (self.step_rows().around(current) or current))

    def step_back_over(self) -> bool:
        """To the step before this one that is not nested more deeply."""
        rows = self.step_rows()
        current, step = self.current, rows.before(self.step)
        found = Step(self.trace, step) if step else None
        while current and found and rows.depth(found) > rows.depth(current):
            found = rows.around(found)
        return self.move(found.number if found else step)

    def step_up(self) -> bool:
        parent = self.current and self.step_rows().around(self.current)
        return self.move(parent.number if parent else None)

    def _go_past(self, step: Step | None) -> bool:
        if step is None:
            return self.step_into()
        target = self.step_rows().after(step.last_nested) or self.last
        return self.jump(target) if step.kind == "pass" else self.move(target)

    def run(self, forwards: bool) -> list[Breakpoint]:
        """To the nearest breakpoint, or else to the end. Returns those that stopped it."""
        find, nearest = (following, min) if forwards else (preceding, max)
        stops = [stop for each in self.breakpoints if (stop := find(each.steps, self.step))]
        self.jump(nearest(stops, default=self.last if forwards else self.first))
        return self.breakpoints_at(self.step) if stops else []

    def breakpoints_at(self, step: int) -> list[Breakpoint]:
        return [each for each in self.breakpoints if among(each.steps, step)]
