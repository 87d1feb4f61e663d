"""Search over steps and IR. Words are looked for in the trace's tables, which are small."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import NamedTuple, get_args

from rewritedbg.report.navigation.selecting import ops_of_shapes, steps_of_patterns
from rewritedbg.report.views.index import Index
from rewritedbg.trace import Snapshot, Trace, TraceError
from rewritedbg.trace import events as ev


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
    steps, ops = zip(*(_with_word(index, word) for word in words), strict=True)
    return Matches(query, *(sorted(reduce(set.intersection, each) - {0}) for each in (steps, ops)))


def _with_word(index: Index, word: str) -> tuple[set[int], set[int]]:
    trace, outline = index.trace, index.outline
    if word.startswith("%"):
        values = _values_named(trace, word)
        ops = {op for value in values for op in (trace.owner(value), *trace.ever_used_by(value))}
        return set(outline.about(ops)), ops
    word = word.casefold().removeprefix("@")
    texts = {number for number, text in enumerate(trace.texts) if word in text.casefold()}
    shapes = {number for number, shape in enumerate(trace.shapes) if _has(shape, word, texts)}
    patterns = {
        number for number, each in enumerate(trace.patterns) if word in each.name.casefold()
    }
    terms = {
        each
        for each in (*get_args(ev.StepKind), *get_args(ev.StepOutcome))
        if each.startswith(word)
    }
    ops = ops_of_shapes(trace, shapes)
    steps = {*outline.about(ops), *steps_of_patterns(index, patterns)}
    if texts or terms:
        steps.update(
            number
            for number, each in enumerate(outline.events)
            if each.kind in terms
            or (each.outcome in terms and number not in trace.outcomes)
            or (each.detail in texts and each.kind != "pattern")
        )
        endings = trace.outcomes.items()
        steps.update(n for n, each in endings if each.reason in texts or each.outcome in terms)
    return steps, ops


def _has(shape: ev.Shape, word: str, texts: set[int]) -> bool:
    entries = shape.properties | shape.attributes
    names = " ".join([shape.name, *entries]).casefold()
    return word in names or not texts.isdisjoint([*shape.result_types, *entries.values()])


def _values_named(trace: Trace, name: str) -> list[int]:
    """A name from the source may be in many functions; any other ends in its value's id."""
    given = (each.values.items() for _, each in trace.all(ev.Names))
    values = [value for names in given for value, each in names if each == name[1:]]
    numbered = re.search(r"[0-9]{1,18}$", name)
    if numbered and trace.value_name(value := int(numbered[0])) == name:
        with suppress(TraceError):  # There may be no such value.
            trace.owner(value)
            values.append(value)
    return values
