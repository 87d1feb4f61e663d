"""Follows steps and conversions as they open and close, and gives each event its step."""

from __future__ import annotations

from typing import Any

from rewritedbg.trace import events as ev
from rewritedbg.trace.errors import Dangling
from rewritedbg.trace.storage.batch import Batch
from rewritedbg.trace.storage.columns import NEVER, Memo, append, gather, pad
from rewritedbg.trace.storage.index import STEP_KINDS, Form, Index

_EDITS = frozenset({ev.Create, ev.Block, ev.Move, ev.Erase})
_BRACKETS = frozenset({ev.Conversion, ev.ConversionEnd})


class Nesting:
    def __init__(self, index: Index) -> None:
        self._steps, self._conversions = index.steps, index.conversions
        self.forms = [Form("change", 0, "unknown", 0)]
        self._kinds = bytearray(1)
        """Of each form."""
        self._numbers, self._ended = Memo(self._new_form), Memo(self._ended_form)
        self._open, self._depth = {-1: 0}, -1
        """The latest step at each depth."""
        self._running: list[tuple[int, int, set[ev.ConvertType]]] = [(0, 0, set())]
        """Each open conversion's row, first step and answers. Row 0 lies around them all."""
        self._failed: list[range] = []
        """The steps of the conversions that failed in this batch."""

    def sort(self, batch: Batch) -> None:
        # This loop sees millions of events, so the common ones come first and names are local.
        edits, others = batch.edits, batch.placed
        begun, remaps = batch.of[ev.Step], batch.of[ev.Remap]
        starts: list[int] = []
        parents: list[int] = []
        endings: list[tuple[int, int, ev.Outcome]] = []
        askers: list[int] = []
        step_type, outcome_type, answer_type = ev.Step, ev.Outcome, ev.ConvertType
        remap_type = ev.Remap
        opened, depth, answers = self._open, self._depth, self._running[-1][2]
        step, position = len(self._steps.starts) - 1, 0
        event: Any
        try:
            for position, event in enumerate(batch.events, batch.first):
                kind = type(event)
                if kind is step_type:
                    if event.depth > depth + 1:
                        raise LookupError
                    depth = event.depth
                    step += 1
                    opened[depth] = step
                    parents.append(opened[depth - 1])
                    starts.append(position)
                    begun.append(event)
                elif kind in _EDITS:
                    edits.append((event, step, position))
                elif kind is answer_type:
                    if event not in answers:
                        answers.add(event)
                        askers.append(self._running[-1][0])
                        others[kind].append((event, step, position))
                elif kind is outcome_type:
                    endings.append((opened[event.depth], step, event))
                elif kind is remap_type:
                    remaps.append(event)
                else:
                    others[kind].append((event, step, position))
                    if kind in _BRACKETS:
                        self._bracket(event, step)
                        answers = self._running[-1][2]
        except LookupError:
            raise Dangling(position) from None
        self._depth = depth
        batch.of.update((kind, [each[0] for each in placed]) for kind, placed in others.items())
        self._conversions.answers.extend(askers)
        self._begin(batch, starts, parents)
        self._end(batch, endings)

    def _bracket(self, event: ev.Conversion | ev.ConversionEnd, step: int) -> None:
        runs = self._conversions
        if isinstance(event, ev.Conversion):
            runs.outers.append(self._running[-1][0])
            self._running.append((len(runs.lasts), step + 1, set()))
            runs.lasts.append(NEVER)
            runs.succeeded.append(False)
            return
        row, first, _ = self._running.pop()
        if not row:
            raise LookupError
        runs.lasts[row], runs.succeeded[row] = step, event.succeeded
        if not event.succeeded:
            self._failed.append(range(first, step + 1))

    def _begin(self, batch: Batch, starts: list[int], parents: list[int]) -> None:
        steps, numbers, begun = self._steps, self._numbers, batch.of[ev.Step]
        known, at = len(self.forms), 0
        forms = [numbers[each.kind, each.depth, each.outcome, each.detail] for each in begun]
        for new in range(known, len(self.forms)):
            batch.novel_steps.append(begun[at := forms.index(new, at)])
        append(steps.forms, forms)
        append(steps.starts, starts)
        append(steps.parents, parents)
        steps.kinds += bytes(gather(self._kinds, forms))
        pad(steps.undone, len(steps.forms))

    def _end(self, batch: Batch, endings: list[tuple[int, int, ev.Outcome]]) -> None:
        steps, forms, ended_forms, undoings = self._steps, self._steps.forms, self._ended, []
        for step, last, outcome in endings:
            forms[step] = ended_forms[forms[step], outcome]
            if outcome.outcome in ev.UNDOING:
                undoings.append(range(step, last + 1))
        batch.of[ev.Outcome] = [each[2] for each in endings]
        rollback, undone = STEP_KINDS["rollback"], steps.undone
        undoings += (run for run in self._failed if steps.kinds[run.stop - 1] == rollback)
        self._failed.clear()
        for span in undoings:  # Inner ones come first, and stand.
            for step in span:
                if not 0 < undone[step] < span.stop:
                    undone[step] = span.stop - 1

    def _new_form(self, fields: tuple[Any, ...]) -> int:
        self.forms.append(form := Form(*fields))
        self._kinds.append(STEP_KINDS[form.kind])
        return len(self.forms) - 1

    def _ended_form(self, key: tuple[int, ev.Outcome]) -> int:
        form, end = self.forms[key[0]], key[1]
        why = end.reason, end.line, end.ground, end.sites
        return self._numbers[form.kind, form.depth, end.outcome, form.detail, *why * any(why)]
