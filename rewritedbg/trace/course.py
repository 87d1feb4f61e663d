"""The part of a `Trace` that is about its steps and its runs of the driver."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cached_property
from itertools import compress

from rewritedbg.trace import events as ev
from rewritedbg.trace.storage.columns import (
    NEVER,
    Memo,
    Parts,
    Table,
    between,
    in_parts,
    occurrences,
    windows,
)
from rewritedbg.trace.storage.index import STEP_KINDS, Form
from rewritedbg.trace.stored import StoredTrace

_STRIDE = 64


class ConversionRun:
    """One run of the driver, and the steps that it spans."""

    def __init__(self, trace: Course, row: int) -> None:
        self._trace, self._row = trace, row
        runs = trace._index.conversions
        self.first: int = trace._listings[ev.Conversion].steps[row] + 1
        self.last: int = runs.lasts[row]
        self.succeeded = None if self.last == NEVER else bool(runs.succeeded[row])

    @property
    def steps(self) -> range:
        return range(self.first, min(self.last, len(self._trace)) + 1)

    @cached_property
    def event(self) -> ev.Conversion:
        return self._trace._listed(self._trace._listings[ev.Conversion], self._row)  # type: ignore[no-any-return]

    @property
    def answers(self) -> dict[ev.ConvertType, int]:
        """The type converter's, each with the step that first got it."""
        trace, listing = self._trace, self._trace._listings[ev.ConvertType]
        rows = trace._index.conversions.answers.rows(self._row)
        return {trace._listed(listing, row): listing.steps[row] for row in rows}


class Course(StoredTrace):
    def _span(self, steps: range | None) -> range:
        every = range(1, len(self) + 1)
        return every if steps is None else range(max(steps.start, 1), min(steps.stop, every.stop))

    def form(self, step: int) -> Form:
        """All that a step says but its op."""
        return self._forms.at(self._index.steps.forms[step])

    def op_at(self, step: int) -> int:
        """The op that a step is about; 0 if there is none, as at step 0."""
        return self._index.steps.ops[step]

    def parent_of(self, step: int) -> int:
        """The step that a step lies in; 0 if it lies in none."""
        return self._index.steps.parents[step]

    def last_within(self, step: int) -> int:
        """The last step inside a step; itself if there is none."""
        parents = self._index.steps.parents

        def is_outside(other: int) -> bool:
            while other > step:
                other = parents[other]
            return other != step

        reach = 1
        while step + reach < len(parents) and not is_outside(step + reach):
            reach *= 2
        later = range(step + reach // 2 + 1, min(step + reach, len(parents)))
        return later.start + bisect_left(later, True, key=is_outside) - 1

    def undone_at(self, step: int) -> int | None:
        """The step by which a step's work was undone, if it was."""
        return self._index.steps.undone[step] or None

    def stands(self, step: int, at: int) -> bool:
        """Whether what `step` did has been done, and not undone, by the step `at`."""
        return step <= at < (self._index.steps.undone[step] or NEVER)

    @property
    def changing(self) -> Sequence[int]:
        """The steps that change the IR, in order. A replacement that waits is no change yet."""
        return self._index.changing_steps

    def is_converting(self, step: int) -> bool:
        """Whether a step is a conversion's attempt or fold, and no other driver's."""
        return self.form(self.parent_of(step)).kind == "verdict"

    def changes_ir(self, steps: range) -> bool:
        return bool(between(self._index.changing_steps, steps))

    # Finding steps

    def find(
        self,
        kind: ev.StepKind,
        steps: range | None = None,
        *,
        outcome: ev.StepOutcome | None = None,
        detail: int | None = None,
    ) -> Iterator[int]:
        """The steps of a kind, in order. `detail` is the number of a pattern or a text."""
        columns, span = self._index.steps, self._span(steps)
        if outcome is None and detail is None:
            yield from occurrences(columns.kinds, STEP_KINDS[kind], span)
            return
        fits = self._of_form(
            lambda f: f.kind == kind and outcome in (None, f.outcome) and detail in (None, f.detail)
        )
        for first in occurrences(columns.kinds, STEP_KINDS[kind], span, _STRIDE):
            stop = min(first + _STRIDE, span.stop)
            yield from compress(range(first, stop), map(fits, columns.forms[first:stop]))

    def _of_form(self, function: Callable[[Form], int]) -> Callable[[int], int]:
        return Memo[int, int](lambda number: function(self._forms.at(number))).__getitem__

    def marks(self, mark: Callable[[Form], int]) -> Parts[bytes]:
        """A byte for each step from 0."""
        forms, marked = self._index.steps.forms, self._of_form(mark)
        return in_parts(len(forms), lambda part: bytes(map(marked, forms[part])))

    def marks_for_ops(self, ops: Set[int]) -> Parts[bytes]:
        """Whether each step from 0 is about one of these ops, in the same parts as `marks`."""
        of_step = self._index.steps.ops
        return in_parts(len(of_step), lambda part: bytes(map(ops.__contains__, of_step[part])))

    def steps_on(self, op: int) -> list[int]:
        """The steps that are about an op, in order."""
        return self._index.steps.by_op.rows(op)

    def outline(self, steps: range | None = None) -> Iterator[tuple[int, Form, int, int]]:
        """Each step's number, form, op and parent. It is several times quicker than `Step`."""
        columns = self._index.steps
        for part in windows(self._span(steps)):
            forms = map(self._forms.at, columns.forms[part])
            numbers = range(part.start, part.stop)
            yield from zip(numbers, forms, columns.ops[part], columns.parents[part], strict=True)

    def tally(self, steps: range | None = None) -> dict[Form, int]:
        """How many steps have each form, in the order of their first."""
        counts = Counter[int]()
        for part in windows(self._span(steps)):
            counts.update(self._index.steps.forms[part])
        return {self._forms.at(number): count for number, count in counts.items()}

    def shapes_in(self, steps: range, fits: Callable[[Form], bool]) -> set[int]:
        """The first shapes of the ops that some of these steps are about."""
        columns, fitting, found = self._index.steps, self._of_form(fits), set[int]()
        for part in windows(self._span(steps)):
            ops = compress(columns.ops[part], map(fitting, columns.forms[part]))
            found.update(map(self._index.nodes.shapes.__getitem__, ops))
        return found

    # Conversions

    @cached_property
    def conversions(self) -> Sequence[ConversionRun]:
        return Table(self.count(ev.Conversion), lambda row: ConversionRun(self, row + 1))

    def conversions_in(self, steps: range) -> Sequence[ConversionRun]:
        """The runs of the driver that begin in these steps."""
        rows = self._rows(ev.Conversion, range(steps.start - 1, steps.stop - 1))
        return self.conversions[rows.start - 1 : rows.stop - 1]

    def conversion_at(self, step: int) -> ConversionRun | None:
        """The innermost run of the driver that a step lies in."""
        runs, row = (
            self._index.conversions,
            bisect_left(self._listings[ev.Conversion].steps, step, 1) - 1,
        )
        while step > runs.lasts[row]:
            row = runs.outers[row]
        return self.conversions[row - 1] if row else None
