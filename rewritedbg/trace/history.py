"""A whole trace, and what can be asked of it that is the same at every step."""

from __future__ import annotations

from collections.abc import Sequence

from rewritedbg.runtime import bulk_work
from rewritedbg.trace.biographies import Biographies
from rewritedbg.trace.storage.columns import Bytes, Lifetimes, between
from rewritedbg.trace.storage.index import Summary
from rewritedbg.trace.summary import summary_of


class Trace(Biographies):
    """Steps count from 1. Step 0 stands for the input, before anything ran.

    Read steps through `Step` and the IR through `Snapshot`. Each question costs about as much as
    its answer is long, whatever the length of the run.
    """

    def prepare(self) -> None:
        """Work out now what needs the whole run, and is otherwise left until it is asked for."""
        if self._index.summary is None:
            with bulk_work():
                self._index.summary = summary_of(self)

    @property
    def _summary(self) -> Summary:
        self.prepare()
        assert self._index.summary
        return self._index.summary

    @property
    def sorts(self) -> Bytes:
        """The `Sort` of each step."""
        return self._summary.sorts

    @property
    def casts(self) -> Lifetimes:
        """Every cast, from the step that makes it to the one that erases it."""
        return self._summary.casts

    @property
    def retyped(self) -> Lifetimes:
        """Each value that is mapped to another type, at least for as long as it is wanted."""
        return self._summary.retyped

    def suspects_in(self, steps: range) -> Sequence[int]:
        """Among few others, the attempts that failed and left an edit, that applied and left their
        op alone, or that dropped a value which is still used."""
        suspects = self._summary.suspects
        rows = between(suspects, steps)
        return suspects[rows.start : rows.stop]
