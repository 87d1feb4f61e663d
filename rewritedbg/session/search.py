"""Search over steps and IR. Words are looked for in the trace's tables, which are small."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from functools import reduce
from itertools import compress
from operator import and_
from typing import NamedTuple

from rewritedbg.session.selecting import ops_of_shapes
from rewritedbg.trace import Snapshot, Step, Trace, TraceError
from rewritedbg.trace import events as ev
from rewritedbg.views.index import Index


class Matches(NamedTuple):
    query: str
    steps: list[int]
    ops: list[int]
    """Those of any step."""

    def ops_at(self, snapshot: Snapshot) -> Iterator[int]:
        trace, step = snapshot.trace, snapshot.step
        for op in self.ops:
            if trace.birth(op) <= step < (trace.death(op) or step + 1) and snapshot.exists(op):
                yield op


def search(index: Index, query: str) -> Matches:
    """What has all the words, in any case. `%name` is the value of that very name."""
    words = [word.strip(",:") for word in query.split() if re.search(r"\w", word)]
    if not words:
        return Matches(query, [], [])
    masks, ops = zip(*(_with_word(index, word) for word in words), strict=True)
    count = len(index.trace) + 1
    steps = compress(range(1, count), reduce(and_, masks).to_bytes(count)[1:])
    return Matches(query, list(steps), sorted(reduce(and_, ops)))


def _mask(keys: Iterable[int], wanted: Set[int]) -> int:
    """A byte for each step, as one number, so that steps are combined in bulk."""
    return int.from_bytes(bytes(map(wanted.__contains__, keys))) if wanted else 0


def _with_word(index: Index, word: str) -> tuple[int, set[int]]:
    trace, outline = index.trace, index.outline
    if word.startswith("%"):
        values = _values_named(trace, word)
        ops = {op for value in values for op in (trace.owner(value), *trace.ever_used_by(value))}
        return _mask(outline.ops, ops), ops
    word = word.casefold().removeprefix("@")
    texts = {number for number, text in enumerate(trace.texts) if word in text.casefold()}
    shapes = {number for number, shape in enumerate(trace.shapes) if _has(shape, word, texts)}
    ops = ops_of_shapes(index, shapes)
    firsts, first_alike = outline.likeness
    alike = {each for each in firsts if _says(Step(trace, each), word)}
    return _mask(outline.ops, ops) | _mask(first_alike, alike), ops


def _says(step: Step, word: str) -> bool:
    is_term = step.kind.startswith(word) or step.outcome.startswith(word)
    return is_term or word in f"{step.detail} {step.reason or ''}".casefold()


def _has(shape: ev.Shape, word: str, texts: set[int]) -> bool:
    entries = shape.properties | shape.attributes
    if texts and not texts.isdisjoint([*shape.result_types, *entries.values()]):
        return True
    return word in " ".join([shape.name, *entries]).casefold()


def _values_named(trace: Trace, name: str) -> list[int]:
    """A name from the source may be in many functions; any other ends in its value's id."""
    given = (each.values.items() for each in trace.each(ev.Names))
    values = [value for names in given for value, each in names if each == name[1:]]
    numbered = re.search(r"[0-9]{1,18}$", name)
    if numbered and trace.value_name(value := int(numbered[0])) == name:
        with suppress(TraceError):  # There may be no such value.
            trace.owner(value)
            values.append(value)
    return values
