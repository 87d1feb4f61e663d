"""Some thousands of events sorted by kind, which is how the index takes them in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from rewritedbg.trace import events as ev
from rewritedbg.trace.errors import Dangling

Placed = tuple[Any, int, int]
"""An event, its step and its position."""


class Batch:
    def __init__(self, events: Sequence[ev.Event], first: int, id_limit: int) -> None:
        self.events, self.first, self.id_limit = events, first, id_limit
        self.edits: list[Placed] = []
        """Those that place nodes or take them out."""
        self.placed: defaultdict[type, list[Placed]] = defaultdict(list)
        """Those of the kinds that the index lists."""
        self.of: defaultdict[type, list[Any]] = defaultdict(list)
        self.novel_steps: list[ev.Step] = []
        """The first of each form that no earlier batch had."""

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {id(event): position for position, event in enumerate(self.events, self.first)}

    def fault(self, event: ev.Event) -> Dangling:
        return Dangling(self._positions[id(event)])
